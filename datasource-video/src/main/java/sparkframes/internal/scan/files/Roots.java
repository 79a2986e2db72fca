package sparkframes.internal.scan.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.io.UserPaths;

/**
 * The files and folders that a user's paths name.
 *
 * @param unmatched the patterns that name nothing
 */
record Roots(Map<Path, FileStatus> found, List<String> unmatched) {
  private static final int LOOKUP_THREADS = 32;

  static Roots resolve(List<String> paths, Configuration hadoop, boolean ignoreMissing) {
    Roots roots = new Roots(new LinkedHashMap<>(), new ArrayList<>());
    ExecutorService pool = Executors.newFixedThreadPool(LOOKUP_THREADS);
    try {
      List<CompletableFuture<List<FileStatus>>> lookups =
          paths.stream()
              .map(path -> CompletableFuture.supplyAsync(() -> lookUp(path, hadoop), pool))
              .toList();
      lookups.forEach(
          lookup -> lookup.join().forEach(status -> roots.found.put(status.getPath(), status)));
      // Where nothing at all is found, the path is more likely mistyped than deleted.
      boolean mayBeMissing = ignoreMissing && !roots.found.isEmpty();
      for (int position = 0; position < paths.size() && !mayBeMissing; position++) {
        String path = paths.get(position);
        if (lookups.get(position).join().isEmpty()) {
          if (!Glob.isPattern(path)) {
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

  private static List<FileStatus> lookUp(String text, Configuration hadoop) {
    try {
      Path path = UserPaths.parse(text);
      FileSystem fileSystem = path.getFileSystem(hadoop);
      return new Glob(fileSystem).expand(fileSystem.makeQualified(path));
    } catch (IOException | IllegalArgumentException e) {
      throw new FramesException(
          ErrorCode.UNREADABLE_FILE, "Cannot list '%s': %s.".formatted(text, e.getMessage()), e);
    }
  }
}
