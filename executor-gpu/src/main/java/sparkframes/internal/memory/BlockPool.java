package sparkframes.internal.memory;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stream-ordered cache of allocations under a cap. Memory comes back with the fences of the work
 * that may still use it. The same queue can have it again at once, and anyone else once the fences
 * have passed. All that the source has handed out counts toward the cap, idle or not.
 */
public final class BlockPool {
  private static final long LEAST_IDLE_LIMIT_BYTES = 64L << 20;

  /** Where the memory comes from. */
  public interface Source {
    Buffer.Location location();

    /** What an allocation of this size really takes, in few enough classes to be reused. */
    long roundUp(long sizeBytes);

    /** False to free each allocation instead of handing it out again. */
    boolean allowsReuse();

    /** The address, or 0 if there is no memory. */
    long allocate(long sizeBytes);

    /** Never throws. */
    void free(long address);

    /** Throws if the memory is gone, as after a device failure. */
    void checkUsable();
  }

  /** The sizes of a pool. {@code heldBytes} is leased, charged and idle memory together. */
  public record Usage(long capBytes, long leasedBytes, long heldBytes, long peakBytes) {
    public static final Usage NONE = new Usage(0, 0, 0, 0);

    public Usage plus(Usage other) {
      return new Usage(
          capBytes + other.capBytes,
          leasedBytes + other.leasedBytes,
          heldBytes + other.heldBytes,
          peakBytes + other.peakBytes);
    }
  }

  /** One allocation from the source. */
  static final class Chunk {
    final long address;
    final long sizeBytes;
    List<Fence> fences = List.of();

    Chunk(long address, long sizeBytes) {
      this.address = address;
      this.sizeBytes = sizeBytes;
    }

    boolean isReadyFor(Fence.@Nullable Queue queue) {
      for (Fence fence : fences) {
        if (fence.queue() != queue && !fence.isKnownPassed()) {
          return false;
        }
      }
      return true;
    }
  }

  private final Source source;
  private final Set<Chunk> idleByAge = new LinkedHashSet<>();
  private final Map<Long, Deque<Chunk>> idleBySize = new HashMap<>();
  private long capBytes;
  private long heldBytes;
  private long idleBytes;
  private long leasedBytes;
  private long peakHeldBytes;
  private long peakLeasedBytes;
  private int chunksBeingFreed;

  public BlockPool(Source source, long capBytes) {
    this.source = source;
    this.capBytes = capBytes;
  }

  public Source source() {
    return source;
  }

  public synchronized Usage usage() {
    return new Usage(capBytes, leasedBytes, heldBytes, peakHeldBytes);
  }

  public void setCap(long bytes) {
    synchronized (this) {
      if (bytes == capBytes) {
        return;
      }
      capBytes = bytes;
    }
    charge(0);
    resetPeak();
  }

  public synchronized void resetPeak() {
    peakHeldBytes = heldBytes;
  }

  /** Counts memory toward the cap, freeing idle memory to make room. False if it does not fit. */
  public boolean charge(long sizeBytes) {
    while (true) {
      synchronized (this) {
        if (sizeBytes <= capBytes - heldBytes) {
          heldBytes += sizeBytes;
          peakHeldBytes = Math.max(peakHeldBytes, heldBytes);
          return true;
        }
        if (idleByAge.isEmpty() && chunksBeingFreed == 0) {
          return false;
        }
      }
      if (!freeOldest()) {
        Waits.pause(1);
      }
    }
  }

  public synchronized void refund(long sizeBytes) {
    heldBytes -= sizeBytes;
  }

  /** Gives all idle memory back to the source. */
  public void trim() {
    for (Chunk chunk : removeIdle(false)) {
      free(chunk);
    }
    synchronized (this) {
      peakLeasedBytes = leasedBytes;
    }
  }

  /**
   * A chunk of a rounded size that work queued on {@code queue} from now on may use, or that the
   * host may use where that is null. Null if there is no room.
   */
  @Nullable Chunk take(long sizeBytes, Fence.@Nullable Queue queue) {
    Chunk chunk = source.allowsReuse() ? reuse(sizeBytes, queue) : null;
    if (chunk == null) {
      chunk = allocate(sizeBytes);
    }
    if (chunk != null) {
      synchronized (this) {
        leasedBytes += sizeBytes;
        peakLeasedBytes = Math.max(peakLeasedBytes, leasedBytes);
      }
    }
    return chunk;
  }

