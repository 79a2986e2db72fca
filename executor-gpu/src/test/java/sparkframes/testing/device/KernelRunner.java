package sparkframes.testing.device;

import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;

/** Stands in for a device's multiprocessors. */
public interface KernelRunner {
  /** Checks a launch now, and gives the work to run later. Both may throw DeviceException. */
  Runnable prepare(Kernel kernel, Grid grid, byte[][] arguments);
}
