package sparkframes.internal.device;

import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static sparkframes.internal.device.CudaCalls.check;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import sparkframes.internal.gpu.Kernel;

/** The kernels of one context, each loaded from its PTX when it is first launched. */
final class CudaModules {
  private static final class Entry {
    final CUfunction function = new CUfunction();
    volatile int allowedSharedBytes;
  }

  private final Map<String, CUmodule> modules = new ConcurrentHashMap<>();
  private final Map<Kernel, Entry> entries = new ConcurrentHashMap<>();

  /** The context must be current. */
  CUfunction function(Kernel kernel, int dynamicSharedBytes) {
    Entry entry = entries.get(kernel);
    if (entry == null) {
      entry = entries.computeIfAbsent(kernel, this::find);
    }
    if (dynamicSharedBytes > entry.allowedSharedBytes) {
      allowShared(kernel, entry, dynamicSharedBytes);
    }
    return entry.function;
  }

  void unload() {
    modules.values().forEach(module -> CudaCalls.status(() -> JCudaDriver.cuModuleUnload(module)));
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

  private Entry find(Kernel kernel) {
    CUmodule module = modules.computeIfAbsent(kernel.module(), CudaModules::load);
    Entry entry = new Entry();
    check(
        "finding the kernel " + kernel.entry(),
        () -> JCudaDriver.cuModuleGetFunction(entry.function, module, kernel.entry()));
    return entry;
  }

  private static CUmodule load(String name) {
    try (InputStream resource = CudaModules.class.getResourceAsStream("/" + name + ".ptx")) {
      if (resource == null) {
        throw new DeviceException(
            DeviceException.Kind.REFUSED, "this jar was built without " + name + ".ptx");
      }
      byte[] ptx = resource.readAllBytes();
      byte[] terminated = Arrays.copyOf(ptx, ptx.length + 1);
      CUmodule module = new CUmodule();
      check("loading " + name + ".ptx", () -> JCudaDriver.cuModuleLoadData(module, terminated));
      return module;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
