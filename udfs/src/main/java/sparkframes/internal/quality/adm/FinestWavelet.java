package sparkframes.internal.quality.adm;

import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.I2S;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static sparkframes.internal.quality.adm.AdmScale.TAP0;
import static sparkframes.internal.quality.adm.AdmScale.TAP1;
import static sparkframes.internal.quality.adm.AdmScale.TAP2;
import static sparkframes.internal.quality.adm.AdmScale.TAP3;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;
import sparkframes.internal.quality.luma.RowFilters;

/**
 * The finest scale's wavelet transform with the Vector API, in lanes of 32 bits. Reading two shorts
 * as an int parts the even columns from the odd, so halving a row needs no shuffle.
 */
final class FinestWavelet {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int LANES = INTS.length();
  private static final VectorSpecies<Short> SHORTS = ShortVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Short> HALF_SHORTS =
      VectorSpecies.of(short.class, VectorShape.forBitSize(LANES * Short.SIZE));

  /** Both passes shift their sums down by this much, to 16 bits. */
  private static final int SHIFT = 16;

  private static final int HALF = 1 << (SHIFT - 1);

  private final int count;
  private final int centre;

  /** The row after the vertical filters. */
  private final short[] low;

  private final short[] high;

  FinestWavelet(AdmScale scale) {
    count = scale.x().count();
    centre = scale.inputCentre();
    low = new short[2 * count + RowFilters.SLACK];
    high = new short[2 * count + RowFilters.SLACK];
  }

  void transform(int[][] fourRows, int[] approximation, int[][] details) {
    VectorLoop.run(() -> splitDown(fourRows[0], fourRows[1], fourRows[2], fourRows[3]));
    VectorLoop.run(() -> splitAcross(low, approximation, details[1]));
    VectorLoop.run(() -> splitAcross(high, details[0], details[AdmScale.DIAGONAL]));
  }

  private void splitDown(int[] row0, int[] row1, int[] row2, int[] row3) {
    int lowOffset = HALF - centre * (TAP0 + TAP1 + TAP2 + TAP3);
    int highOffset = HALF - centre * (TAP3 - TAP2 + TAP1 - TAP0);
    short[] lows = low;
    short[] highs = high;
    int end = 2 * count + 2;
    for (int x = 0; x < end; x += LANES) {
      IntVector first = IntVector.fromArray(INTS, row0, x);
      IntVector second = IntVector.fromArray(INTS, row1, x);
      IntVector third = IntVector.fromArray(INTS, row2, x);
      IntVector fourth = IntVector.fromArray(INTS, row3, x);
      IntVector lowSum =
          first.mul(TAP0).add(second.mul(TAP1)).add(third.mul(TAP2)).add(fourth.mul(TAP3));
      ((ShortVector) lowSum.add(lowOffset).lanewise(ASHR, SHIFT).convertShape(I2S, HALF_SHORTS, 0))
          .intoArray(lows, x);
      IntVector highSum =
          first.mul(TAP3).sub(second.mul(TAP2)).add(third.mul(TAP1)).sub(fourth.mul(TAP0));
      ((ShortVector)
              highSum.add(highOffset).lanewise(ASHR, SHIFT).convertShape(I2S, HALF_SHORTS, 0))
          .intoArray(highs, x);
    }
  }

  private void splitAcross(short[] row, int[] lows, int[] highs) {
    int end = count;
    for (int x = 0; x < end; x += LANES) {
      IntVector left = ShortVector.fromArray(SHORTS, row, 2 * x).reinterpretAsInts();
      IntVector right = ShortVector.fromArray(SHORTS, row, 2 * x + 2).reinterpretAsInts();
      IntVector first = left.lanewise(LSHL, Short.SIZE).lanewise(ASHR, Short.SIZE);
      IntVector second = left.lanewise(ASHR, Short.SIZE);
      IntVector third = right.lanewise(LSHL, Short.SIZE).lanewise(ASHR, Short.SIZE);
      IntVector fourth = right.lanewise(ASHR, Short.SIZE);
      IntVector lowSum =
          first.mul(TAP0).add(second.mul(TAP1)).add(third.mul(TAP2)).add(fourth.mul(TAP3));
      lowSum.add(HALF).lanewise(ASHR, SHIFT).intoArray(lows, x);
      IntVector highSum =
          first.mul(TAP3).sub(second.mul(TAP2)).add(third.mul(TAP1)).sub(fourth.mul(TAP0));
      highSum.add(HALF).lanewise(ASHR, SHIFT).intoArray(highs, x);
    }
  }
}
