package sparkframes.internal.bench;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import sparkframes.internal.command.Programs;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.quality.model.ModelFiles;
import sparkframes.internal.runtime.Workspace;
import sparkframes.internal.runtime.Workspaces;

/**
 * What libvmaf's {@code vmaf} program made of some frames, from raw files in the page cache.
 *
 * @param speeds frames a second for each run, over the whole process
 */
public record LibvmafPeer(double[] speeds, double[] scores) {

  /** Scores two short files, which are decoded ahead. Empty if the program is not on the path. */
  public static Optional<LibvmafPeer> onAllCores(
      FramesConf conf, String model, Path reference, Path distorted, int runs) {
    try (Workspace host = Workspaces.open(conf.with(Settings.DEVICE, "cpu"));
        Scope scope = new Scope()) {
      return run(
          ModelFiles.of(conf).findLocal(model).orElseThrow(),
          ResidentClip.load(host, reference.toString(), Integer.MAX_VALUE, scope),
          ResidentClip.load(host, distorted.toString(), Integer.MAX_VALUE, scope),
          Runtime.getRuntime().availableProcessors(),
          runs);
    }
  }

  /** Empty if the program is not on the path. With 0 threads it uses only its main thread. */
  static Optional<LibvmafPeer> run(
      Path model, List<Frame> references, List<Frame> distorted, int threads, int runs) {
    Optional<Path> program = Programs.onPath("vmaf");
    if (program.isEmpty()) {
      return Optional.empty();
    }
    FrameFormat format = references.get(0).format();
    PixelFormat samples = format.pixelFormat();
    try (Scope scope = new Scope()) {
      Path log = write(List.of(), scope);
      ProcessBuilder command =
          new ProcessBuilder(
                  program.get().toString(),
                  "--reference=" + write(references, scope),
                  "--distorted=" + write(distorted, scope),
                  "--width=" + format.width(),
                  "--height=" + format.height(),
                  "--pixel_format="
                      + (samples.chromaShiftY() > 0 ? 420 : samples.chromaShiftX() > 0 ? 422 : 444),
                  "--bitdepth=" + samples.bitDepth(),
                  "--model=path=" + model,
                  "--threads=" + threads,
                  "--output=" + log,
                  "--json",
                  "--quiet")
              .inheritIO();
      double[] speeds = new double[runs];
      for (int run = 0; run < runs; run++) {
        long start = System.nanoTime();
        int status = command.start().onExit().join().exitValue();
        if (status != 0) {
          throw new IOException(program.get() + " ended with status " + status);
        }
        speeds[run] = references.size() * 1e9 / (System.nanoTime() - start);
      }
      return Optional.of(new LibvmafPeer(speeds, scores(log)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static double[] scores(Path log) throws IOException {
    JsonObject root = JsonParser.parseString(Files.readString(log)).getAsJsonObject();
    return root.getAsJsonArray("frames").asList().stream()
        .mapToDouble(
            it -> it.getAsJsonObject().getAsJsonObject("metrics").get("vmaf").getAsDouble())
        .toArray();
  }

  private static Path write(List<Frame> frames, Scope scope) throws IOException {
    Path file = Files.createTempFile("spark-frames-bench", ".raw");
    scope.own(() -> file.toFile().delete());
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      for (Frame frame : frames) {
        for (var bytes = frame.pixels().bytes(); bytes.hasRemaining(); ) {
          channel.write(bytes);
        }
      }
    }
    return file;
  }
}
