package sparkframes.internal.device;

import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;
import sparkframes.internal.memory.Resource;

/**
 * The few driver calls that everything else is built on. Any thread may call them, and they throw
 * {@link DeviceException}. Streams and events last until {@link #close()}, which frees everything.
 */
public interface Device extends Resource {
  String name();

  int multiprocessorCount();

  boolean isReal();

  /** False under a memory checker, which must see each buffer's true size and lifetime. */
  boolean allowsPooling();

  long freeBytes();

  /** Throws if someone else has reset or poisoned the context. It touches none of our handles. */
  void verify();

  void bindThread();

  long allocate(long sizeBytes);

  /** No queued work may use the memory. */
  void free(long address);

  long allocatePinned(long sizeBytes);

  void freePinned(long address);

  /** A stream that does not synchronize with the default stream. */
  long createStream();

  long createEvent(boolean timed);

  void record(long stream, long event);

  boolean isDone(long event);

  /** Blocks, without spinning, for the work before the event's latest record. */
  void await(long event);

  void waitFor(long stream, long event);

  double elapsedMillis(long startEvent, long endEvent);

  /** Either address may be on the host or on the device. */
  void copy(long stream, long from, long to, long sizeBytes);

  void fill(long stream, long address, byte value, long sizeBytes);

  /** The arguments are copied before this returns. */
  void launch(long stream, Kernel kernel, Grid grid, KernelArguments arguments);
}
