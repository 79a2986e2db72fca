package sparkframes.internal.bench.suite;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import sparkframes.internal.bench.Tools;
import sparkframes.internal.command.common.Programs;

/**
 * Several runs of one side of a comparison.
 *
 * @param speeds frames a second in each warm run
 * @param processSeconds from launching the process to its first result; NaN where none was launched
 * @param firstRunSeconds how long that first run took by itself
 * @param frames how many one run took
 * @param answer their mean score, by which the two sides are compared
 */
record Trial(
    List<Double> speeds,
    double processSeconds,
    double firstRunSeconds,
    long frames,
    double answer) {
  static final String RESULT = "result";

  /** What a worker process prints after each run. Its first run is the cold one. */
  static String resultLine(double seconds, long frames, double answer) {
    return String.join(" ", RESULT, "" + seconds, "" + frames, "" + answer);
  }

  /** A trial that has speeds but no answer, since its side gives none or is checked elsewhere. */
  static Trial ofSpeeds(double[] speeds, long frames) {
    return new Trial(
        Arrays.stream(speeds).boxed().toList(), Double.NaN, Double.NaN, frames, Double.NaN);
  }

  static Trial ofWorker(List<String> command) {
    return ofWorker(new ProcessBuilder(command));
  }

  static Trial ofWorker(ProcessBuilder program) {
    program.redirectError(ProcessBuilder.Redirect.INHERIT);
    return of(System.nanoTime(), Programs.start(program), program);
  }

  /**
   * Starts a worker that prepares itself and then waits for a line, so that its start-up overlaps
   * the other side's. It ends with this process if it is never asked for its trial.
   */
  static Supplier<Trial> ofWaitingWorker(List<String> command) {
    ProcessBuilder program =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    Process process = Programs.start(program);
    return () -> {
      try (PrintStream input = new PrintStream(process.getOutputStream())) {
        input.println();
      }
      Trial trial = of(System.nanoTime(), process, program);
      return new Trial(trial.speeds, Double.NaN, trial.firstRunSeconds, trial.frames, trial.answer);
    };
  }

  private static Trial of(long launched, Process process, ProcessBuilder program) {
    List<String[]> results = new ArrayList<>();
    double processSeconds = Double.NaN;
    try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith(RESULT + " ")) {
          processSeconds =
              results.isEmpty() ? (System.nanoTime() - launched) / 1e9 : processSeconds;
          results.add(line.split(" ", -1));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Tools.requireSuccess(process, program);
    String[] last = results.get(results.size() - 1);
    return new Trial(
        results.stream()
            .skip(1)
            .map(run -> Long.parseLong(run[2]) / Double.parseDouble(run[1]))
            .toList(),
        processSeconds,
        Double.parseDouble(results.get(0)[1]),
        Long.parseLong(last[2]),
        Double.parseDouble(last[3]));
  }

  static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }

  /** Such as "41.0 (40.2 to 41.9)". */
  static String spread(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return String.format(
        Locale.ROOT,
        "%,.1f (%,.1f to %,.1f)",
        median(values),
        sorted.get(0),
        sorted.get(sorted.size() - 1));
  }

  /** The same speeds, to be compared as if the side had given this answer over these frames. */
  Trial withAnswer(long frameCount, double meanScore) {
    return new Trial(speeds, processSeconds, firstRunSeconds, frameCount, meanScore);
  }

  double speed() {
    return median(speeds);
  }

  double firstRunExtraSeconds() {
    return firstRunSeconds - frames / speed();
  }

  @Override
  public String toString() {
    String warm = String.format(Locale.ROOT, "%s frames/s over %,d frames", spread(speeds), frames);
    return Double.isNaN(processSeconds)
        ? warm
        : String.format(
            Locale.ROOT,
            "%s; %.1f s warm, %.1f s from launch",
            warm,
            frames / speed(),
            processSeconds);
  }
}
