package sparkframes.internal.nvdec;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.Gpu;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Sizes;
import sparkframes.internal.runtime.Counter;
import sparkframes.internal.runtime.Counters;

/** Lends decoders across splits and files, because the driver makes only a dozen a second. */
final class EngineCache implements Resource {
  private static final int MAX_IDLE = 96;

  private final Gpu gpu;
  private final Deque<Engine> idleNewestFirst = new ArrayDeque<>();
  private boolean closed;

  EngineCache(Gpu gpu) {
    this.gpu = gpu;
  }

  Engine lease(SurfaceFormat format, int surfaceCount, Counters counters) {
    Engine idle = takeIdle(format, surfaceCount);
    if (idle != null) {
      return idle;
    }
    Resource charge = charge(format.decoderBytes(surfaceCount));
    try {
      Engine engine = new Engine(gpu, format, surfaceCount, charge);
      counters.increment(Counter.DECODERS_CREATED);
      return engine;
    } catch (RuntimeException e) {
      charge.close();
      throw e;
    }
  }

  void giveBack(Engine engine) {
    Engine surplus;
    synchronized (this) {
      idleNewestFirst.addFirst(engine);
      surplus = closed || idleNewestFirst.size() > MAX_IDLE ? idleNewestFirst.pollLast() : null;
    }
    if (surplus != null) {
      surplus.close();
    }
  }

  boolean evictOne() {
    Engine oldest;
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

  private synchronized @Nullable Engine takeIdle(SurfaceFormat format, int surfaceCount) {
    for (Iterator<Engine> engines = idleNewestFirst.iterator(); engines.hasNext(); ) {
      Engine engine = engines.next();
      if (engine.format().equals(format) && engine.surfaceCount() >= surfaceCount) {
        engines.remove();
        return engine;
      }
    }
    return null;
  }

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
