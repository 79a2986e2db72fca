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

  /** Four samples to an int, and so two ints to a row. */
  private final int[][] packed;

  private final int[][] slots;
  private final int[][] nonZero;

  /** The same arrays as the slots, in zigzag order. */
  final int[][] levels = new int[64][];

  JpegBlocks(int capacity) {
    packed = new int[16][capacity];
    slots = new int[64][capacity];
    nonZero = new int[2][capacity];
    for (int position = 0; position < 64; position++) {
      levels[position] = slots[JpegQuantizer.SLOTS[position]];
    }
  }

  /** Reads a row of the plane's blocks, of which the leftmost becomes block {@code first}. */
  void readRow(JpegPlane plane, int blockRow, int first) {
    for (int y = 0; y < 8; y++) {
      plane.readLine(8 * blockRow + y, packed[2 * y], packed[2 * y + 1], first);
    }
  }

  /** Turns the blocks that were read into {@link #levels}. */
  void code(JpegQuantizer quantizer) {
    for (int y = 0; y < 8; y++) {
      int row = 8 * y;
      unpack(packed[2 * y], slots[row], slots[row + 1], slots[row + 2], slots[row + 3]);
      unpack(packed[2 * y + 1], slots[row + 4], slots[row + 5], slots[row + 6], slots[row + 7]);
      transform(row, 1);
    }
    for (int x = 0; x < 8; x++) {
      transform(x, 8);
    }
    for (int position = 63; position >= 0; position--) {
      quantize(
          levels[position],
          quantizer.reciprocals[position],
          quantizer.roundings[position],
          quantizer.shifts[position],
          nonZero[position / 32]);
    }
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
    butterflies(x0, x1, x6, x7);
    butterflies(x2, x3, x4, x5);
    evenHalf(x0, x1, x2, x3);

    // The JIT does not vectorize the odd half in fewer loops than these.
    addTo(x4, x5);
    addAndScale(x5, x6);
    addTo(x6, x7);
    rotate(x4, x6);
    butterfly(x7, x5);
    butterflies(x5, x7, x6, x4);
  }

  private static void unpack(int[] words, int[] a, int[] b, int[] c, int[] d) {
    for (int i = 0; i < words.length; i++) {
      int word = words[i];
      a[i] = sample(word & 255);
      b[i] = sample((word >> 8) & 255);
      c[i] = sample((word >> 16) & 255);
      d[i] = sample(word >>> 24);
    }
  }

  private static int sample(int value) {
    return (value - 128) << JpegQuantizer.SAMPLE_FRACTION_BITS;
  }

  /** The butterflies of a with d, and of b with c. */
  private static void butterflies(int[] a, int[] b, int[] c, int[] d) {
    for (int i = 0; i < a.length; i++) {
      int first = a[i];
      int second = b[i];
      int third = c[i];
      int fourth = d[i];
      a[i] = first + fourth;
      b[i] = second + third;
      c[i] = second - third;
      d[i] = first - fourth;
    }
  }

  private static void evenHalf(int[] x0, int[] x1, int[] x2, int[] x3) {
    for (int i = 0; i < x0.length; i++) {
      int outerSum = x0[i] + x3[i];
      int outerDifference = x0[i] - x3[i];
      int innerSum = x1[i] + x2[i];
      int scaled = ((x1[i] - x2[i] + outerDifference) * COS_4 + HALF) >> COSINE_BITS;
      x0[i] = outerSum + innerSum;
      x1[i] = outerSum - innerSum;
      x2[i] = outerDifference - scaled;
      x3[i] = outerDifference + scaled;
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

  /** Also shifts a bit into each mask, which is set where the level is not 0. */
  private static void quantize(int[] values, int reciprocal, int rounding, int shift, int[] masks) {
    for (int i = 0; i < values.length; i++) {
      int sign = values[i] >> 31;
      // Flipping the bits of the rounding mirrors it, for a shift that always rounds down.
      int level = ((values[i] * reciprocal + (rounding ^ sign)) >> shift) - sign;
      int mask = (masks[i] << 1) | ((level | -level) >>> 31);
      values[i] = level;
      masks[i] = mask;
    }
  }
}
