package sparkframes.internal.bench.suite;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import sparkframes.internal.bench.Tools;
import sparkframes.internal.command.bench.Benchmarks;
import sparkframes.internal.command.common.Programs;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Setting;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/** What the workloads of one invocation share. */
record Bench(Clips clips, Benchmarks.Request request, PrintWriter out) {
  FramesConf conf() {
    return request.conf();
  }

  /** About how long one run should take. */
  double seconds() {
    return request.seconds();
  }

  int runs() {
    return request.runs();
  }

  /** Times queries in a process of their own. */
  Trial query(List<String> queries) {
    return worker(runs(), queries, request.settings());
  }

  /** Times a query with FFmpeg's decoders and no GPU, whatever device the user has set. */
  Trial queryOnCpu(String query, int warmRuns) {
    return worker(warmRuns, List.of(query), settingsWith(Settings.DEVICE, "cpu"));
  }

  /** Runs a query once, for its answer. */
  Trial queryOnce(String query) {
    return worker(0, List.of(query), request.settings());
  }

  /** Times a query with FFmpeg's decoders. Its functions may still run on a GPU. */
  Trial queryInSoftware(String query, int warmRuns) {
    return worker(warmRuns, List.of(query), settingsWith(Settings.DECODER, "software"));
  }

  double answerWithBundledFfmpeg(String query) {
    Map<String, String> settings = settingsWith(Settings.DECODER, "software");
    settings.put(Settings.FFMPEG_DIR.key(), "");
    return worker(0, List.of(query), settings).answer();
  }

  private Map<String, String> settingsWith(Setting<?> setting, String value) {
    Map<String, String> settings = new LinkedHashMap<>(request.settings());
    settings.put(setting.key(), value);
    return settings;
  }

  private Trial worker(int warmRuns, List<String> queries, Map<String, String> settings) {
    return Trial.ofWorker(
        new QueryWorker(queries, warmRuns, settings, request.showsCounters()).command());
  }

  /** Looks for the modules without importing them, which takes PyTorch seconds. */
  boolean hasPython(String... modules) {
    String test =
        "import sys, importlib.util as u; sys.exit(not all(map(u.find_spec, sys.argv[1:])))";
    List<String> command = new ArrayList<>(List.of("python3", "-c", test));
    command.addAll(List.of(modules));
    return Tools.onPath("python3").isPresent() && Programs.succeeds(command);
  }

  /** Times one of this package's scripts. */
  Trial python(String name, List<String> arguments) {
    return Trial.ofWorker(pythonCommand(name, arguments));
  }

  List<String> pythonCommand(String name, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of("python3", script(name).toString()));
    command.addAll(arguments);
    return command;
  }

  /** Puts a script where Python can run it, and where the others can import it. */
  Path script(String name) {
    Path script = clips.scratch().resolve(name);
    try (InputStream text = Objects.requireNonNull(Bench.class.getResourceAsStream(name))) {
      Files.copy(text, script, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return script;
  }

  /** How many frames take about {@link #seconds} at this speed, rounded up to whole seeds. */
  int framesFor(double framesPerSecond) {
    int seed = Clips.Seed.REFERENCE.frames;
    return seed * (int) Math.ceil(seconds() * framesPerSecond / seed);
  }

  void show(String side, Object result) {
    out.printf("  %-28s %s%n", side, result);
    out.flush();
  }

  void showRatio(double ours, double theirs) {
    showRatio("ratio", ours, theirs);
  }

  void showRatio(String label, double ours, double theirs) {
    show(label, String.format(Locale.ROOT, "%.2f x", ours / theirs));
  }

  /** Fails unless both sides took the same frames and gave the same answer. */
  void compare(Trial ours, Trial theirs, double tolerance) {
    requireSameAnswer(ours, theirs, tolerance);
    showRatio(ours.speed(), theirs.speed());
  }

  void requireSameAnswer(Trial ours, Trial theirs, double tolerance) {
    if (ours.frames() != theirs.frames()
        || !(Math.abs(ours.answer() - theirs.answer()) <= tolerance)) {
      throw disagreement(
          "%s over %d frames against %s over %d"
              .formatted(ours.answer(), ours.frames(), theirs.answer(), theirs.frames()));
    }
    show("answers", String.format(Locale.ROOT, "%.5f and %.5f", ours.answer(), theirs.answer()));
  }

  /** Fails unless the peer's scores are near ours. The peer may have scored fewer frames. */
  void compareScores(List<Double> ours, double[] theirs, double tolerance) {
    if (theirs.length == 0 || theirs.length > ours.size()) {
      throw disagreement("%d scores against %d".formatted(ours.size(), theirs.length));
    }
    double worst = 0;
    for (int frame = 0; frame < theirs.length; frame++) {
      double difference = Math.abs(ours.get(frame) - theirs[frame]);
      if (!(difference <= tolerance)) {
        throw disagreement(
            "%s against %s at frame %d".formatted(ours.get(frame), theirs[frame], frame));
      }
      worst = Math.max(worst, difference);
    }
    show("scores", String.format(Locale.ROOT, "differ by at most %.1e", worst));
  }

  static FramesException disagreement(String how) {
    return new FramesException(ErrorCode.INTERNAL, "The two sides disagree: " + how + ".");
  }
}
