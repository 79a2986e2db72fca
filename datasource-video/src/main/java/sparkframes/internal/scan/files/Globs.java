package sparkframes.internal.scan.files;

import org.apache.hadoop.fs.Path;

/** Spark's own file sources take every path as a pattern. */
public final class Globs {
  private Globs() {}

  /** The pattern that matches only this path. */
  public static String escape(Path path) {
    return path.toString().replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0");
  }
}
