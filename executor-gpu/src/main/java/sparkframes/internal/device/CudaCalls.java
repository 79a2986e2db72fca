package sparkframes.internal.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.NativePointerObject;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;
import jcuda.driver.CUuuid;
import jcuda.driver.JCudaDriver;
import sparkframes.internal.device.DeviceException.Kind;

/** JCuda's calls that need no context, and the checking of every call's result. */
final class CudaCalls {
  private static final CUdeviceptr NULL = new CUdeviceptr();

  /** Reads the raw value that JCuda keeps protected. */
  private static final class Handle extends NativePointerObject {
    Handle(NativePointerObject other) {
      super(other);
    }

    long value() {
      return getNativePointer();
    }
  }

  private CudaCalls() {}

  static void loadBindings() {
    JCudaDriver.cuDriverGetVersion(new int[1]);
  }

  static void initialize() {
    check("cuInit", () -> JCudaDriver.cuInit(0));
  }

  static String driverVersion() {
    int[] version = new int[1];
    check("cuDriverGetVersion", () -> JCudaDriver.cuDriverGetVersion(version));
    return version[0] / 1000 + "." + version[0] % 1000 / 10;
  }

  static List<Driver.Card> cards() {
    int[] count = new int[1];
    check("cuDeviceGetCount", () -> JCudaDriver.cuDeviceGetCount(count));
    return IntStream.range(0, count[0]).mapToObj(ordinal -> card(device(ordinal))).toList();
  }

  static CUdevice device(int ordinal) {
    CUdevice device = new CUdevice();
    check("cuDeviceGet", () -> JCudaDriver.cuDeviceGet(device, ordinal));
    return device;
  }

  static Driver.Card card(CUdevice device) {
    byte[] name = new byte[256];
    check("cuDeviceGetName", () -> JCudaDriver.cuDeviceGetName(name, name.length, device));
    CUuuid uuid = new CUuuid();
    check("cuDeviceGetUuid", () -> JCudaDriver.cuDeviceGetUuid(uuid, device));
    ByteBuffer uuidBytes = ByteBuffer.wrap(uuid.bytes);
    long[] total = new long[1];
    check("cuDeviceTotalMem", () -> JCudaDriver.cuDeviceTotalMem(total, device));
    String text = new String(name, UTF_8);
    return new Driver.Card(
        text.substring(0, text.indexOf('\0')),
        "GPU-" + new UUID(uuidBytes.getLong(), uuidBytes.getLong()),
        attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
            + "."
            + attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        total[0]);
  }

  static int attribute(CUdevice device, int attribute) {
    int[] value = new int[1];
    check("cuDeviceGetAttribute", () -> JCudaDriver.cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }

  static long valueOf(NativePointerObject handle) {
    return new Handle(handle).value();
  }

  static CUdeviceptr pointer(long address) {
    return NULL.withByteOffset(address);
  }

  static void check(String what, IntSupplier call) {
    int status = status(call);
    if (status != CUresult.CUDA_SUCCESS) {
      throw failure(what, status);
    }
  }

  /** Other code in the process may have switched JCuda from result codes to exceptions. */
  static int status(IntSupplier call) {
    try {
      return call.getAsInt();
    } catch (CudaException e) {
      return IntStream.range(1, CUresult.CUDA_ERROR_UNKNOWN)
          .filter(status -> CUresult.stringFor(status).equals(e.getMessage()))
          .findFirst()
          .orElse(CUresult.CUDA_ERROR_UNKNOWN);
    }
  }

  static DeviceException failure(String what, int status) {
    return new DeviceException(kindOf(status), what + " gave " + CUresult.stringFor(status));
  }

  private static Kind kindOf(int status) {
    return switch (status) {
      case CUresult.CUDA_ERROR_OUT_OF_MEMORY -> Kind.OUT_OF_MEMORY;
      case CUresult.CUDA_ERROR_CONTEXT_IS_DESTROYED,
          CUresult.CUDA_ERROR_INVALID_CONTEXT,
          CUresult.CUDA_ERROR_DEINITIALIZED ->
          Kind.RESET;
      case CUresult.CUDA_ERROR_ILLEGAL_ADDRESS,
          CUresult.CUDA_ERROR_LAUNCH_TIMEOUT,
          CUresult.CUDA_ERROR_ASSERT,
          CUresult.CUDA_ERROR_HARDWARE_STACK_ERROR,
          CUresult.CUDA_ERROR_ILLEGAL_INSTRUCTION,
          CUresult.CUDA_ERROR_MISALIGNED_ADDRESS,
          CUresult.CUDA_ERROR_INVALID_ADDRESS_SPACE,
          CUresult.CUDA_ERROR_INVALID_PC,
          CUresult.CUDA_ERROR_LAUNCH_FAILED,
          CUresult.CUDA_ERROR_ECC_UNCORRECTABLE,
          CUresult.CUDA_ERROR_NVLINK_UNCORRECTABLE,
          CUresult.CUDA_ERROR_UNKNOWN ->
          Kind.POISONED;
      default -> Kind.REFUSED;
    };
  }
}
