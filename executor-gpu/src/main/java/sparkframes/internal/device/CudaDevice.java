package sparkframes.internal.device;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static sparkframes.internal.device.CudaCalls.check;
import static sparkframes.internal.device.CudaCalls.pointer;
import static sparkframes.internal.device.CudaCalls.status;
import static sparkframes.internal.device.CudaCalls.valueOf;

import com.sun.jna.NativeLibrary;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUctx_flags;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUfunction;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import sparkframes.internal.device.DeviceException.Kind;
import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;

/** A card's primary context, which other CUDA libraries in the process may be using too. */
final class CudaDevice implements Device {
  private static final Kernel PROBE = Kernel.of(CudaDevice.class, "probe", "probe");

  private final NativeLibrary driver;
  private final CUdevice device;
  private final CUcontext context = new CUcontext();
  private final String name;
  private final int multiprocessorCount;
  private final long contextId;
  private final CudaModules modules = new CudaModules();
  private final Map<Long, CUstream> streams = new ConcurrentHashMap<>();
  private final Map<Long, CUevent> events = new ConcurrentHashMap<>();
  private final Map<Long, Pointer> pinned = new ConcurrentHashMap<>();
  private final Set<Long> allocations = ConcurrentHashMap.newKeySet();

  private CudaDevice(int ordinal, NativeLibrary driver) {
    this.driver = driver;
    device = CudaCalls.device(ordinal);
    name = CudaCalls.card(device).name();
    multiprocessorCount = CudaCalls.attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    if (!isActive()) {
      // Waits inside NVDEC would otherwise spin. Whoever came first keeps their choice.
      status(
          () ->
              JCudaDriver.cuDevicePrimaryCtxSetFlags(
                  device, CUctx_flags.CU_CTX_SCHED_BLOCKING_SYNC));
    }
    check("cuDevicePrimaryCtxRetain", () -> JCudaDriver.cuDevicePrimaryCtxRetain(context, device));
    contextId = currentContextId();
  }

