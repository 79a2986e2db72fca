package sparkframes.internal.quality.adm;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;
import static sparkframes.internal.quality.adm.AdmScale.TAP0;
import static sparkframes.internal.quality.adm.AdmScale.TAP1;
import static sparkframes.internal.quality.adm.AdmScale.TAP2;
import static sparkframes.internal.quality.adm.AdmScale.TAP3;
import static sparkframes.internal.quality.adm.VectorBandRows.WHOLE;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;
import sparkframes.internal.quality.luma.RowFilters;

/**
 * A coarser scale's wavelet transform with the Vector API, exact in doubles. Reading two ints as a
 * long parts the even columns from the odd, so halving a row needs no shuffle.
 */
final class VectorWavelet {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final int LANES = DOUBLES.length();

  /**
   * An int becomes a double through its bits: XORed into the bits of this number, it gives this
   * number plus the int.
   */
  private static final double BIAS = 0x1p52 + 0x1p31;

  private static final long BIAS_BITS = Double.doubleToRawLongBits(BIAS);

  /** Makes halves round up, and is too small to move any other sum. */
  private static final double NUDGE = 0x1p-17;

  private final AdmScale scale;
  private final int count;

  /** The row after the vertical filter: its even columns, then its odd ones. */
  private final double[][] low;

  private final double[][] high;
  private final double[] smooth;

  VectorWavelet(AdmScale scale) {
    this.scale = scale;
    count = scale.x().count();
    low = new double[2][count + RowFilters.SLACK];
    high = new double[2][count + RowFilters.SLACK];
    smooth = new double[count + RowFilters.SLACK];
  }

  void transform(int[][] fourRows, int[] approximation, double[][] details) {
    for (int parity = 0; parity < 2; parity++) {
      splitDown(fourRows, parity * Integer.SIZE, low[parity], high[parity]);
    }
    splitAcross(low[0], low[1], smooth, details[1]);
    splitAcross(high[0], high[1], details[0], details[AdmScale.DIAGONAL]);
    for (int x = 0; x < count; x++) {
      approximation[x] = (int) Double.doubleToRawLongBits(smooth[x] + WHOLE);
    }
  }

  private void splitDown(int[][] rows, int shift, double[] lows, double[] highs) {
    double unit = Math.scalb(1.0, -scale.downShift());
    VectorLoop.run(
        () -> {
          for (int x = 0; x <= count; x += LANES) {
            DoubleVector first =
                IntVector.fromArray(INTS, rows[0], 2 * x)
                    .reinterpretAsLongs()
                    .lanewise(LSHR, shift)
                    .and(0xffff_ffffL)
                    .lanewise(XOR, BIAS_BITS)
                    .reinterpretAsDoubles()
                    .sub(BIAS);
            DoubleVector second =
                IntVector.fromArray(INTS, rows[1], 2 * x)
                    .reinterpretAsLongs()
                    .lanewise(LSHR, shift)
                    .and(0xffff_ffffL)
                    .lanewise(XOR, BIAS_BITS)
                    .reinterpretAsDoubles()
                    .sub(BIAS);
            DoubleVector third =
                IntVector.fromArray(INTS, rows[2], 2 * x)
                    .reinterpretAsLongs()
                    .lanewise(LSHR, shift)
                    .and(0xffff_ffffL)
                    .lanewise(XOR, BIAS_BITS)
                    .reinterpretAsDoubles()
                    .sub(BIAS);
            DoubleVector fourth =
                IntVector.fromArray(INTS, rows[3], 2 * x)
                    .reinterpretAsLongs()
                    .lanewise(LSHR, shift)
                    .and(0xffff_ffffL)
                    .lanewise(XOR, BIAS_BITS)
                    .reinterpretAsDoubles()
                    .sub(BIAS);
            first
                .mul(TAP0 * unit)
                .add(second.mul(TAP1 * unit))
                .add(third.mul(TAP2 * unit))
                .add(fourth.mul(TAP3 * unit))
                .add(NUDGE)
                .add(WHOLE)
                .sub(WHOLE)
                .intoArray(lows, x);
            first
                .mul(TAP3 * unit)
                .sub(second.mul(TAP2 * unit))
                .add(third.mul(TAP1 * unit))
                .sub(fourth.mul(TAP0 * unit))
                .add(NUDGE)
                .add(WHOLE)
                .sub(WHOLE)
                .intoArray(highs, x);
          }
        });
  }

  private void splitAcross(double[] even, double[] odd, double[] lows, double[] highs) {
    double unit = Math.scalb(1.0, -scale.acrossShift());
    for (int x = 0; x < count; x += LANES) {
      DoubleVector first = DoubleVector.fromArray(DOUBLES, even, x);
      DoubleVector second = DoubleVector.fromArray(DOUBLES, odd, x);
      DoubleVector third = DoubleVector.fromArray(DOUBLES, even, x + 1);
      DoubleVector fourth = DoubleVector.fromArray(DOUBLES, odd, x + 1);
      first
          .mul(TAP0 * unit)
          .add(second.mul(TAP1 * unit))
          .add(third.mul(TAP2 * unit))
          .add(fourth.mul(TAP3 * unit))
          .add(NUDGE)
          .add(WHOLE)
          .sub(WHOLE)
          .intoArray(lows, x);
      first
          .mul(TAP3 * unit)
          .sub(second.mul(TAP2 * unit))
          .add(third.mul(TAP1 * unit))
          .sub(fourth.mul(TAP0 * unit))
          .add(NUDGE)
          .add(WHOLE)
          .sub(WHOLE)
          .intoArray(highs, x);
    }
  }
}
