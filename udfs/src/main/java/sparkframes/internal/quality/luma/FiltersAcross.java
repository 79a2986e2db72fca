package sparkframes.internal.quality.luma;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;

/**
 * The loops of {@link VectorRowFilters} along a padded row, with their taps written out. The JIT
 * then checks the bounds once for a row; in a loop over the taps, the checks take as long as the
 * arithmetic.
 */
final class FiltersAcross {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int LANES = INTS.length();

  private FiltersAcross() {}

  static void sum(int[] row, int[] taps, int[] out, int width) {
    VectorLoop.run(
        switch (taps.length) {
          case 2 -> () -> sum3(row, taps, out, width);
          case 3 -> () -> sum5(row, taps, out, width);
          case 5 -> () -> sum9(row, taps, out, width);
          case 9 -> () -> sum17(row, taps, out, width);
          default -> throw new IllegalArgumentException("No filter has " + taps.length + " taps");
        });
  }

  /**
   * A 48-bit sum is known from its low 32 bits and from the sum of the values' high halves. Longer
   * filters take a pass for each, since one loop would be too large to compile well.
   */
  static void wide(int[] row, int[] taps, int[] out, int width) {
    if (taps.length == 3) {
      VectorLoop.run(() -> wide5(row, taps, out, width));
      return;
    }
    int paddedWidth = width + 2 * (taps.length - 1);
    sum(row, taps, out, width);
    VectorLoop.run(
        () -> {
          for (int x = 0; x < paddedWidth; x += LANES) {
            IntVector.fromArray(INTS, row, x).lanewise(LSHR, 16).intoArray(row, x);
          }
        });
    sum(row, taps, row, width);
    VectorLoop.run(
        () -> {
          for (int x = 0; x < width; x += LANES) {
            IntVector high = IntVector.fromArray(INTS, row, x);
            IntVector low = IntVector.fromArray(INTS, out, x);
            low.sub(high.lanewise(LSHL, 16))
                .add(32768)
                .lanewise(LSHR, 16)
                .add(high)
                .intoArray(out, x);
          }
        });
  }

  private static void sum3(int[] row, int[] taps, int[] out, int width) {
    int tap0 = taps[0];
    int tap1 = taps[1];
    for (int x = 0; x < width; x += LANES) {
      IntVector.fromArray(INTS, row, x + 1)
          .mul(tap0)
          .add(
              IntVector.fromArray(INTS, row, x)
                  .add(IntVector.fromArray(INTS, row, x + 2))
                  .mul(tap1))
          .intoArray(out, x);
    }
  }

  private static void sum5(int[] row, int[] taps, int[] out, int width) {
    int tap0 = taps[0];
    int tap1 = taps[1];
    int tap2 = taps[2];
    for (int x = 0; x < width; x += LANES) {
      IntVector.fromArray(INTS, row, x + 2)
          .mul(tap0)
          .add(
              IntVector.fromArray(INTS, row, x + 1)
                  .add(IntVector.fromArray(INTS, row, x + 3))
                  .mul(tap1))
          .add(
              IntVector.fromArray(INTS, row, x)
                  .add(IntVector.fromArray(INTS, row, x + 4))
                  .mul(tap2))
          .intoArray(out, x);
    }
  }

  private static void sum9(int[] row, int[] taps, int[] out, int width) {
    int tap0 = taps[0];
    int tap1 = taps[1];
    int tap2 = taps[2];
    int tap3 = taps[3];
    int tap4 = taps[4];
    for (int x = 0; x < width; x += LANES) {
      IntVector.fromArray(INTS, row, x + 4)
          .mul(tap0)
          .add(
              IntVector.fromArray(INTS, row, x + 3)
                  .add(IntVector.fromArray(INTS, row, x + 5))
                  .mul(tap1))
          .add(
              IntVector.fromArray(INTS, row, x + 2)
                  .add(IntVector.fromArray(INTS, row, x + 6))
                  .mul(tap2))
          .add(
              IntVector.fromArray(INTS, row, x + 1)
                  .add(IntVector.fromArray(INTS, row, x + 7))
                  .mul(tap3))
          .add(
              IntVector.fromArray(INTS, row, x)
                  .add(IntVector.fromArray(INTS, row, x + 8))
                  .mul(tap4))
          .intoArray(out, x);
    }
  }

  private static void sum17(int[] row, int[] taps, int[] out, int width) {
    int tap0 = taps[0];
    int tap1 = taps[1];
    int tap2 = taps[2];
    int tap3 = taps[3];
    int tap4 = taps[4];
    int tap5 = taps[5];
    int tap6 = taps[6];
    int tap7 = taps[7];
    int tap8 = taps[8];
    for (int x = 0; x < width; x += LANES) {
      IntVector.fromArray(INTS, row, x + 8)
          .mul(tap0)
          .add(
              IntVector.fromArray(INTS, row, x + 7)
                  .add(IntVector.fromArray(INTS, row, x + 9))
                  .mul(tap1))
          .add(
              IntVector.fromArray(INTS, row, x + 6)
                  .add(IntVector.fromArray(INTS, row, x + 10))
                  .mul(tap2))
          .add(
              IntVector.fromArray(INTS, row, x + 5)
                  .add(IntVector.fromArray(INTS, row, x + 11))
                  .mul(tap3))
          .add(
              IntVector.fromArray(INTS, row, x + 4)
                  .add(IntVector.fromArray(INTS, row, x + 12))
                  .mul(tap4))
          .add(
              IntVector.fromArray(INTS, row, x + 3)
                  .add(IntVector.fromArray(INTS, row, x + 13))
                  .mul(tap5))
          .add(
              IntVector.fromArray(INTS, row, x + 2)
                  .add(IntVector.fromArray(INTS, row, x + 14))
                  .mul(tap6))
          .add(
              IntVector.fromArray(INTS, row, x + 1)
                  .add(IntVector.fromArray(INTS, row, x + 15))
                  .mul(tap7))
          .add(
              IntVector.fromArray(INTS, row, x)
                  .add(IntVector.fromArray(INTS, row, x + 16))
                  .mul(tap8))
          .intoArray(out, x);
    }
  }

  private static void wide5(int[] row, int[] taps, int[] out, int width) {
    int tap0 = taps[0];
    int tap1 = taps[1];
    int tap2 = taps[2];
    for (int x = 0; x < width; x += LANES) {
      IntVector centre = IntVector.fromArray(INTS, row, x + 2);
      IntVector low = centre.mul(tap0);
      IntVector high = centre.lanewise(LSHR, 16).mul(tap0);
      IntVector before = IntVector.fromArray(INTS, row, x + 1);
      IntVector after = IntVector.fromArray(INTS, row, x + 3);
      low = low.add(before.add(after).mul(tap1));
      high = high.add(before.lanewise(LSHR, 16).add(after.lanewise(LSHR, 16)).mul(tap1));
      before = IntVector.fromArray(INTS, row, x);
      after = IntVector.fromArray(INTS, row, x + 4);
      low = low.add(before.add(after).mul(tap2));
      high = high.add(before.lanewise(LSHR, 16).add(after.lanewise(LSHR, 16)).mul(tap2));
      low.sub(high.lanewise(LSHL, 16)).add(32768).lanewise(LSHR, 16).add(high).intoArray(out, x);
    }
  }
}
