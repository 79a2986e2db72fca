package sparkframes.internal.gpu;

import java.util.Optional;
import java.util.function.Supplier;
import sparkframes.internal.memory.Resource;

/** One device of this executor, for one generation: a device error or a reset ends it. */
public interface Gpu {
  String name();

  int multiprocessorCount();

  /** False for the stand-ins that tests use, which have no NVDEC. */
  boolean isReal();

  /** False once the generation has ended. Its handles must then not reach the driver. */
  boolean isUsable();

  /** Makes the context current on this thread, for calls into other driver libraries. */
  void bindThread();

  /**
   * State that tasks share, such as a cache, made on first use. It is closed with the generation if
   * it is a {@link Resource}, and asked for memory under pressure if it is {@link Evictable}.
   */
  <T> T shared(Class<T> type, Supplier<T> create);

  /**
   * Counts memory that a driver library takes, such as a decoder's surfaces, toward the cap, until
   * the result is closed. Empty if it does not fit. It never waits.
   */
  Optional<Resource> charge(long sizeBytes);

  /** Holds device memory that it can give up. */
  interface Evictable {
    /** Gives up something idle, and says whether there was anything. */
    boolean evictOne();
  }
}
