package sparkframes.internal.gpu;

/**
 * An {@code extern "C"} entry point of a CUDA source file.
 *
 * @param module the file's path on the class path, without an extension
 */
public record Kernel(String module, String entry) {

  /** The entry in {@code file}.cu, which lies in the package of {@code neighbour}. */
  public static Kernel of(Class<?> neighbour, String file, String entry) {
    return new Kernel(neighbour.getPackageName().replace('.', '/') + "/" + file, entry);
  }
}
