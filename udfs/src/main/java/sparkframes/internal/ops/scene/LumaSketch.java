package sparkframes.internal.ops.scene;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Parameter;
import sparkframes.internal.function.Signature;
import sparkframes.internal.function.ValueType;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.ops.samples.FrameRuns;
import sparkframes.internal.ops.statistics.LumaFrames;
import sparkframes.internal.value.Frame;
import sparkframes.internal.value.FrameFormat;

/**
 * A frame as a small grid of luma, row by row, from 0 for black to 255 for white. Each cell is the
 * mean of 8 x 8 evenly spread pixels, so a sketch costs the same at any size of frame.
 */
public record LumaSketch(int columns, int rows) implements FrameFunction {
  private static final int POINTS = 8;

  private static final Signature SIGNATURE =
      new Signature(
          "luma_sketch",
          List.of(Parameter.frame("f")),
          ValueType.Simple.BINARY,
          "A small grid of luma.",
          "luma_sketch(frame)");

  @Override
  public Signature signature() {
    return SIGNATURE;
  }

  @Override
  public Pending<List<byte[]>> apply(Batch batch, List<Arguments> calls) {
    return FrameRuns.mapValues(
        calls, "f", row -> true, run -> sketches(batch, FrameRuns.frames(run, "f")));
  }

  @Override
  public double cpuNanosPerByte(Arguments constants) {
    return 0.02;
  }

  private Pending<List<byte[]>> sketches(Batch batch, List<Frame> frames) {
    try (Scope scope = new Scope()) {
      List<Frame> lumas = LumaFrames.of(batch, frames, scope);
      if (batch.stream().isEmpty()) {
        return Pending.ready(lumas.stream().map(this::onHost).toList());
      }
      GpuStream stream = batch.stream().get();
      FrameFormat format = lumas.get(0).format();
      int count = lumas.size();
      Buffer cells = scope.own(stream.allocate((long) columns * rows * count));
      stream.launch(
          Kernel.of(LumaSketch.class, "sketch", FrameRuns.entry("sketch", format)),
          Grid.covering(columns, rows, count, 16, 9),
          FrameRuns.addresses(lumas),
          new int[] {
            format.width(),
            format.height(),
            columns,
            rows,
            LumaFrames.black(format),
            LumaFrames.white(format)
          },
          cells);
      return stream.read(cells, bytes -> Stream.generate(() -> next(bytes)).limit(count).toList());
    }
  }

  private byte[] next(ByteBuffer bytes) {
    byte[] sketch = new byte[columns * rows];
    bytes.get(sketch);
    return sketch;
  }

  private byte[] onHost(Frame frame) {
    FrameFormat format = frame.format();
    ByteBuffer luma = frame.pixels().bytes();
    boolean isWide = format.pixelFormat().bytesPerSample() == 2;
    int[] across = points(columns, format.width());
    int[] down = points(rows, format.height());
    int[] sums = new int[columns * rows];
    byte[] row = new byte[format.rowBytes(0)];
    for (int y = 0; y < down.length; y++) {
      luma.get(down[y] * row.length, row);
      for (int column = 0; column < columns; column++) {
        int sum = 0;
        for (int point = 0; point < POINTS; point++) {
          int x = across[column * POINTS + point];
          sum += isWide ? row[2 * x] & 0xff | (row[2 * x + 1] & 0xff) << 8 : row[x] & 0xff;
        }
        sums[y / POINTS * columns + column] += sum;
      }
    }
    int black = LumaFrames.black(format) * POINTS * POINTS;
    int range = LumaFrames.white(format) * POINTS * POINTS - black;
    byte[] sketch = new byte[sums.length];
    for (int cell = 0; cell < sums.length; cell++) {
      sketch[cell] =
          (byte) Math.min(255, (Math.max(0, sums[cell] - black) * 255 + range / 2) / range);
    }
    return sketch;
  }

  private static int[] points(int cells, int size) {
    int[] points = new int[cells * POINTS];
    Arrays.setAll(points, index -> (2 * index + 1) * size / (2 * POINTS * cells));
    return points;
  }
}
