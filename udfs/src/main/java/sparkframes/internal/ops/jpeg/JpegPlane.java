package sparkframes.internal.ops.jpeg;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads one plane of a picture as lines of whole blocks. Beyond its edges, they repeat. */
final class JpegPlane {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ByteBuffer pixels;
  private final int offset;
  private final int width;
  private final int height;
  private final int blocksAcross;
  private final byte[] line;

  JpegPlane(ByteBuffer pixels, int offset, int width, int height, int blocksAcross) {
    this.pixels = pixels;
    this.offset = offset;
    this.width = width;
    this.height = height;
    this.blocksAcross = blocksAcross;
    line = new byte[8 * blocksAcross];
  }

  /** The offset of the next plane. */
  int end() {
    return offset + width * height;
  }

  /** Packs each block's left and right four samples into an int, from index {@code first} on. */
  void readLine(int y, int[] lefts, int[] rights, int first) {
    pixels.get(offset + Math.min(y, height - 1) * width, line, 0, width);
    Arrays.fill(line, width, line.length, line[width - 1]);
    for (int block = 0; block < blocksAcross; block++) {
      long samples = (long) LONGS.get(line, 8 * block);
      lefts[first + block] = (int) samples;
      rights[first + block] = (int) (samples >>> 32);
    }
  }
}
