package sparkframes.testing.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import sparkframes.testing.Shared;

/** Compiles a .cu file with g++ against the shim, into a library that is cached by content. */
public final class HostCompiler {
  private static final Path MODULE = Shared.repository().resolve("executor-gpu");
  private static final Path SHIM = MODULE.resolve("src/test/emulator");
  private static final String COMMON = "g++ -std=c++17 -w -fPIC -fvisibility=hidden";
  private static final String KERNEL_OPTIONS =
      " -O1 -ffp-contract=off -fno-strict-aliasing -fwrapv -fno-exceptions -fno-gnu-unique"
          + " -fsanitize=null,alignment,bounds -fno-sanitize-recover=all -c -x c++ -";
  private static final Pattern ENTRY =
      Pattern.compile("extern\\s+\"C\"\\s+__attribute__\\(\\(used\\)\\)\\s+void\\s+(\\w+)");
  private static final String EXPORTS =
      """
      extern "C" __attribute__((visibility("default")))
      const char* run_%1$s(const char* slots, const int* shape) {
        return emulator::run<%1$s>(%1$s, slots, shape);
      }
      extern "C" __attribute__((visibility("default")))
      int sizes_%1$s(int* sizes) { return emulator::parameterSizes(%1$s, sizes); }
      """;

  private interface Step {
    void writeTo(Path output) throws IOException;
  }

  private static Optional<String> whyUnavailable;

  private HostCompiler() {}

  public static synchronized Optional<String> whyUnavailable() {
    if (whyUnavailable == null) {
      whyUnavailable = Optional.of("The emulated GPU needs g++ on Linux x86-64.");
      try {
        if (run("g++ -dumpmachine", "").matches("(?s)x86_64.*linux.*")) {
          whyUnavailable = Optional.empty();
        }
      } catch (IOException e) {
        return whyUnavailable;
      }
    }
    return whyUnavailable;
  }

  static Path library(String module) {
    try {
      String schedulerSource = preprocess(SHIM.resolve("scheduler.cpp"));
      Path scheduler =
          cached(
              schedulerSource,
              ".o",
              output -> run(COMMON + " -O2 -c -x c++ -", schedulerSource, "-o", output));
      String kernels = preprocess("-include", SHIM.resolve("cuda_shim.h"), find(module));
      String source =
          kernels
              + ENTRY
                  .matcher(kernels.replaceAll("(?m)^#.*$", ""))
                  .results()
                  .map(entry -> EXPORTS.formatted(entry.group(1)))
                  .distinct()
                  .collect(Collectors.joining());
      return cached(
          scheduler + KERNEL_OPTIONS + source, ".so", out -> build(source, scheduler, out));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Linked in a step of its own, so that the sanitizer's hooks are the scheduler's. */
  private static void build(String source, Path scheduler, Path output) throws IOException {
    Path object = output.resolveSibling(output.getFileName() + ".o");
    try {
      run(COMMON + KERNEL_OPTIONS, source, "-o", object);
      run(COMMON + " -shared -Wl,-z,defs", "", object, scheduler, "-o", output);
    } finally {
      Files.deleteIfExists(object);
    }
  }

  private static String preprocess(Object... arguments) throws IOException {
    List<Object> all = new ArrayList<>(List.of("-I", MODULE.resolve("src/main/cuda")));
    all.addAll(List.of(arguments));
    return run(COMMON + " -E -x c++", "", all.toArray());
  }

  private static Path find(String module) throws IOException {
    try (Stream<Path> folders = Files.list(Shared.repository())) {
      return folders
          .flatMap(folder -> Stream.of("main", "test").map(folder.resolve("src")::resolve))
          .map(sources -> sources.resolve("java/" + module + ".cu"))
          .filter(Files::exists)
          .findFirst()
          .orElseThrow(() -> new IOException("There is no " + module + ".cu"));
    }
  }

  private static Path cached(String contents, String extension, Step step) throws IOException {
    String home = System.getProperty("user.home") + "/.cache";
    Path folder = Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", home), "spark-frames");
    Path file = folder.resolve("emulator/" + DigestUtils.sha256Hex(contents) + extension);
    if (!Files.exists(file)) {
      Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), "", extension);
      try {
        step.writeTo(partial);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    }
    return file;
  }

  private static String run(String words, String input, Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(words.split(" ")));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    Path inputFile = Files.writeString(Files.createTempFile("kernel", ".ii"), input);
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectInput(inputFile.toFile())
              .redirectErrorStream(true)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException("g++ failed:\n" + output);
      }
      return output;
    } finally {
      Files.delete(inputFile);
    }
  }
}
