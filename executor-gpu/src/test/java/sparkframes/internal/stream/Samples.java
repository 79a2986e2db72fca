package sparkframes.internal.stream;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.memory.Buffer;

/** The kernels of samples.cu. */
public final class Samples {
  public static final Grid ONE_THREAD = Grid.of(1, 1, 1, 1, 1);

  private Samples() {}

  public static Kernel kernel(String entry) {
    return Kernel.of(Samples.class, "samples", entry);
  }

  /** Queues a write through a null pointer, which poisons the context. */
  public static void launchIllegalAddress(GpuStream stream) {
    stream.launch(kernel("write_through"), ONE_THREAD, 0L);
  }

  /** The numbers from 0, on the device. */
  public static Buffer range(GpuStream stream, int count) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * count).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(IntStream.range(0, count).toArray());
    return stream.upload(bytes);
  }

  public static void add(GpuStream stream, Buffer values, int amount) {
    int count = (int) (values.sizeBytes() / 4);
    stream.launch(kernel("add"), Grid.covering(count, 1, 1, 128, 1), values, count, amount);
  }

  public static Pending<int[]> read(GpuStream stream, Buffer values) {
    return stream.read(
        values,
        bytes -> {
          int[] numbers = new int[bytes.remaining() / 4];
          bytes.asIntBuffer().get(numbers);
          return numbers;
        });
  }
}
