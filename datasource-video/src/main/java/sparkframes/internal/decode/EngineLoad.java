package sparkframes.internal.decode;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import sparkframes.internal.gpu.Gpu;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.nvdec.Nvdec;

/** Counts the decode threads of all this executor's readers that use one GPU's NVDEC engines. */
final class EngineLoad {
  /** One thread can keep an engine busy, but a few threads are always waiting on a full queue. */
  private static final int SPARE_THREADS = 2;

  /** With fewer threads than this for each engine, some engines wait now and then. */
  private static final int BEST_THREADS_PER_ENGINE = 2;

  /** Two of FFmpeg's threads use their cores best. Four let a thread return to NVDEC sooner. */
  private static final int FEW_CORES = 2;

  private static final int MANY_CORES = 4;

  /** Cores that one thread decodes on. Closing it returns the thread to the engines. */
  record Loan(int cores, Scope held) implements Resource {
    @Override
    public void close() {
      held.close();
    }
  }

  private final Nvdec nvdec;
  private final SpareCores cores;
  private final AtomicInteger threads = new AtomicInteger();
  private final AtomicInteger onCores = new AtomicInteger();
  private final AtomicInteger waitingForTasks = new AtomicInteger();

  /** The pace of the range that NVDEC finished last. */
  private volatile double nanosPerPixel;

  private EngineLoad(Gpu gpu) {
    nvdec = Nvdec.of(gpu).orElseThrow();
    cores = SpareCores.beside(gpu);
  }

  /** The GPU must have NVDEC. */
  static EngineLoad of(Gpu gpu) {
    return gpu.shared(EngineLoad.class, () -> new EngineLoad(gpu));
  }

  Nvdec nvdec() {
    return nvdec;
  }

  /** Counts a thread until the result is closed. */
  Resource enter() {
    return countIn(threads);
  }

  /** Notes, until the result is closed, that a thread is waiting for its task to take frames. */
  Resource waitForTask() {
    return countIn(waitingForTasks);
  }

  /** How many more threads the engines could serve; negative where there are already too many. */
  int room() {
    return nvdec.engineCount() + SPARE_THREADS - threads.get();
  }

  /**
   * Lends a thread idle cores. Empty unless the other threads keep the engines busy, which they do
   * not where the tasks are slower than NVDEC.
   */
  synchronized Optional<Loan> moveToCores() {
    int others = threads.get() - onCores.get() - waitingForTasks.get() - 1;
    if (others < nvdec.engineCount() + SPARE_THREADS) {
      return Optional.empty();
    }
    int count = others >= BEST_THREADS_PER_ENGINE * nvdec.engineCount() ? FEW_CORES : MANY_CORES;
    return cores
        .borrow(count)
        .map(
            borrowed -> {
              Scope held = new Scope();
              held.own(borrowed);
              held.own(countIn(onCores));
              return new Loan(count, held);
            });
  }

  void noteRange(long pixels, long nanos) {
    nanosPerPixel = (double) nanos / pixels;
  }

  /** Whether an engine is free, and would decode so many pixels in that time. */
  boolean wouldDecodeWithin(long pixels, double nanos) {
    return threads.get() - onCores.get() < nvdec.engineCount() && pixels * nanosPerPixel < nanos;
  }

  private static Resource countIn(AtomicInteger count) {
    count.incrementAndGet();
    AtomicBoolean left = new AtomicBoolean();
    return () -> {
      if (!left.getAndSet(true)) {
        count.decrementAndGet();
      }
    };
  }
}
