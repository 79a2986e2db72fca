package sparkframes.internal.ops.scene;

import java.util.stream.IntStream;
import sparkframes.internal.function.VectorApi;
import sparkframes.internal.ops.pixel.SampleLoops;

/**
 * The arithmetic on the rows of a thumbnail, on the CPU. A word holds the three channels of a
 * pixel, the first lowest. These loops are short and have no branches, so that the JIT vectorizes
 * them; {@link VectorHsvRows} overrides them with the same results.
 */
class HsvRows {
  /** The bits of each channel in a row's share, which is in quarters of a level. */
  static final int SHARE_BITS = 10;

  /** Half a level in each channel of a share. */
  static final int HALF_LEVELS = 2 | 2 << SHARE_BITS | 2 << 2 * SHARE_BITS;

  static final int FULL_SATURATION = 255;
  static final int HUES_IN_SIXTH = 30;

  /** OpenCV divides by multiplying with a reciprocal that has so many bits after the point. */
  static final int SCALE_BITS = 12;

  private static final int[] SATURATION_SCALES = reciprocals(FULL_SATURATION);
  private static final int[] HUE_SCALES = reciprocals(HUES_IN_SIXTH);

  final int[] spreads;
  final int[] turns;
  final int[] values;
  private final int[][] rgb;
  private final int[] scratch;

  /** All rows have this length, which is {@link SampleLoops#padded}. */
  HsvRows(int length) {
    spreads = new int[length];
    turns = new int[length];
    values = new int[length];
    rgb = new int[3][length];
    scratch = new int[length];
  }

  static HsvRows fastest(int length) {
    return VectorApi.isAvailable() ? VectorHsvRows.create(length) : new HsvRows(length);
  }

  /**
   * Blends the RGB bytes of two columns, and weighs the result into the share that this row of the
   * frame has in the thumbnail's. It drops low bits where OpenCV does: in dark pictures one level
   * moves hue and saturation far.
   */
  void blend(int[] left, int[] right, int[] rightWeights, int rowWeight, int[] shares) {
    for (int channel = 2; channel >= 0; channel--) {
      blendAcross(left, right, 8 * channel, rightWeights, scratch);
      shiftIn(scratch, rowWeight, channel == 2 ? 0 : -1, shares);
    }
  }

  /** Adds the shares of two rows, and gives the hues, saturations and values as bytes. */
  void addToHsv(int[] upper, int[] lower, int[] hsv) {
    for (int channel = 0; channel < 3; channel++) {
      addShares(upper, lower, channel * SHARE_BITS + 2, rgb[channel]);
    }
    findValuesAndSpreads(rgb[0], rgb[1], rgb[2], values, spreads);
    findTurnsUnlessRed(rgb[0], rgb[1], rgb[2], values, spreads, turns);
    findTurnsWhereRed(rgb[0], rgb[1], rgb[2], values, turns);
    divide(turns, spreads, HUE_SCALES, hsv);
    divide(spreads, values, SATURATION_SCALES, scratch);
    pack(hsv, scratch, values);
  }

  /** The sum of the absolute differences between the bytes of two rows. */
  int distance(int[] first, int[] second) {
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      for (int x = 0; x < first.length; x++) {
        sum += Math.abs((first[x] >> shift & 0xff) - (second[x] >> shift & 0xff));
      }
    }
    return sum;
  }

  private static void blendAcross(int[] left, int[] right, int shift, int[] weights, int[] sums) {
    for (int x = 0; x < sums.length; x++) {
      int first = (left[x] >> shift) & 0xff;
      int second = (right[x] >> shift) & 0xff;
      sums[x] = (first * LinearTaps.WEIGHT_ONE + (second - first) * weights[x]) >> 4;
    }
  }

  /** Moves the {@code kept} bits of each word up, and puts a channel's share below them. */
  private static void shiftIn(int[] sums, int weight, int kept, int[] shares) {
    for (int x = 0; x < shares.length; x++) {
      shares[x] = (shares[x] & kept) << SHARE_BITS | (sums[x] * weight) >> 16;
    }
  }

  private static void addShares(int[] upper, int[] lower, int shift, int[] levels) {
    for (int x = 0; x < levels.length; x++) {
      levels[x] = (upper[x] + lower[x] + HALF_LEVELS) >> shift & 0xff;
    }
  }

  private static void findValuesAndSpreads(int[] r, int[] g, int[] b, int[] values, int[] spreads) {
    for (int x = 0; x < values.length; x++) {
      int redExcess = positivePart(r[x] - g[x]);
      int value = b[x] + positivePart(g[x] + redExcess - b[x]);
      values[x] = value;
      spreads[x] = value - b[x] + positivePart(b[x] - r[x] + redExcess);
    }
  }

  private static int positivePart(int number) {
    return number & ~(number >> 31);
  }

  /** A turn is the hue times the spread, if the whole circle of hues is 6. */
  private static void findTurnsUnlessRed(
      int[] r, int[] g, int[] b, int[] values, int[] spreads, int[] turns) {
    for (int x = 0; x < turns.length; x++) {
      int notGreen = (g[x] - values[x]) >> 31;
      int third = 2 * spreads[x];
      turns[x] = b[x] - r[x] + third + (notGreen & (2 * r[x] - g[x] - b[x] + third));
    }
  }

  private static void findTurnsWhereRed(int[] r, int[] g, int[] b, int[] values, int[] turns) {
    for (int x = 0; x < turns.length; x++) {
      int notRed = (r[x] - values[x]) >> 31;
      turns[x] = (~notRed & (g[x] - b[x])) | (notRed & turns[x]);
    }
  }

  private static void divide(int[] numerators, int[] divisors, int[] scales, int[] quotients) {
    for (int x = 0; x < quotients.length; x++) {
      quotients[x] = scales[divisors[x] & (scales.length - 1)];
    }
    for (int x = 0; x < quotients.length; x++) {
      quotients[x] = (quotients[x] * numerators[x] + (1 << SCALE_BITS - 1)) >> SCALE_BITS;
    }
  }

  /** Wraps negative hues around the circle, and puts the other channels above them. */
  private static void pack(int[] hues, int[] saturations, int[] values) {
    for (int x = 0; x < hues.length; x++) {
      int hue = hues[x] + (hues[x] >> 31 & 6 * HUES_IN_SIXTH);
      hues[x] = hue | saturations[x] << 8 | values[x] << 16;
    }
  }

  private static int[] reciprocals(int numerator) {
    return IntStream.range(0, 256)
        .map(i -> i == 0 ? 0 : ((2 * numerator << SCALE_BITS) + i) / (2 * i))
        .toArray();
  }
}
