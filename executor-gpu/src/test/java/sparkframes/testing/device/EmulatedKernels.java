package sparkframes.testing.device;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sparkframes.internal.device.DeviceException;
import sparkframes.internal.device.DeviceException.Kind;
import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;

/** Runs the project's own .cu files on the CPU, within an H100's limits on a launch. */
public final class EmulatedKernels implements KernelRunner {
  private static final int SLOT_BYTES = 4096;
  private static final int MAX_SHARED_BYTES = 227 * 1024;
  private static final Map<String, NativeLibrary> MODULES = new ConcurrentHashMap<>();

  @Override
  public Runnable prepare(Kernel kernel, Grid grid, byte[][] arguments) {
    NativeLibrary module =
        MODULES.computeIfAbsent(
            kernel.module(),
            name -> NativeLibrary.getInstance(HostCompiler.library(name).toString()));
    checkGrid(kernel, grid);
    checkArguments(module, kernel, arguments);
    return () -> run(module, kernel, grid, arguments);
  }

  private static void run(NativeLibrary module, Kernel kernel, Grid grid, byte[][] arguments) {
    int[] shape = {
      grid.blocksX(),
      grid.blocksY(),
      grid.blocksZ(),
      grid.threadsX(),
      grid.threadsY(),
      grid.sharedBytes()
    };
    String error;
    try (Memory slots = new Memory(SLOT_BYTES * (arguments.length + 1L))) {
      slots.setMemory(0, slots.size(), FakeMemory.POISON);
      for (int index = 0; index < arguments.length; index++) {
        slots.write((long) index * SLOT_BYTES, arguments[index], 0, arguments[index].length);
      }
      synchronized (module) {
        Object[] call = {slots, shape};
        error = module.getFunction("run_" + kernel.entry()).invokeString(call, false);
      }
    }
    if (error != null) {
      throw new DeviceException(Kind.POISONED, "in " + kernel.entry() + ", " + error);
    }
  }

  private static void checkGrid(Kernel kernel, Grid grid) {
    if (grid.blocksX() < 1
        || Math.min(grid.blocksY(), grid.blocksZ()) < 1
        || Math.max(grid.blocksY(), grid.blocksZ()) > 65_535
        || Math.min(grid.threadsX(), grid.threadsY()) < 1
        || (long) grid.threadsX() * grid.threadsY() > 1024
        || grid.sharedBytes() < 0
        || grid.sharedBytes() > MAX_SHARED_BYTES) {
      throw new DeviceException(Kind.REFUSED, "no GPU launches " + kernel.entry() + " on " + grid);
    }
  }

  /** An array may fill only the start of its struct; anything else must match in size. */
  private static void checkArguments(NativeLibrary module, Kernel kernel, byte[][] arguments) {
    int[] sizes = new int[64];
    int count = module.getFunction("sizes_" + kernel.entry()).invokeInt(new Object[] {sizes});
    boolean matches = count == arguments.length;
    for (int index = 0; matches && index < count; index++) {
      int given = arguments[index].length;
      matches = given == sizes[index] || (given < sizes[index] && sizes[index] > Long.BYTES);
    }
    if (!matches) {
      throw new DeviceException(
          Kind.REFUSED,
          "%s has parameters of %s bytes, but got %s"
              .formatted(
                  kernel.entry(),
                  Arrays.toString(Arrays.copyOf(sizes, count)),
                  Arrays.stream(arguments).map(value -> value.length).toList()));
    }
  }
}
