package sparkframes.internal.io;

import org.apache.hadoop.fs.Path;

/** Paths as users write them. */
public final class UserPaths {
  private UserPaths() {}

  /**
   * Hadoop takes a colon before the first slash for the end of a scheme, also in a name such as
   * {@code 10:30.mp4}. Throws IllegalArgumentException for text that is no path.
   */
  public static Path parse(String text) {
    int colon = text.indexOf(':');
    boolean isInFirstName =
        colon >= 0 && text.lastIndexOf('/', colon) < 0 && !text.startsWith("/", colon + 1);
    return isInFirstName && !Path.isWindowsAbsolutePath(text, false)
        ? new Path(null, null, text)
        : new Path(text);
  }
}
