package sparkframes.internal.command;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/** Starts other programs. */
public final class Programs {
  private Programs() {}

  public static Optional<Path> onPath(String name) {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** The command for a JVM like this one. */
  public static List<String> java(Class<?> mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.add("-Dlog4j2.configurationFile=classpath:sparkframes/command-log4j2.properties");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
    command.addAll(arguments);
    return command;
  }

  public static boolean succeeds(List<String> command) {
    return start(quiet(command).redirectError(ProcessBuilder.Redirect.DISCARD))
            .onExit()
            .join()
            .exitValue()
        == 0;
  }

  public static ProcessBuilder quiet(List<String> command) {
    return new ProcessBuilder(command).inheritIO().redirectOutput(ProcessBuilder.Redirect.DISCARD);
  }

  /** Runs a program to its end, and gives the seconds that it took. */
  public static double run(ProcessBuilder program) {
    long start = System.nanoTime();
    requireSuccess(start(program), program);
    return (System.nanoTime() - start) / 1e9;
  }

  public static Process start(ProcessBuilder program) {
    try {
      return program.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void requireSuccess(Process process, ProcessBuilder program) {
    int status = process.onExit().join().exitValue();
    if (status != 0) {
      throw new FramesException(
          ErrorCode.INTERNAL,
          "%s ended with status %d; its messages are above."
              .formatted(program.command().get(0), status));
    }
  }
}
