package sparkframes.internal.stream;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import sparkframes.internal.device.KernelArguments;
import sparkframes.internal.gpu.Addresses;
import sparkframes.internal.memory.Buffer;

/** Turns the Java values of a launch into the bytes of the kernel's parameters. */
final class LaunchArguments {
  private LaunchArguments() {}

  /** Fills {@code packed}, and returns the buffers that the kernel can reach. */
  static List<Buffer> pack(Object[] arguments, KernelArguments packed) {
    List<Buffer> buffers = new ArrayList<>();
    packed.clear();
    for (Object argument : arguments) {
      if (argument instanceof Buffer buffer) {
        packed.add(Long.BYTES).putLong(deviceAddress(buffer));
        buffers.add(buffer);
      } else if (argument instanceof Addresses addresses) {
        List<Buffer> listed = addresses.buffers();
        ByteBuffer table = packed.add(Addresses.CAPACITY * Long.BYTES);
        for (int index = 0; index < Addresses.CAPACITY; index++) {
          table.putLong(index < listed.size() ? deviceAddress(listed.get(index)) : 0);
        }
        buffers.addAll(listed);
      } else {
        packValue(argument, packed);
      }
    }
    return buffers;
  }

  static long deviceAddress(Buffer buffer) {
    if (!buffer.isOnDevice()) {
      throw new IllegalArgumentException("Host memory was given where the device needs its own");
    }
    return buffer.address();
  }

  private static void packValue(Object argument, KernelArguments packed) {
    if (argument instanceof Integer value) {
      packed.add(Integer.BYTES).putInt(value);
    } else if (argument instanceof Long value) {
      packed.add(Long.BYTES).putLong(value);
    } else if (argument instanceof Float value) {
      packed.add(Float.BYTES).putFloat(value);
    } else if (argument instanceof Double value) {
      packed.add(Double.BYTES).putDouble(value);
    } else if (argument instanceof int[] values) {
      packed.add(values.length * Integer.BYTES).asIntBuffer().put(values);
    } else if (argument instanceof long[] values) {
      packed.add(values.length * Long.BYTES).asLongBuffer().put(values);
    } else if (argument instanceof float[] values) {
      packed.add(values.length * Float.BYTES).asFloatBuffer().put(values);
    } else if (argument instanceof double[] values) {
      packed.add(values.length * Double.BYTES).asDoubleBuffer().put(values);
    } else {
      throw new IllegalArgumentException("A kernel cannot take a " + argument.getClass().getName());
    }
  }
}
