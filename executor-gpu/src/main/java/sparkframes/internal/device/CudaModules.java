package sparkframes.internal.device;

import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static sparkframes.internal.device.CudaCalls.check;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import sparkframes.internal.gpu.Kernel;

/**
 * The kernels of one context. Each is a module of its own, loaded when it is first launched, since
 * the driver compiles all that a module holds.
 */
final class CudaModules {
  private static final class Entry {
    final CUmodule module = new CUmodule();
    final CUfunction function = new CUfunction();
    volatile int allowedSharedBytes;
  }

  private final Map<Kernel, Entry> entries = new ConcurrentHashMap<>();

  /** The context must be current. */
  CUfunction function(Kernel kernel, int dynamicSharedBytes) {
    Entry entry = entries.get(kernel);
    if (entry == null) {
      entry = entries.computeIfAbsent(kernel, CudaModules::load);
    }
    if (dynamicSharedBytes > entry.allowedSharedBytes) {
      allowShared(kernel, entry, dynamicSharedBytes);
    }
    return entry.function;
  }

  void unload() {
    entries.values().forEach(it -> CudaCalls.status(() -> JCudaDriver.cuModuleUnload(it.module)));
  }

  private static synchronized void allowShared(Kernel kernel, Entry entry, int bytes) {
    if (bytes > entry.allowedSharedBytes) {
      check(
          "giving %s %d bytes of shared memory".formatted(kernel.entry(), bytes),
          () ->
              JCudaDriver.cuFuncSetAttribute(
                  entry.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes));
      entry.allowedSharedBytes = bytes;
    }
  }

  private static Entry load(Kernel kernel) {
    byte[] ptx = (Ptx.of(kernel) + '\0').getBytes(StandardCharsets.UTF_8);
    Entry entry = new Entry();
    check(
        "loading the kernel " + kernel.entry(),
        () -> JCudaDriver.cuModuleLoadData(entry.module, ptx));
    check(
        "finding the kernel " + kernel.entry(),
        () -> JCudaDriver.cuModuleGetFunction(entry.function, entry.module, kernel.entry()));
    return entry;
  }
}