  synchronized void giveBack(Chunk chunk, List<Fence> fences) {
    if (!idleByAge.add(chunk)) {
      throw new IllegalStateException("Memory was freed twice");
    }
    chunk.fences = fences;
    idleBySize.computeIfAbsent(chunk.sizeBytes, unused -> new ArrayDeque<>()).addLast(chunk);
    idleBytes += chunk.sizeBytes;
    leasedBytes -= chunk.sizeBytes;
  }

  private @Nullable Chunk reuse(long sizeBytes, Fence.@Nullable Queue queue) {
    Chunk chunk = removeReady(sizeBytes, queue);
    if (chunk != null) {
      return chunk;
    }
    oldestFenceOfEachQueue(sizeBytes).forEach(Fence::poll);
    chunk = removeReady(sizeBytes, queue);
    if (chunk == null) {
      // At the cap, waiting for queued work beats freeing and allocating again.
      chunk = removeIfFull(sizeBytes);
      if (chunk != null) {
        chunk.fences.forEach(Fence::awaitQuietly);
      }
    }
    return chunk;
  }

  private @Nullable Chunk allocate(long sizeBytes) {
    if (source.allowsReuse()) {
      while (hasSurplus()) {
        freeOldest();
      }
    } else {
      removeIdle(true).forEach(this::free);
    }
    while (charge(sizeBytes)) {
      long address = 0;
      try {
        address = source.allocate(sizeBytes);
      } finally {
        if (address == 0) {
          refund(sizeBytes);
        }
      }
      if (address != 0) {
        return new Chunk(address, sizeBytes);
      }
      if (!freeOldest()) {
        break;
      }
    }
    return null;
  }

  /** Sizes that are no longer asked for must not pile up until they reach the cap. */
  private synchronized boolean hasSurplus() {
    return idleBytes > Math.max(LEAST_IDLE_LIMIT_BYTES, 2 * peakLeasedBytes);
  }

  private synchronized @Nullable Chunk removeReady(long sizeBytes, Fence.@Nullable Queue queue) {
    Deque<Chunk> chunks = idleBySize.get(sizeBytes);
    if (chunks != null) {
      for (Iterator<Chunk> newestFirst = chunks.descendingIterator(); newestFirst.hasNext(); ) {
        Chunk chunk = newestFirst.next();
        if (chunk.isReadyFor(queue)) {
          newestFirst.remove();
          return unlist(chunk, chunks);
        }
      }
    }
    return null;
  }

  private synchronized @Nullable Chunk removeIfFull(long sizeBytes) {
    Deque<Chunk> chunks = idleBySize.get(sizeBytes);
    boolean full = sizeBytes > capBytes - heldBytes;
    return chunks != null && full ? unlist(chunks.removeFirst(), chunks) : null;
  }

  private synchronized List<Fence> oldestFenceOfEachQueue(long sizeBytes) {
    Deque<Chunk> chunks = idleBySize.get(sizeBytes);
    if (chunks == null) {
      return List.of();
    }
    Map<Fence.Queue, Fence> oldest = new IdentityHashMap<>();
    for (Chunk chunk : chunks) {
      for (Fence fence : chunk.fences) {
        if (!fence.isKnownPassed()) {
          oldest.putIfAbsent(fence.queue(), fence);
        }
      }
    }
    return List.copyOf(oldest.values());
  }

  private boolean freeOldest() {
    Chunk chunk;
    synchronized (this) {
      if (idleByAge.isEmpty()) {
        return false;
      }
      chunk = removeToFree(idleByAge.iterator().next());
    }
    free(chunk);
    return true;
  }

  private synchronized List<Chunk> removeIdle(boolean onlyPassed) {
    List<Chunk> removed = new ArrayList<>(idleByAge);
    removed.removeIf(chunk -> onlyPassed && !chunk.isReadyFor(null));
    removed.forEach(this::removeToFree);
    return removed;
  }

  private Chunk removeToFree(Chunk chunk) {
    Deque<Chunk> chunks = idleBySize.getOrDefault(chunk.sizeBytes, new ArrayDeque<>(0));
    chunks.remove(chunk);
    chunksBeingFreed++;
    return unlist(chunk, chunks);
  }

  private Chunk unlist(Chunk chunk, Deque<Chunk> othersOfItsSize) {
    if (othersOfItsSize.isEmpty()) {
      idleBySize.remove(chunk.sizeBytes);
    }
    idleByAge.remove(chunk);
    idleBytes -= chunk.sizeBytes;
    return chunk;
  }

  private void free(Chunk chunk) {
    try {
      chunk.fences.forEach(Fence::awaitQuietly);
      source.free(chunk.address);
    } finally {
      synchronized (this) {
        heldBytes -= chunk.sizeBytes;
        chunksBeingFreed--;
      }
    }
  }
}
