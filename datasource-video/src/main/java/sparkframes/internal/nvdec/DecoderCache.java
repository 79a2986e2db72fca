package sparkframes.internal.nvdec;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.Gpu;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Sizes;
import sparkframes.internal.workspace.Counter;
import sparkframes.internal.workspace.Counters;

/**
 * Keeps idle decoders for reuse by later splits and files, because the driver creates only about a
 * dozen a second.
 */
final class DecoderCache implements Resource {
  private static final int MAX_IDLE = 96;

  private final Gpu gpu;
  private final Cuvid cuvid;
  private final Deque<CuvidDecoder> idleNewestFirst = new ArrayDeque<>();

  /** Decoders are created in turn, since of several created at once none is ready until all are. */
  private final Lock creating = new ReentrantLock(true);

  private long created;
  private boolean closed;

  DecoderCache(Gpu gpu, Cuvid cuvid) {
    this.gpu = gpu;
    this.cuvid = cuvid;
  }

  /**
   * Gives an idle decoder of this format with at least so many surfaces, or else a new one. The
   * caller gives it back or closes it.
   */
  CuvidDecoder lease(SurfaceFormat format, int surfaceCount, Counters counters) {
    CuvidDecoder decoder = takeIdle(format, surfaceCount);
    if (decoder != null) {
      return decoder;
    }
    creating.lock();
    try {
      decoder = takeIdle(format, surfaceCount);
      if (decoder == null) {
        decoder = create(format, surfaceCount);
        counters.increment(Counter.DECODERS_CREATED);
      }
      return decoder;
    } finally {
      creating.unlock();
    }
  }

  /** Creates idle decoders like the one given back last, until so many have ever been created. */
  void stockLikeLatest(int count) {
    CuvidDecoder latest;
    synchronized (this) {
      latest = idleNewestFirst.peekFirst();
    }
    while (latest != null) {
      creating.lock();
      try {
        if (created >= count) {
          return;
        }
        giveBack(create(latest.format(), latest.surfaceCount()));
      } finally {
        creating.unlock();
      }
    }
  }

  private CuvidDecoder create(SurfaceFormat format, int surfaceCount) {
    Resource charge = charge(format.decoderBytes(surfaceCount));
    try {
      gpu.bindThread();
      CuvidDecoder decoder = new CuvidDecoder(gpu, cuvid, format, surfaceCount, charge);
      created++;
      return decoder;
    } catch (RuntimeException e) {
      charge.close();
      throw e;
    }
  }

  void giveBack(CuvidDecoder decoder) {
    CuvidDecoder surplus;
    synchronized (this) {
      idleNewestFirst.addFirst(decoder);
      surplus = closed || idleNewestFirst.size() > MAX_IDLE ? idleNewestFirst.pollLast() : null;
    }
    if (surplus != null) {
      surplus.close();
    }
  }

  /** Destroys the decoder that has been idle longest, and says whether there was one. */
  boolean evictOne() {
    CuvidDecoder oldest;
    synchronized (this) {
      oldest = idleNewestFirst.pollLast();
    }
    if (oldest != null) {
      oldest.close();
    }
    return oldest != null;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    while (evictOne()) {}
  }

  private synchronized @Nullable CuvidDecoder takeIdle(SurfaceFormat format, int surfaceCount) {
    for (Iterator<CuvidDecoder> decoders = idleNewestFirst.iterator(); decoders.hasNext(); ) {
      CuvidDecoder decoder = decoders.next();
      if (decoder.format().equals(format) && decoder.surfaceCount() >= surfaceCount) {
        decoders.remove();
        return decoder;
      }
    }
    return null;
  }

  /** Counts a new decoder toward the GPU memory cap, evicting idle decoders until it fits. */
  private Resource charge(long sizeBytes) {
    Optional<Resource> charge = gpu.charge(sizeBytes);
    while (charge.isEmpty() && evictOne()) {
      charge = gpu.charge(sizeBytes);
    }
    return charge.orElseThrow(
        () ->
            new FramesException(
                ErrorCode.OUT_OF_MEMORY,
                ("An NVDEC decoder needs %s of GPU memory beside what other decoders and frames"
                        + " hold, and that does not fit under the executor's cap; raise %s.")
                    .formatted(Sizes.describe(sizeBytes), Settings.GPU_MEMORY.key())));
  }
}
