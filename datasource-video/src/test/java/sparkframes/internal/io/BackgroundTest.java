package sparkframes.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class BackgroundTest {
  private static final long PATIENCE_MILLIS = 30_000;

  @Test
  void anInterruptReachesItsWorkAndNoLaterWork() throws InterruptedException {
    Set<Thread> threads = new HashSet<>();
    for (int round = 0; round < 200; round++) {
      Background waiting = Background.start("waiting", BackgroundTest::parkUntilInterrupted);
      waiting.interrupt();
      assertThat(waiting.awaitEnd(PATIENCE_MILLIS)).isTrue();

      AtomicBoolean wasInterrupted = new AtomicBoolean();
      Background later =
          Background.start(
              "later",
              () -> {
                threads.add(Thread.currentThread());
                waiting.interrupt();
                wasInterrupted.set(Thread.interrupted());
              });
      assertThat(later.awaitEnd(PATIENCE_MILLIS)).isTrue();
      assertThat(wasInterrupted).isFalse();
    }
    assertThat(threads).as("threads, which are reused").hasSizeLessThan(100);
  }

  @Test
  void workSeesTheClassesOfItsCaller() throws InterruptedException {
    Thread caller = Thread.currentThread();
    ClassLoader usual = caller.getContextClassLoader();
    ClassLoader ofTheTask = new ClassLoader(usual) {};
    AtomicReference<ClassLoader> seen = new AtomicReference<>();
    caller.setContextClassLoader(ofTheTask);
    try {
      Background.start("test", () -> seen.set(Thread.currentThread().getContextClassLoader()))
          .awaitEnd(PATIENCE_MILLIS);
    } finally {
      caller.setContextClassLoader(usual);
    }
    assertThat(seen).hasValue(ofTheTask);
  }

  private static void parkUntilInterrupted() {
    while (!Thread.currentThread().isInterrupted()) {
      LockSupport.park();
    }
  }
}
