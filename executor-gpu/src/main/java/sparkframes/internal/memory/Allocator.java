package sparkframes.internal.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/** One task's allocations from one pool. Buffers may be freed in any order, from any thread. */
public final class Allocator {
  /** More than any machine has, and little enough that sums of sizes cannot overflow. */
  private static final long MAX_BYTES = 1L << 50;

  private final BlockPool pool;
  private final Budget.@Nullable Account account;
  private final boolean recordsOrigins;
  private final Set<Allocation> live = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  public Allocator(BlockPool pool, Budget.@Nullable Account account, boolean recordsOrigins) {
    this.pool = pool;
    this.account = account;
    this.recordsOrigins = recordsOrigins;
  }

  /**
   * A buffer, or null if there is no room.
   *
   * @param queue the queue that will use it first, or null for the host
   * @param forReader see {@link Budget.Account}
   */
  public @Nullable Buffer tryAllocate(
      long sizeBytes, Fence.@Nullable Queue queue, boolean forReader) {
    if (sizeBytes < 0) {
      throw new IllegalArgumentException("Cannot allocate " + sizeBytes + " bytes");
    }
    checkOpen();
    long rounded = source().roundUp(Math.min(sizeBytes, MAX_BYTES));
    if (rounded > pool.usage().capBytes()
        || (account != null && !account.tryTake(rounded, forReader))) {
      return null;
    }
    BlockPool.Chunk chunk = null;
    try {
      chunk = pool.take(rounded, queue);
    } finally {
      if (chunk == null && account != null) {
        account.giveBack(rounded, forReader);
      }
    }
    if (chunk == null) {
      return null;
    }
    Throwable origin = recordsOrigins ? new Throwable("It was allocated here") : null;
    Allocation allocation = new Allocation(this, chunk, queue, forReader, origin);
    live.add(allocation);
    if (closed) {
      allocation.reclaim();
      checkOpen();
    }
    return new Buffer(allocation, sizeBytes);
  }

  /** Takes everything back, and describes the buffers that were still open. */
  public List<Throwable> close() {
    closed = true;
    List<Throwable> leaks = new ArrayList<>();
    for (Allocation allocation : live) {
      if (allocation.reclaim()) {
        leaks.add(allocation.describeLeak());
      }
    }
    return leaks;
  }

  BlockPool.Source source() {
    return pool.source();
  }

  void takeBack(
      Allocation allocation, BlockPool.Chunk chunk, List<Fence> fences, boolean forReader) {
    pool.giveBack(chunk, fences);
    if (account != null) {
      account.giveBack(chunk.sizeBytes, forReader);
    }
    live.remove(allocation);
  }

  private void checkOpen() {
    source().checkUsable();
    if (closed) {
      throw new FramesException(ErrorCode.INTERNAL, "Memory was asked for after its task ended.");
    }
  }
}
