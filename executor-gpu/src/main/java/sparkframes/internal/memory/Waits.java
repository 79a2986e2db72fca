package sparkframes.internal.memory;

import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Waits that turn an interrupt into a {@link CancellationException}. */
public final class Waits {
  private static final long PATIENCE_NANOS = 2_000_000_000L;

  private Waits() {}

  /**
   * Repeats an attempt that found no memory while other threads finish their batches. It gives up
   * soon, with null, because the caller holds memory that they may be waiting for.
   */
  public static <T> @Nullable T retryBriefly(
      Supplier<@Nullable T> attempt, Runnable throwIfCancelled) {
    long start = System.nanoTime();
    T result = null;
    while (result == null && System.nanoTime() - start < PATIENCE_NANOS) {
      throwIfCancelled.run();
      pause(2);
      result = attempt.get();
    }
    return result;
  }

  public static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  /** The caller holds the monitor, and checks its condition again afterwards. */
  static void on(Object monitor, long millis) {
    try {
      monitor.wait(millis);
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private static CancellationException interrupted() {
    Thread.currentThread().interrupt();
    return new CancellationException("Interrupted while waiting for memory");
  }
}
