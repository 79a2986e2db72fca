package sparkframes.internal.runtime;

import java.util.List;
import java.util.concurrent.CancellationException;

/** Who a workspace works for: a Spark task, or a plain caller. */
public interface Tenant {
  /** A caller outside Spark, which is cancelled by interrupting it. */
  Tenant CALLER = new Tenant() {};

  /** The GPUs that it was assigned, as ordinals or UUIDs; empty if any will do. */
  default List<String> gpuAddresses() {
    return List.of();
  }

  default void throwIfCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("The thread was interrupted");
    }
  }

  /** Called when its GPU turns out to be poisoned, before it falls back or fails. */
  default void beforeGivingUpOnPoisonedGpu() {}

  /** Called after the workspace has closed, with the buffers that it had to take back. */
  default void leaked(List<Throwable> buffers) {}
}
