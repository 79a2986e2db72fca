package sparkframes.internal.quality.luma;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;

/**
 * The loops of {@link VectorRowFilters} down the columns. The most used have their taps written
 * out, so that the JIT checks the bounds once for a row. Those for any length take several vectors
 * a step, which share the cost of fetching a tap.
 */
final class FiltersDown {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int LANES = INTS.length();

  private FiltersDown() {}

  static void sum(int[][] rows, int[] taps, int[] out, int width) {
    VectorLoop.run(
        taps.length == 5
            ? () -> sum9(rows, taps, out, width)
            : () -> sumOfAnyLength(rows, taps, out, width));
  }

  /** A 48-bit sum is known from its low 32 bits and from the sum of the values' high halves. */
  static void wide(int[][] rows, int[] taps, int[] out, int width) {
    switch (taps.length) {
      case 3 -> VectorLoop.run(() -> wide5(rows, taps, out, width));
      case 5 -> {
        // As one loop this can pass the JIT's limit on inlining, and then it allocates vectors.
        sum(rows, taps, out, width);
        VectorLoop.run(() -> finishWide9(rows, taps, out, width));
      }
      default -> VectorLoop.run(() -> wideOfAnyLength(rows, taps, out, width));
    }
  }

  private static void sum9(int[][] rows, int[] taps, int[] out, int width) {
    int[] row0 = rows[0];
    int[] row1 = rows[1];
    int[] row2 = rows[2];
    int[] row3 = rows[3];
    int[] row4 = rows[4];
    int[] row5 = rows[5];
    int[] row6 = rows[6];
    int[] row7 = rows[7];
    int[] row8 = rows[8];
    int tap0 = taps[0];
    int tap1 = taps[1];
    int tap2 = taps[2];
    int tap3 = taps[3];
    int tap4 = taps[4];
    for (int x = 0; x < width; x += LANES) {
      IntVector.fromArray(INTS, row4, x)
          .mul(tap0)
          .add(IntVector.fromArray(INTS, row3, x).add(IntVector.fromArray(INTS, row5, x)).mul(tap1))
          .add(IntVector.fromArray(INTS, row2, x).add(IntVector.fromArray(INTS, row6, x)).mul(tap2))
          .add(IntVector.fromArray(INTS, row1, x).add(IntVector.fromArray(INTS, row7, x)).mul(tap3))
          .add(IntVector.fromArray(INTS, row0, x).add(IntVector.fromArray(INTS, row8, x)).mul(tap4))
          .intoArray(out, 4 + x);
    }
  }

  /** Turns the sums that {@link #sum9} left in {@code out} into means. */
  private static void finishWide9(int[][] rows, int[] taps, int[] out, int width) {
    int[] row0 = rows[0];
    int[] row1 = rows[1];
    int[] row2 = rows[2];
    int[] row3 = rows[3];
    int[] row4 = rows[4];
    int[] row5 = rows[5];
    int[] row6 = rows[6];
    int[] row7 = rows[7];
    int[] row8 = rows[8];
    int tap0 = taps[0];
    int tap1 = taps[1];
    int tap2 = taps[2];
    int tap3 = taps[3];
    int tap4 = taps[4];
    for (int x = 0; x < width; x += LANES) {
      IntVector high = IntVector.fromArray(INTS, row4, x).lanewise(LSHR, 16).mul(tap0);
      IntVector before = IntVector.fromArray(INTS, row3, x).lanewise(LSHR, 16);
      IntVector after = IntVector.fromArray(INTS, row5, x).lanewise(LSHR, 16);
      high = high.add(before.add(after).mul(tap1));
      before = IntVector.fromArray(INTS, row2, x).lanewise(LSHR, 16);
      after = IntVector.fromArray(INTS, row6, x).lanewise(LSHR, 16);
      high = high.add(before.add(after).mul(tap2));
      before = IntVector.fromArray(INTS, row1, x).lanewise(LSHR, 16);
      after = IntVector.fromArray(INTS, row7, x).lanewise(LSHR, 16);
      high = high.add(before.add(after).mul(tap3));
      before = IntVector.fromArray(INTS, row0, x).lanewise(LSHR, 16);
      after = IntVector.fromArray(INTS, row8, x).lanewise(LSHR, 16);
      high = high.add(before.add(after).mul(tap4));
      IntVector low = IntVector.fromArray(INTS, out, 4 + x);
      low.sub(high.lanewise(LSHL, 16))
          .add(32768)
          .lanewise(LSHR, 16)
          .add(high)
          .intoArray(out, 4 + x);
    }
  }

