package sparkframes.internal.bench.suite;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import sparkframes.FramesPlugin;
import sparkframes.internal.bench.suite.Clips.Seed;
import sparkframes.internal.decode.VideoReader;
import sparkframes.internal.registry.FunctionRegistry;
import sparkframes.internal.workspace.Workspace;

/** How much longer a new Spark's first run of a query takes than its second. */
record FirstQueryComparison(Bench bench) {
  private static final int FRAMES = 19_200;

  /**
   * The runs of one release.
   *
   * @param onNewMachine with the caches of NVIDIA's driver and of JavaCPP empty
   * @param again with the caches that those runs left
   */
  private record Runs(List<Trial> onNewMachine, List<Trial> again) {}

  void againstEarlierRelease() {
    String query = Comparisons.thumbnailsOf(bench.clips().withFrames(Seed.REFERENCE, FRAMES));
    Runs ours = run("This release", query, System.getProperty("java.class.path"));
    Path jar = bench.request().earlier();
    if (jar == null) {
      bench.show("An earlier release", "not run: name its jar with --earlier");
      return;
    }
    Runs earlier = run("The earlier release", query, classPathWith(jar));
    bench.requireSameAnswer(ours.again.get(0), earlier.again.get(0), 1e-9);
    bench.showRatio(
        "our extra time, new machine",
        medianExtra(ours.onNewMachine),
        medianExtra(earlier.onNewMachine));
    bench.showRatio("our extra time, again", medianExtra(ours.again), medianExtra(earlier.again));
  }

  private Runs run(String side, String query, String classPath) {
    Runs runs = new Runs(new ArrayList<>(), new ArrayList<>());
    for (int run = 0; run < bench.runs(); run++) {
      ProcessBuilder program = program(query, classPath, emptyFolder());
      runs.onNewMachine.add(Trial.ofWorker(program));
      runs.again.add(Trial.ofWorker(program));
    }
    bench.show(side + ", new machine", describe(runs.onNewMachine));
    bench.show(side + ", again", describe(runs.again));
    return runs;
  }

  private ProcessBuilder program(String query, String classPath, Path caches) {
    List<String> arguments = new ArrayList<>(List.of(query));
    bench.request().settings().forEach((key, value) -> arguments.add(key + "=" + value));
    List<String> command = PlainSpark.command(PluginUser.class, arguments);
    command.set(command.lastIndexOf("-cp") + 1, classPath);
    command.add(1, "-Dorg.bytedeco.javacpp.cachedir=" + caches.resolve("javacpp"));
    ProcessBuilder program = new ProcessBuilder(command);
    program.environment().put("CUDA_CACHE_PATH", caches.resolve("cuda").toString());
    return program;
  }

  private Path emptyFolder() {
    try {
      return Files.createTempDirectory(bench.clips().scratch(), "caches-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * This JVM's class path without the plugin, and then the jar, which may hold older benchmarks.
   */
  private static String classPathWith(Path jar) {
    List<Path> modules =
        Stream.of(Workspace.class, VideoReader.class, FunctionRegistry.class, FramesPlugin.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .map(location -> FileUtils.toFile(location).toPath())
            .toList();
    Stream<Path> others =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).toAbsolutePath().normalize())
            .filter(entry -> !modules.contains(entry));
    return Stream.concat(others, Stream.of(jar))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static String describe(List<Trial> trials) {
    return String.format(
        Locale.ROOT,
        "%s s longer than a second run of %.1f s; %.1f s from launch",
        Trial.spread(trials.stream().map(Trial::firstRunExtraSeconds).toList()),
        Trial.median(trials.stream().map(trial -> trial.frames() / trial.speed()).toList()),
        Trial.median(trials.stream().map(Trial::processSeconds).toList()));
  }

  private static double medianExtra(List<Trial> trials) {
    return Trial.median(trials.stream().map(Trial::firstRunExtraSeconds).toList());
  }
}
