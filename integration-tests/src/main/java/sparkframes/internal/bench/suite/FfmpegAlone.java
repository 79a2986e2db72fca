package sparkframes.internal.bench.suite;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import sparkframes.internal.bench.Tools;
import sparkframes.internal.command.common.Programs;

/** The {@code ffmpeg} program doing no more than decode, on all cores. */
final class FfmpegAlone {
  private FfmpegAlone() {}

  /** Times one of FFmpeg's decoders on the first frames of a file. */
  static Trial decode(String decoder, Path file, int frames, int runs) {
    return inProcesses(1, decoder, file, frames, runs);
  }

  /** Each process has an equal share of the cores and of the frames, and starts at the first. */
  static Trial inProcesses(int processes, String decoder, Path file, int frames, int runs) {
    int threads = Runtime.getRuntime().availableProcessors() / processes;
    int share = frames / processes;
    List<String> command = new ArrayList<>(List.of(Clips.ffmpegProgram().toString(), "-nostdin"));
    command.addAll(List.of("-v", "error", "-xerror", "-threads", "" + threads, "-c:v", decoder));
    command.addAll(List.of("-i", file.toString(), "-frames:v", "" + share, "-f", "null", "-"));
    ProcessBuilder program = Programs.quiet(command);
    double[] speeds = new double[runs];
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      Stream.generate(() -> Programs.start(program))
          .limit(processes)
          .toList()
          .forEach(process -> Tools.requireSuccess(process, program));
      speeds[run] = 1e9 * share * processes / (System.nanoTime() - start);
    }
    return Trial.ofSpeeds(speeds, frames);
  }
}
