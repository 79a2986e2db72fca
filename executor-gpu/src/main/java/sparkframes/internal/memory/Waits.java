package sparkframes.internal.memory;

import java.util.concurrent.CancellationException;

/** Waits that turn an interrupt into a {@link CancellationException}. */
public final class Waits {
  private Waits() {}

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