  private static void wide5(int[][] rows, int[] taps, int[] out, int width) {
    int[] row0 = rows[0];
    int[] row1 = rows[1];
    int[] row2 = rows[2];
    int[] row3 = rows[3];
    int[] row4 = rows[4];
    int tap0 = taps[0];
    int tap1 = taps[1];
    int tap2 = taps[2];
    for (int x = 0; x < width; x += LANES) {
      IntVector centre = IntVector.fromArray(INTS, row2, x);
      IntVector low = centre.mul(tap0);
      IntVector high = centre.lanewise(LSHR, 16).mul(tap0);
      IntVector before = IntVector.fromArray(INTS, row1, x);
      IntVector after = IntVector.fromArray(INTS, row3, x);
      low = low.add(before.add(after).mul(tap1));
      high = high.add(before.lanewise(LSHR, 16).add(after.lanewise(LSHR, 16)).mul(tap1));
      before = IntVector.fromArray(INTS, row0, x);
      after = IntVector.fromArray(INTS, row4, x);
      low = low.add(before.add(after).mul(tap2));
      high = high.add(before.lanewise(LSHR, 16).add(after.lanewise(LSHR, 16)).mul(tap2));
      low.sub(high.lanewise(LSHL, 16))
          .add(32768)
          .lanewise(LSHR, 16)
          .add(high)
          .intoArray(out, 2 + x);
    }
  }

  private static void sumOfAnyLength(int[][] rows, int[] taps, int[] out, int width) {
    int radius = taps.length - 1;
    for (int x = 0; x < width; x += 4 * LANES) {
      int[] middle = rows[radius];
      IntVector tap = IntVector.broadcast(INTS, taps[0]);
      IntVector sum0 = IntVector.fromArray(INTS, middle, x).mul(tap);
      IntVector sum1 = IntVector.fromArray(INTS, middle, x + LANES).mul(tap);
      IntVector sum2 = IntVector.fromArray(INTS, middle, x + 2 * LANES).mul(tap);
      IntVector sum3 = IntVector.fromArray(INTS, middle, x + 3 * LANES).mul(tap);
      for (int offset = 1; offset <= radius; offset++) {
        int[] before = rows[radius - offset];
        int[] after = rows[radius + offset];
        tap = IntVector.broadcast(INTS, taps[offset]);
        sum0 =
            sum0.add(
                IntVector.fromArray(INTS, before, x)
                    .add(IntVector.fromArray(INTS, after, x))
                    .mul(tap));
        sum1 =
            sum1.add(
                IntVector.fromArray(INTS, before, x + LANES)
                    .add(IntVector.fromArray(INTS, after, x + LANES))
                    .mul(tap));
        sum2 =
            sum2.add(
                IntVector.fromArray(INTS, before, x + 2 * LANES)
                    .add(IntVector.fromArray(INTS, after, x + 2 * LANES))
                    .mul(tap));
        sum3 =
            sum3.add(
                IntVector.fromArray(INTS, before, x + 3 * LANES)
                    .add(IntVector.fromArray(INTS, after, x + 3 * LANES))
                    .mul(tap));
      }
      sum0.intoArray(out, radius + x);
      sum1.intoArray(out, radius + x + LANES);
      sum2.intoArray(out, radius + x + 2 * LANES);
      sum3.intoArray(out, radius + x + 3 * LANES);
    }
  }

  private static void wideOfAnyLength(int[][] rows, int[] taps, int[] out, int width) {
    int radius = taps.length - 1;
    for (int x = 0; x < width; x += 2 * LANES) {
      IntVector tap = IntVector.broadcast(INTS, taps[0]);
      IntVector middle0 = IntVector.fromArray(INTS, rows[radius], x);
      IntVector middle1 = IntVector.fromArray(INTS, rows[radius], x + LANES);
      IntVector low0 = middle0.mul(tap);
      IntVector low1 = middle1.mul(tap);
      IntVector high0 = middle0.lanewise(LSHR, 16).mul(tap);
      IntVector high1 = middle1.lanewise(LSHR, 16).mul(tap);
      for (int offset = 1; offset <= radius; offset++) {
        IntVector before0 = IntVector.fromArray(INTS, rows[radius - offset], x);
        IntVector before1 = IntVector.fromArray(INTS, rows[radius - offset], x + LANES);
        IntVector after0 = IntVector.fromArray(INTS, rows[radius + offset], x);
        IntVector after1 = IntVector.fromArray(INTS, rows[radius + offset], x + LANES);
        tap = IntVector.broadcast(INTS, taps[offset]);
        low0 = low0.add(before0.add(after0).mul(tap));
        low1 = low1.add(before1.add(after1).mul(tap));
        high0 = high0.add(before0.lanewise(LSHR, 16).add(after0.lanewise(LSHR, 16)).mul(tap));
        high1 = high1.add(before1.lanewise(LSHR, 16).add(after1.lanewise(LSHR, 16)).mul(tap));
      }
      low0.sub(high0.lanewise(LSHL, 16))
          .add(32768)
          .lanewise(LSHR, 16)
          .add(high0)
          .intoArray(out, radius + x);
      low1.sub(high1.lanewise(LSHL, 16))
          .add(32768)
          .lanewise(LSHR, 16)
          .add(high1)
          .intoArray(out, radius + x + LANES);
    }
  }
}
