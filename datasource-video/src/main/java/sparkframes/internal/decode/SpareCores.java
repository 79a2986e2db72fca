package sparkframes.internal.decode;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import sparkframes.internal.gpu.Gpu;
import sparkframes.internal.memory.Resource;

/**
 * Lends the cores that the machine leaves idle. It measures them several times a second, so other
 * work, in this process or another, soon has them back.
 */
final class SpareCores {
  private static final long SAMPLE_NANOS = 100_000_000;

  /** Left idle, since NVDEC starves if the threads that feed it have to wait for a core. */
  private static final int RESERVED_CORES = 1;

  private final DoubleSupplier idleCoresSinceLastCall;
  private final LongSupplier clock;
  private long sampledAt;
  private long changedAt;
  private double lentCoreNanos;
  private double lendable;
  private int lent;

  SpareCores(DoubleSupplier idleCoresSinceLastCall, LongSupplier clock) {
    this.idleCoresSinceLastCall = idleCoresSinceLastCall;
    this.clock = clock;
    sampledAt = clock.getAsLong();
    changedAt = sampledAt;
  }

  static SpareCores beside(Gpu gpu) {
    return gpu.shared(SpareCores.class, () -> new SpareCores(new Meter(), System::nanoTime));
  }

  /** Lends so many cores until the result is closed. Empty if they are not idle. */
  synchronized Optional<Resource> borrow(int cores) {
    long now = account();
    if (now - sampledAt >= SAMPLE_NANOS) {
      double meanLent = lentCoreNanos / (now - sampledAt);
      lendable = meanLent + idleCoresSinceLastCall.getAsDouble() - RESERVED_CORES;
      lentCoreNanos = 0;
      sampledAt = now;
    }
    if (lent + cores > lendable) {
      return Optional.empty();
    }
    lent += cores;
    return Optional.of(() -> giveBack(cores));
  }

  private synchronized void giveBack(int cores) {
    account();
    lent -= cores;
  }

  private long account() {
    long now = clock.getAsLong();
    lentCoreNanos += (double) lent * (now - changedAt);
    changedAt = now;
    return now;
  }

  /** Some sandboxes report no load for the machine, so this process's own time counts too. */
  private static final class Meter implements DoubleSupplier {
    private final OperatingSystemMXBean system =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private long lastNanos = System.nanoTime();
    private long lastCpuNanos = system.getProcessCpuTime();

    @Override
    public double getAsDouble() {
      long now = System.nanoTime();
      long cpuNanos = system.getProcessCpuTime();
      double ownCores = (double) (cpuNanos - lastCpuNanos) / (now - lastNanos);
      lastNanos = now;
      lastCpuNanos = cpuNanos;
      int cores = system.getAvailableProcessors();
      return cores - Math.max(ownCores, cores * system.getCpuLoad());
    }
  }
}