  static CudaDevice open(int ordinal, NativeLibrary driver) {
    CudaDevice opened = new CudaDevice(ordinal, driver);
    try {
      opened.bindThread();
      opened.modules.function(PROBE, 0);
      return opened;
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int multiprocessorCount() {
    return multiprocessorCount;
  }

  @Override
  public boolean isReal() {
    return true;
  }

  @Override
  public boolean allowsPooling() {
    return !Boolean.getBoolean("frames.exactAllocations");
  }

  @Override
  public long freeBytes() {
    long[] free = new long[1];
    call("cuMemGetInfo", () -> JCudaDriver.cuMemGetInfo(free, new long[1]));
    return free[0];
  }

  @Override
  public void verify() {
    if (wasReset()) {
      throw new DeviceException(Kind.RESET, "another library has reset the CUDA context");
    }
    // This call is cheap, and like most it repeats an error that has poisoned the context.
    call("cuCtxGetCacheConfig", () -> JCudaDriver.cuCtxGetCacheConfig(new int[1]));
  }

  @Override
  public void bindThread() {
    check("cuCtxSetCurrent", () -> JCudaDriver.cuCtxSetCurrent(context));
  }

  @Override
  public long allocate(long sizeBytes) {
    CUdeviceptr memory = new CUdeviceptr();
    call("cuMemAlloc", () -> JCudaDriver.cuMemAlloc(memory, sizeBytes));
    allocations.add(valueOf(memory));
    return valueOf(memory);
  }

  @Override
  public void free(long address) {
    call("cuMemFree", () -> JCudaDriver.cuMemFree(pointer(address)));
    allocations.remove(address);
  }

  @Override
  public long allocatePinned(long sizeBytes) {
    Pointer memory = new Pointer();
    call("cuMemHostAlloc", () -> JCudaDriver.cuMemHostAlloc(memory, sizeBytes, 0));
    pinned.put(valueOf(memory), memory);
    return valueOf(memory);
  }

  @Override
  public void freePinned(long address) {
    Pointer memory = Objects.requireNonNull(pinned.remove(address));
    call("cuMemFreeHost", () -> JCudaDriver.cuMemFreeHost(memory));
  }

  @Override
  public long createStream() {
    CUstream stream = new CUstream();
    call(
        "cuStreamCreate",
        () -> JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING));
    streams.put(valueOf(stream), stream);
    return valueOf(stream);
  }

  @Override
  public long createEvent(boolean timed) {
    CUevent event = new CUevent();
    int flags =
        CUevent_flags.CU_EVENT_BLOCKING_SYNC | (timed ? 0 : CUevent_flags.CU_EVENT_DISABLE_TIMING);
    call("cuEventCreate", () -> JCudaDriver.cuEventCreate(event, flags));
    events.put(valueOf(event), event);
    return valueOf(event);
  }

  @Override
  public void record(long stream, long event) {
    call("cuEventRecord", () -> JCudaDriver.cuEventRecord(event(event), stream(stream)));
  }

  @Override
  public boolean isDone(long event) {
    bindThread();
    int status = status(() -> JCudaDriver.cuEventQuery(event(event)));
    if (status != CUresult.CUDA_SUCCESS && status != CUresult.CUDA_ERROR_NOT_READY) {
      throw CudaCalls.failure("queued work", status);
    }
    return status == CUresult.CUDA_SUCCESS;
  }

  @Override
  public void await(long event) {
    call("queued work", () -> JCudaDriver.cuEventSynchronize(event(event)));
  }

  @Override
  public void waitFor(long stream, long event) {
    call("cuStreamWaitEvent", () -> JCudaDriver.cuStreamWaitEvent(stream(stream), event(event), 0));
  }

  @Override
  public double elapsedMillis(long startEvent, long endEvent) {
    float[] millis = new float[1];
    call(
        "cuEventElapsedTime",
        () -> JCudaDriver.cuEventElapsedTime(millis, event(startEvent), event(endEvent)));
    return millis[0];
  }

  @Override
  public void copy(long stream, long from, long to, long sizeBytes) {
    call(
        "cuMemcpyAsync",
        () -> JCudaDriver.cuMemcpyAsync(pointer(to), pointer(from), sizeBytes, stream(stream)));
  }

  @Override
  public void fill(long stream, long address, byte value, long sizeBytes) {
    call(
        "cuMemsetD8Async",
        () -> JCudaDriver.cuMemsetD8Async(pointer(address), value, sizeBytes, stream(stream)));
  }

  @Override
  public void launch(long stream, Kernel kernel, Grid grid, KernelArguments arguments) {
    bindThread();
    CUfunction function = modules.function(kernel, grid.sharedBytes());
    int status =
        status(
            () ->
                JCudaDriver.cuLaunchKernel(
                    function,
                    grid.blocksX(),
                    grid.blocksY(),
                    grid.blocksZ(),
                    grid.threadsX(),
                    grid.threadsY(),
                    1,
                    grid.sharedBytes(),
                    stream(stream),
                    pointer(arguments.tableAddress()),
                    null));
    if (status != CUresult.CUDA_SUCCESS) {
      throw CudaCalls.failure("launching %s on %s".formatted(kernel.entry(), grid), status);
    }
  }

  /** After a reset or a poisoning error the handles are only forgotten: using them could crash. */
  @Override
  public void close() {
    if (wasReset()
        || status(() -> JCudaDriver.cuCtxSetCurrent(context)) != CUresult.CUDA_SUCCESS
        || status(JCudaDriver::cuCtxSynchronize) != CUresult.CUDA_SUCCESS) {
      return;
    }
    allocations.forEach(address -> status(() -> JCudaDriver.cuMemFree(pointer(address))));
    pinned.values().forEach(memory -> status(() -> JCudaDriver.cuMemFreeHost(memory)));
    events.values().forEach(event -> status(() -> JCudaDriver.cuEventDestroy(event)));
    streams.values().forEach(stream -> status(() -> JCudaDriver.cuStreamDestroy(stream)));
    modules.unload();
    status(() -> JCudaDriver.cuDevicePrimaryCtxRelease(device));
  }

  /** Threads move between cards and libraries, so each call makes the context current. */
  private void call(String what, IntSupplier call) {
    bindThread();
    check(what, call);
  }

  private CUstream stream(long handle) {
    return Objects.requireNonNull(streams.get(handle));
  }

  private CUevent event(long handle) {
    return Objects.requireNonNull(events.get(handle));
  }

  private boolean isActive() {
    int[] active = new int[1];
    status(() -> JCudaDriver.cuDevicePrimaryCtxGetState(device, new int[1], active));
    return active[0] != 0;
  }

  private boolean wasReset() {
    long id = isActive() ? currentContextId() : -1;
    return id != contextId && id != 0;
  }

  /** A reset keeps the context's handle but changes this number, which JCuda does not offer. */
  private long currentContextId() {
    long[] id = new long[1];
    try {
      driver.getFunction("cuCtxGetId").invokeInt(new Object[] {valueOf(context), id});
    } catch (UnsatisfiedLinkError e) {
      throw new DeviceException(Kind.REFUSED, "the NVIDIA driver is older than CUDA 12");
    }
    return id[0];
  }
}
