package sparkframes.internal.gpu;

import sparkframes.internal.memory.Resource;

/** A point in a stream: a CUDA event. */
public interface Marker extends Resource {
  boolean isReached();

  /** Blocks the calling thread. */
  void await();
}
