package sparkframes.internal.memory;

import com.sun.jna.Native;
import com.sun.jna.Pointer;

/** Native memory outside the Java heap and its direct-memory limit. */
public final class HostMemory implements BlockPool.Source {
  /** Both the alignment of a host buffer, and how far vector code may read past its end. */
  public static final int PADDING = 64;

  @Override
  public Buffer.Location location() {
    return Buffer.Location.HOST;
  }

  @Override
  public long roundUp(long sizeBytes) {
    return Sizes.sizeClass(sizeBytes + PADDING, 256);
  }

  @Override
  public boolean allowsReuse() {
    return true;
  }

  /** What malloc returned is kept just before the aligned address. */
  @Override
  public long allocate(long sizeBytes) {
    long start = Native.malloc(sizeBytes + PADDING);
    if (start == 0) {
      return 0;
    }
    long aligned = (start + PADDING) & -PADDING;
    new Pointer(aligned).setLong(-Long.BYTES, start);
    return aligned;
  }

  @Override
  public void free(long address) {
    Native.free(new Pointer(address).getLong(-Long.BYTES));
  }

  @Override
  public void checkUsable() {}
}
