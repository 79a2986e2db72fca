package sparkframes.internal.ops.jpeg;

/**
 * Transforms and quantizes many 8 x 8 blocks at once, by the DCT of Arai, Agui and Nakajima. Each
 * of the 64 slots is an array over the blocks, and each step a short loop over such arrays, which
 * the JIT vectorizes without the Vector API.
 */
final class JpegBlocks {
  // Cosines of sixteenths of pi.
  private static final int COSINE_BITS = 13;
  private static final int COS_2 = 7568;
  private static final int COS_4 = 5793;
  private static final int COS_6 = 3135;
  private static final int HALF = 1 << (COSINE_BITS - 1);

  private final JpegQuantizer quantizer;

  /** Four samples to an int, and so two ints to a row. */
  private final int[][] packed;

  private final int[][] slots;
  private final int[][] nonZero;
  private int count;

  /** The same arrays as the slots, in zigzag order. */
  final int[][] levels = new int[64][];

  JpegBlocks(JpegQuantizer quantizer, int capacity) {
    this.quantizer = quantizer;
    packed = new int[16][capacity];
    slots = new int[64][capacity];
    nonZero = new int[2][capacity];
    for (int position = 0; position < 64; position++) {
      levels[position] = slots[JpegQuantizer.SLOTS[position]];
    }
  }

  /** Adds a row of the plane's blocks, from the left. */
  void addRow(JpegPlane plane, int blockRow) {
    for (int y = 0; y < 8; y++) {
      plane.readLine(8 * blockRow + y, packed[2 * y], packed[2 * y + 1], count);
    }
    count += plane.blocksAcross;
  }

  /** Turns the blocks that were added into {@link #levels}. The next one added is block 0 again. */
  void code() {
    for (int y = 0; y < 8; y++) {
      for (int x = 0; x < 8; x++) {
        unpack(packed[2 * y + x / 4], 8 * (x % 4), slots[8 * y + x]);
      }
      transform(8 * y, 1);
    }
    for (int x = 0; x < 8; x++) {
      transform(x, 8);
    }
    for (int position = 63; position >= 0; position--) {
      quantize(
          levels[position],
          quantizer.reciprocals[position],
          quantizer.roundings[position],
          quantizer.shifts[position]);
      pushNonZero(levels[position], nonZero[position / 32]);
    }
    count = 0;
  }

  /** A bit for each of a block's levels that is not 0, the first level lowest. */
  long nonZero(int block) {
    return ((long) nonZero[1][block] << 32) | Integer.toUnsignedLong(nonZero[0][block]);
  }

  private void transform(int first, int stride) {
    int[] x0 = slots[first];
    int[] x1 = slots[first + stride];
    int[] x2 = slots[first + 2 * stride];
    int[] x3 = slots[first + 3 * stride];
    int[] x4 = slots[first + 4 * stride];
    int[] x5 = slots[first + 5 * stride];
    int[] x6 = slots[first + 6 * stride];
    int[] x7 = slots[first + 7 * stride];
    butterfly(x0, x7);
    butterfly(x1, x6);
    butterfly(x2, x5);
    butterfly(x3, x4);

    butterfly(x0, x3);
    butterfly(x1, x2);
    butterfly(x0, x1);
    addAndScale(x2, x3);
    butterfly(x3, x2);

    addTo(x4, x5);
    addAndScale(x5, x6);
    addTo(x6, x7);
    rotate(x4, x6);
    butterfly(x7, x5);
    butterfly(x5, x4);
    butterfly(x7, x6);
  }

  private static void unpack(int[] words, int shift, int[] samples) {
    for (int i = 0; i < samples.length; i++) {
      samples[i] = (((words[i] >> shift) & 255) - 128) << JpegQuantizer.SAMPLE_FRACTION_BITS;
    }
  }

  private static void butterfly(int[] a, int[] b) {
    for (int i = 0; i < a.length; i++) {
      int first = a[i];
      int second = b[i];
      a[i] = first + second;
      b[i] = first - second;
    }
  }

  private static void addTo(int[] a, int[] b) {
    for (int i = 0; i < a.length; i++) {
      a[i] += b[i];
    }
  }

  private static void addAndScale(int[] a, int[] b) {
    for (int i = 0; i < a.length; i++) {
      a[i] = ((a[i] + b[i]) * COS_4 + HALF) >> COSINE_BITS;
    }
  }

  private static void rotate(int[] a, int[] b) {
    for (int i = 0; i < a.length; i++) {
      int first = a[i];
      int second = b[i];
      a[i] = (first * COS_2 - second * COS_6 + HALF) >> COSINE_BITS;
      b[i] = (second * COS_2 + first * COS_6 + HALF) >> COSINE_BITS;
    }
  }

  private static void quantize(int[] values, int reciprocal, int rounding, int shift) {
    for (int i = 0; i < values.length; i++) {
      int sign = values[i] >> 31;
      // Flipping the bits of the rounding mirrors it, for a shift that always rounds down.
      values[i] = ((values[i] * reciprocal + (rounding ^ sign)) >> shift) - sign;
    }
  }

  private static void pushNonZero(int[] values, int[] masks) {
    for (int i = 0; i < values.length; i++) {
      masks[i] = (masks[i] << 1) | ((values[i] | -values[i]) >>> 31);
    }
  }
}
