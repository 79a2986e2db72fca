package sparkframes.internal.command.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import sparkframes.internal.command.common.ExitStatus;
import sparkframes.internal.command.common.SparkOptions;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/** {@code spark-frames bench}: reads the flags, and hands them to the {@link Benchmarks}. */
@Command(name = "bench", description = "Time workloads beside their baselines.")
public final class BenchCommand implements Callable<Integer> {
  private static final String JAR = "spark-frames-bench.jar";

  /** The names, for the help text. */
  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return installed().map(Benchmarks::names).orElse(List.of("those in " + JAR)).iterator();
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
  private @Nullable Path clips;

  @Option(
      names = "--earlier",
      paramLabel = "JAR",
      description = "The plugin jar of an earlier release, which first-query compares with.")
  private @Nullable Path earlier;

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
    Benchmarks benchmarks = installed().orElseThrow(BenchCommand::notInstalled);
    for (String name : names) {
      if (!benchmarks.names().contains(name)) {
        throw new ParameterException(spec.commandLine(), "There is no benchmark named " + name);
      }
    }
    if (runs < 1 || !(seconds > 0 && seconds <= 600)) {
      throw new ParameterException(
          spec.commandLine(), "--runs must be at least 1, and --seconds above 0 and at most 600");
    }
    if (earlier != null && !Files.isRegularFile(earlier)) {
      throw new ParameterException(spec.commandLine(), "--earlier names no file: " + earlier);
    }
    benchmarks.run(
        new Benchmarks.Request(
            names.isEmpty() ? benchmarks.names() : names,
            footage,
            clips,
            earlier,
            seconds,
            runs,
            showsCounters,
            sparkOptions.settings(),
            sparkOptions.framesConf()),
        spec.commandLine().getOut());
    return ExitStatus.SUCCESS;
  }

  private static Optional<Benchmarks> installed() {
    return ServiceLoader.load(Benchmarks.class).findFirst();
  }

  private static FramesException notInstalled() {
    return new FramesException(
        ErrorCode.FILE_NOT_FOUND,
        "The benchmarks are not in the plugin jar; add %s to the class path, as bin/spark-frames"
                .formatted(JAR)
            + " and the Python package's spark-frames do.");
  }
}
