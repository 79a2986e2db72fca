package sparkframes.internal.io;

import java.util.concurrent.CancellationException;
import org.apache.spark.TaskContext;

/** Lets long loops notice that their work is no longer wanted. */
public final class Cancellation {
  private Cancellation() {}

  /** Throws if this thread was interrupted, or its Spark task was killed without an interrupt. */
  public static void check() {
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("Reading was interrupted.");
    }
  }
}
