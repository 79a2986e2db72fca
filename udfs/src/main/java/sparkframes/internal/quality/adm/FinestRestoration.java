package sparkframes.internal.quality.adm;

import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.D2F;
import static jdk.incubator.vector.VectorOperators.F2D;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.MAX;
import static sparkframes.internal.quality.adm.AdmScale.BANDS;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;
import sparkframes.internal.quality.luma.RowFilters;

/**
 * Separates the finest scale's detail with the Vector API. libvmaf divides the distorted detail by
 * the reference, clamps the ratio, and multiplies by the reference again. For a small reference,
 * the roundings of those steps cancel, and what is left is a clamp.
 */
final class FinestRestoration {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> HALF_FLOATS =
      VectorSpecies.of(float.class, VectorShape.forBitSize(DOUBLES.length() * Float.SIZE));
  private static final int LANES = INTS.length();

  /** Below this size of a reference, the roundings move the result by less than a half. */
  private static final int LEAST_LARGE = 1 << 14;

  private final int count;
  private final double gainLimit;

  /** The dot product of the two frames' straight details, and each one's with itself. */
  private final float[][] dots;

  /** Negative where the details do not point the same way. */
  private final float[] alignments;

  FinestRestoration(int count, double gainLimit) {
    this.count = count;
    this.gainLimit = gainLimit;
    dots = new float[3][count + RowFilters.SLACK];
    alignments = new float[count + RowFilters.SLACK];
  }

  /** All the arguments are indexed by band. */
  void restore(int[][] reference, int[][] distorted, int[][] restored, int[][] added) {
    VectorLoop.run(() -> findDots(reference[0], reference[1], distorted[0], distorted[1]));
    VectorLoop.run(() -> findAlignments(dots[0], dots[1], dots[2]));
    for (int index = 0; index < BANDS; index++) {
      int band = index;
      VectorLoop.run(
          () -> restoreBand(reference[band], distorted[band], restored[band], added[band]));
    }
  }

  private void findDots(int[] firstXs, int[] firstYs, int[] secondXs, int[] secondYs) {
    float[] both = dots[0];
    float[] firsts = dots[1];
    float[] seconds = dots[2];
    int end = count;
    for (int x = 0; x < end; x += LANES) {
      IntVector firstX = IntVector.fromArray(INTS, firstXs, x);
      IntVector firstY = IntVector.fromArray(INTS, firstYs, x);
      IntVector secondX = IntVector.fromArray(INTS, secondXs, x);
      IntVector secondY = IntVector.fromArray(INTS, secondYs, x);
      ((FloatVector) firstX.mul(secondX).add(firstY.mul(secondY)).convertShape(I2F, FLOATS, 0))
          .intoArray(both, x);
      ((FloatVector) firstX.mul(firstX).add(firstY.mul(firstY)).convertShape(I2F, FLOATS, 0))
          .intoArray(firsts, x);
      ((FloatVector) secondX.mul(secondX).add(secondY.mul(secondY)).convertShape(I2F, FLOATS, 0))
          .intoArray(seconds, x);
    }
  }

  private void findAlignments(float[] both, float[] firsts, float[] seconds) {
    float[] margins = alignments;
    int end = count;
    for (int x = 0; x < end; x += DOUBLES.length()) {
      DoubleVector dot =
          (DoubleVector) FloatVector.fromArray(HALF_FLOATS, both, x).convertShape(F2D, DOUBLES, 0);
      DoubleVector first =
          (DoubleVector)
              FloatVector.fromArray(HALF_FLOATS, firsts, x).convertShape(F2D, DOUBLES, 0);
      DoubleVector second =
          (DoubleVector)
              FloatVector.fromArray(HALF_FLOATS, seconds, x).convertShape(F2D, DOUBLES, 0);
      DoubleVector margin = dot.mul(dot.abs()).sub(first.mul(AdmScale.COSINE_SQUARED).mul(second));
      ((FloatVector) margin.convertShape(D2F, HALF_FLOATS, 0)).intoArray(margins, x);
    }
  }

  private void restoreBand(int[] references, int[] distorted, int[] restored, int[] added) {
    int gain = (int) gainLimit;
    float[] margins = alignments;
    int end = count;
    IntVector sizes = IntVector.zero(INTS);
    for (int x = 0; x < end; x += LANES) {
      IntVector reference = IntVector.fromArray(INTS, references, x);
      IntVector isTurned =
          FloatVector.fromArray(FLOATS, margins, x).reinterpretAsInts().lanewise(ASHR, 31);
      IntVector bound = reference.mul(isTurned.and(1 - gain).add(gain));
      IntVector target = IntVector.fromArray(INTS, distorted, x);
      IntVector clamped = target.min(bound.max(0)).max(bound.min(0));
      clamped.intoArray(restored, x);
      target.sub(clamped).intoArray(added, x);
      sizes = sizes.max(reference.abs());
    }
    if (gain < gainLimit || sizes.reduceLanes(MAX) >= LEAST_LARGE) {
      correct(references, distorted, restored, added);
    }
  }

  /** Takes libvmaf's steps where the reference is large, or the gain's limit is not whole. */
  private void correct(int[] references, int[] distorted, int[] restored, int[] added) {
    boolean isGainWhole = gainLimit == Math.rint(gainLimit);
    for (int x = 0; x < count; x++) {
      if (Math.abs(references[x]) >= LEAST_LARGE || (!isGainWhole && alignments[x] >= 0)) {
        restored[x] =
            PlainBandRows.restored(references[x], distorted[x], alignments[x] >= 0, gainLimit);
        added[x] = distorted[x] - restored[x];
      }
    }
  }
}
