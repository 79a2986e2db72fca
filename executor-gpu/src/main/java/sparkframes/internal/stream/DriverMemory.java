package sparkframes.internal.stream;

import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.memory.BlockPool;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.HostMemory;
import sparkframes.internal.memory.Sizes;

/** Device or pinned memory from the driver. */
record DriverMemory(Generation gpu, Buffer.Location location, boolean allowsReuse)
    implements BlockPool.Source {

  /** The driver maps device memory in pages of this size, and shares one among small buffers. */
  private static final long PAGE_BYTES = 2L << 20;

  @Override
  public long roundUp(long sizeBytes) {
    long needed = isDevice() ? Math.max(1, sizeBytes) : sizeBytes + HostMemory.PADDING;
    if (!allowsReuse) {
      return needed;
    }
    if (!isDevice()) {
      return Sizes.sizeClass(needed, 4096);
    }
    return needed > PAGE_BYTES
        ? Sizes.sizeClass(needed, PAGE_BYTES)
        : Math.max(512, Long.highestOneBit(2 * needed - 1));
  }

  @Override
  public long allocate(long sizeBytes) {
    try {
      return gpu.call(
          device -> isDevice() ? device.allocate(sizeBytes) : device.allocatePinned(sizeBytes));
    } catch (FramesException e) {
      if (e.code() == ErrorCode.OUT_OF_MEMORY) {
        return 0;
      }
      throw e;
    }
  }

  @Override
  public void free(long address) {
    if (isDevice()) {
      gpu.runOrEnd(device -> device.free(address));
    } else {
      gpu.runOrEnd(device -> device.freePinned(address));
    }
  }

  @Override
  public void checkUsable() {
    gpu.checkUsable();
  }

  private boolean isDevice() {
    return location == Buffer.Location.DEVICE;
  }
}
