package sparkframes.internal.memory;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/** One owner's handle on reference-counted native memory. Using it after a close throws. */
public final class Buffer implements Resource {
  /** Where memory lives. Pinned memory is host memory that the device can copy at full speed. */
  public enum Location {
    HOST,
    PINNED,
    DEVICE
  }

  /** Equal for handles on the same bytes, and never reused for later allocations. */
  public record Key(long allocation, long offset, long sizeBytes) {}

  private record Shared(Block block, long serial, AtomicInteger owners) {}

  private static final AtomicLong SERIALS = new AtomicLong();

  private final Shared shared;
  private final long offset;
  private final long sizeBytes;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** The first handle on a new block. */
  public Buffer(Block block, long sizeBytes) {
    this(new Shared(block, SERIALS.incrementAndGet(), new AtomicInteger(1)), 0, sizeBytes);
  }

  private Buffer(Shared shared, long offset, long sizeBytes) {
    this.shared = shared;
    this.offset = offset;
    this.sizeBytes = sizeBytes;
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  public Location location() {
    return shared.block.location();
  }

  public boolean isOnDevice() {
    return location() == Location.DEVICE;
  }

  public long address() {
    if (closed.get()) {
      throw usedAfterClose();
    }
    return shared.block.address() + offset;
  }

  /** A new little-endian view of host memory, valid while this handle is open. */
  public ByteBuffer bytes() {
    if (isOnDevice()) {
      throw new FramesException(ErrorCode.INTERNAL, "Device memory was read on the host.");
    }
    return new Pointer(address()).getByteBuffer(0, sizeBytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public Buffer share() {
    return slice(0, sizeBytes);
  }

  /** A new handle on part of this memory, which keeps all of it alive. */
  public Buffer slice(long sliceOffset, long sliceBytes) {
    Objects.checkFromIndexSize(sliceOffset, sliceBytes, sizeBytes);
    if (closed.get() || shared.owners.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      throw usedAfterClose();
    }
    return new Buffer(shared, offset + sliceOffset, sliceBytes);
  }

  public Key key() {
    return new Key(shared.serial, offset, sizeBytes);
  }

  /** For allocators, which recognize their own blocks. */
  public Block block() {
    return shared.block;
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true) && shared.owners.decrementAndGet() == 0) {
      shared.block.free();
    }
  }

  private static FramesException usedAfterClose() {
    return new FramesException(ErrorCode.INTERNAL, "A buffer was used after it was closed.");
  }
}
