package sparkframes.internal.bench.suite;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import sparkframes.internal.command.ExitStatus;
import sparkframes.internal.command.SparkOptions;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.gpu.Gpu;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.nvdec.Nvdec;
import sparkframes.internal.runtime.Workspace;
import sparkframes.internal.runtime.Workspaces;

/** {@code spark-frames bench}. */
@Command(name = "bench", description = "Time workloads beside their baselines.")
public final class BenchCommand implements Callable<Integer> {
  /** The names, for the help text. */
  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Workload.all().stream().map(Workload::name).iterator();
    }
  }

  @Parameters(
      paramLabel = "NAME",
      completionCandidates = Names.class,
      description = "Of ${COMPLETION-CANDIDATES}. Default: all that this machine can run.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--footage",
      paramLabel = "VIDEO",
      description = "Real footage to make the clips from.")
  private @Nullable Path footage;

  @Option(
      names = "--clips",
      paramLabel = "DIR",
      description = "Keep the encoded clips here, and use those that are already there.")
  private @Nullable Path seeds;

  @Option(names = "--seconds", paramLabel = "S", description = "Work for one run. Default: 10.")
  private double seconds = 10;

  @Option(names = "--runs", paramLabel = "N", description = "Warm runs of each side. Default: 3.")
  private int runs = 3;

  @Option(names = "--counters", description = "Also print each query's metrics.")
  private boolean showsCounters;

  @Mixin private SparkOptions sparkOptions = new SparkOptions();

  @SuppressWarnings("NullAway.Init")
  @Spec
  private CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    List<Workload> chosen =
        names.isEmpty() ? Workload.all() : names.stream().map(this::named).toList();
    if (runs < 1 || !(seconds > 0 && seconds <= 600)) {
      throw new ParameterException(
          spec.commandLine(), "--runs must be at least 1, and --seconds above 0 and at most 600");
    }
    FramesConf conf = sparkOptions.framesConf();
    Optional<String> gpu = gpuName(conf);
    PrintWriter out = spec.commandLine().getOut();
    List<String> flags = new ArrayList<>(sparkOptions.asFlags());
    flags.addAll(showsCounters ? List.of("--counters") : List.of());
    Path scratch = Files.createTempDirectory("spark-frames-bench-");
    try {
      Clips clips =
          new Clips(
              seeds == null ? scratch : seeds.toAbsolutePath(),
              scratch,
              footage == null ? corpusFootage() : footage);
      clips.check();
      out.printf(
          "%s, %d cores, %s, Java %s%nMedian (least to most) of %d warm runs.%n",
          processorName(),
          Runtime.getRuntime().availableProcessors(),
          gpu.orElse("no GPU with NVDEC"),
          Runtime.version().feature(),
          runs);
      if (footage != null && clips.isKept(Clips.Seed.REFERENCE)) {
        out.printf("The clips in %s are used, and not %s.%n", seeds, footage);
      }
      Bench bench = new Bench(clips, conf, seconds, runs, flags, out);
      for (Workload workload : chosen) {
        out.printf("%n%s: %s%n", workload.name(), workload.description()).flush();
        if (workload.needsGpu() && gpu.isEmpty()) {
          bench.show("not run", "it needs a GPU");
        } else {
          workload.body().accept(bench);
        }
      }
    } finally {
      FileUtils.deleteQuietly(scratch.toFile());
    }
    return ExitStatus.SUCCESS;
  }

  private Workload named(String name) {
    return Workload.all().stream()
        .filter(workload -> workload.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ParameterException(spec.commandLine(), "There is no benchmark named " + name));
  }

  /** The test corpus lies beside a developer's checkout. */
  private static @Nullable Path corpusFootage() {
    Path bikes = Path.of("../shared/corpus/videos/h264_bikes.mp4");
    return Files.exists(bikes) ? bikes : null;
  }

  private static Optional<String> gpuName(FramesConf conf) {
    try (Workspace workspace = Workspaces.open(conf)) {
      return workspace.stream()
          .map(GpuStream::gpu)
          .filter(gpu -> Nvdec.of(gpu).isPresent())
          .map(Gpu::name);
    }
  }

  private static String processorName() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1).strip())
          .findFirst()
          .orElse(System.getProperty("os.arch"));
    } catch (IOException e) {
      return System.getProperty("os.arch");
    }
  }
}
