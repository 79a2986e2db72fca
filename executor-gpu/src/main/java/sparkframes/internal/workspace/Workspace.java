package sparkframes.internal.workspace;

import java.util.Optional;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Resource;

/**
 * What one task leases: a stream, allocators and counters. Closing it waits for the stream and
 * takes back everything, including buffers that were never closed. Any thread may use it.
 */
public interface Workspace extends Resource {
  FramesConf conf();

  Counters counters();

  /** Readers note each frame here, so that a device failure can name it. */
  RecentInput recentInput();

  /** The task's stream, or empty where it runs on the CPU. The device opens on first use. */
  Optional<GpuStream> stream();

  /** Uninitialized host memory, aligned to 64 bytes, with 64 readable bytes after its end. */
  Buffer allocateHost(long sizeBytes);

  /** As {@link #allocateHost}, but pinned where the task has a stream. */
  Buffer allocatePinned(long sizeBytes);

  /**
   * States the least device memory that the task needs, before it takes any. It waits for its turn
   * under the cap, and again if a later call asks for more. Call it on the task's own thread.
   */
  void reserveDevice(long sizeBytes);

  /** The same for the host memory of a task's readers. A task that has a GPU does not wait here. */
  void reserveHost(long sizeBytes);

  /** Sets aside memory that a reader can do without, if no other task needs it. It never waits. */
  Optional<Resource> borrowDevice(long sizeBytes);

  /**
   * Counts memory that a library allocates toward the host's cap, until the result is closed once.
   * Empty unless there is plenty of room. It never waits.
   */
  Optional<Resource> borrowHost(long sizeBytes);

  /** The largest reservation that leaves functions room under the cap; no limit on the CPU. */
  long mostReservable();

  /**
   * After OUT_OF_MEMORY on the smallest batch, waits until another task has left and says whether
   * to try again. It is false at once if waiting cannot help, so tasks never deadlock.
   */
  boolean awaitMemory();

  /** How many bytes of frames one batch should hold. */
  long batchBytes();

  /** As {@link #batchBytes()}, for frames that go to the host. It does not open the device. */
  long hostBatchBytes();

  /** Throws if the task was killed or has ended. Every loop that waits calls it. */
  void throwIfCancelled();

  /** Closes a resource, such as a reader with threads, before the memory is taken back. */
  void closeAtEnd(Resource resource);
}
