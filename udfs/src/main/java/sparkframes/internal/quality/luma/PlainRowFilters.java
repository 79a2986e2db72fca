package sparkframes.internal.quality.luma;

import java.util.Arrays;

/**
 * Row filters without the Vector API. The JIT vectorizes short loops whose arrays all have the same
 * index, so a filter makes a pass for each pair of taps, over shifted copies where it runs across.
 */
final class PlainRowFilters extends RowFilters {
  private int[] highs = new int[0];
  private int[] before = new int[0];
  private int[] after = new int[0];

  @Override
  void widen(byte[] samples, int[] row, int count) {
    for (int x = 0; x < count; x++) {
      row[x] = (samples[x] & 0xff) << 8;
    }
  }

  @Override
  void widen(short[] samples, int shift, int[] row, int count) {
    for (int x = 0; x < count; x++) {
      row[x] = (samples[x] << shift) & 0xffff;
    }
  }

  @Override
  public void sumDown(int[][] rows, int[] taps, int[] out, int width) {
    sumRows(rows, taps, out, width);
    System.arraycopy(out, 0, out, taps.length - 1, width);
  }

  private static void sumRows(int[][] rows, int[] taps, int[] out, int width) {
    int radius = taps.length - 1;
    Arrays.fill(out, 0, width, 0);
    for (int offset = 0; offset <= radius; offset++) {
      addPair(rows[radius - offset], rows[radius + offset], pairWeight(taps, offset), out, width);
    }
  }

  @Override
  public void wideDown(int[][] rows, int[] taps, int[] out, int width) {
    int radius = taps.length - 1;
    sumRows(rows, taps, out, width);
    prepare(width);
    for (int offset = 0; offset <= radius; offset++) {
      addHighs(
          rows[radius - offset], rows[radius + offset], pairWeight(taps, offset), highs, width);
    }
    join(highs, out, width);
    System.arraycopy(out, 0, out, radius, width);
  }

  @Override
  void sumAcrossPadded(int[] row, int[] taps, int[] out, int width) {
    across(row, taps, out, width, false);
  }

  @Override
  void wideAcrossPadded(int[] row, int[] taps, int[] out, int width) {
    across(row, taps, out, width, true);
    join(highs, out, width);
  }

  private void across(int[] row, int[] taps, int[] out, int width, boolean isWide) {
    int radius = taps.length - 1;
    prepare(width);
    Arrays.fill(out, 0, width, 0);
    for (int offset = 0; offset <= radius; offset++) {
      System.arraycopy(row, radius - offset, before, 0, width);
      System.arraycopy(row, radius + offset, after, 0, width);
      addPair(before, after, pairWeight(taps, offset), out, width);
      if (isWide) {
        addHighs(before, after, pairWeight(taps, offset), highs, width);
      }
    }
  }

  private void prepare(int width) {
    if (highs.length < width) {
      highs = new int[width];
      before = new int[width];
      after = new int[width];
    }
    Arrays.fill(highs, 0, width, 0);
  }

  /**
   * The weight of the two rows at this offset. The centre row is paired with itself, so it takes
   * half its tap. That tap is even, since all add up to 65536 and the others come in twos.
   */
  private static int pairWeight(int[] taps, int offset) {
    return offset == 0 ? taps[0] / 2 : taps[offset];
  }

  private static void addPair(int[] first, int[] second, int weight, int[] sums, int width) {
    for (int x = 0; x < width; x++) {
      sums[x] += weight * (first[x] + second[x]);
    }
  }

  private static void addHighs(int[] first, int[] second, int weight, int[] sums, int width) {
    for (int x = 0; x < width; x++) {
      sums[x] += weight * ((first[x] >>> 16) + (second[x] >>> 16));
    }
  }

  /** A 48-bit sum is known from its low 32 bits and from the sum of the values' high halves. */
  private static void join(int[] highs, int[] sums, int width) {
    for (int x = 0; x < width; x++) {
      sums[x] = highs[x] + ((sums[x] - (highs[x] << 16) + 32768) >>> 16);
    }
  }
}
