package sparkframes.internal.scan.files;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/**
 * The files and folders that a user's paths name.
 *
 * @param unmatched the patterns that name nothing
 */
record Roots(Map<Path, FileStatus> found, List<String> unmatched) {
  private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[\\]{}\\\\]");
  private static final int LOOKUP_THREADS = 32;

  static Roots resolve(List<String> paths, Configuration hadoop, boolean ignoreMissing) {
    Roots roots = new Roots(new LinkedHashMap<>(), new ArrayList<>());
    ExecutorService pool = Executors.newFixedThreadPool(LOOKUP_THREADS);
    try {
      List<CompletableFuture<List<FileStatus>>> lookups =
          paths.stream()
              .map(path -> CompletableFuture.supplyAsync(() -> lookUp(path, hadoop), pool))
              .toList();
      for (int position = 0; position < paths.size(); position++) {
        String path = paths.get(position);
        List<FileStatus> matches = lookups.get(position).join();
        matches.forEach(status -> roots.found.put(status.getPath(), status));
        if (matches.isEmpty() && !ignoreMissing) {
          if (!GLOB_CHARACTER.matcher(path).find()) {
            throw new FramesException(ErrorCode.FILE_NOT_FOUND, path + " does not exist.");
          }
          roots.unmatched.add(path);
        }
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      pool.shutdownNow();
    }
    return roots;
  }

  /** A path that exists is taken as it is, so that {@code clip [1].mp4} is no pattern. */
  private static List<FileStatus> lookUp(String text, Configuration hadoop) {
    try {
      Path given = new Path(text);
      FileSystem fileSystem = given.getFileSystem(hadoop);
      Path path = fileSystem.makeQualified(given);
      Optional<FileStatus> literal = statusOf(fileSystem, path);
      if (literal.isPresent() || !GLOB_CHARACTER.matcher(text).find()) {
        return literal.stream().toList();
      }
      FileStatus[] matches = fileSystem.globStatus(path);
      return matches == null
          ? List.of()
          : List.of(matches).stream().filter(match -> !isHidden(match, path)).toList();
    } catch (IOException | IllegalArgumentException e) {
      throw new FramesException(
          ErrorCode.UNREADABLE_FILE, "Cannot list '%s': %s.".formatted(text, e.getMessage()), e);
    }
  }

  private static Optional<FileStatus> statusOf(FileSystem fileSystem, Path path)
      throws IOException {
    try {
      return Optional.of(fileSystem.getFileStatus(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  /** {@code *} leaves out {@code _SUCCESS}, but {@code *.mov} takes a camera's _DSC0001.mov. */
  private static boolean isHidden(FileStatus match, Path pattern) {
    String name = match.getPath().getName();
    String wanted = pattern.getName();
    if (name.startsWith("_")) {
      return wanted.endsWith("*") && !wanted.startsWith("_") && !name.contains("=");
    }
    return (name.startsWith(".") && !wanted.startsWith(".")) || name.endsWith("._COPYING_");
  }
}
