package sparkframes.internal.gpu;

import java.util.List;
import sparkframes.internal.memory.Buffer;

/**
 * A kernel argument that lets one launch serve many frames without an upload. The kernel declares
 * it as {@code Addresses}, from {@code frames.cuh}.
 */
public record Addresses(List<Buffer> buffers) {
  public static final int CAPACITY = 64;

  public Addresses {
    if (buffers.size() > CAPACITY) {
      throw new IllegalArgumentException("One launch takes at most " + CAPACITY + " addresses");
    }
    buffers = List.copyOf(buffers);
  }
}
