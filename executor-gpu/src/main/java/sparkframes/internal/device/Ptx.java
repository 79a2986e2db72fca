package sparkframes.internal.device;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import sparkframes.internal.gpu.Kernel;

/** Reads kernels from the jar's PTX files, in which all shared declarations come first. */
public final class Ptx {
  private static final String ENTRY = "\n.visible .entry ";

  private Ptx() {}

  /** A module with this kernel and no other. */
  public static String of(Kernel kernel) {
    String file = read(kernel.module() + ".ptx");
    int start = file.indexOf(ENTRY + kernel.entry() + "(");
    if (start < 0) {
      throw new DeviceException(
          DeviceException.Kind.REFUSED,
          "%s.ptx has no kernel %s".formatted(kernel.module(), kernel.entry()));
    }
    int end = file.indexOf(ENTRY, start + 1);
    return file.substring(0, file.indexOf(ENTRY))
        + file.substring(start, end < 0 ? file.length() : end);
  }

  private static String read(String name) {
    try (InputStream resource = Ptx.class.getResourceAsStream("/" + name)) {
      if (resource == null) {
        throw new DeviceException(
            DeviceException.Kind.REFUSED, "this jar was built without " + name);
      }
      return new String(resource.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
