package sparkframes.internal.quality.adm;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.GE;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.XOR;
import static sparkframes.internal.quality.adm.AdmScale.BANDS;
import static sparkframes.internal.quality.adm.AdmScale.half;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;
import sparkframes.internal.quality.luma.RowFilters;

/**
 * {@link BandRows} for the coarser scales, with the Vector API, in lanes of 64 bits. Until they are
 * weighed, coefficients are whole numbers in doubles, in which every step here is exact. Loops run
 * into the rows' slack.
 */
final class VectorBandRows extends LongBandRows {
  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
  private static final int LANES = LONGS.length();

  /**
   * Adding this rounds a double to a whole number, and leaves that number in the sum's low bits.
   */
  static final double WHOLE = 0x1.8p52;

  private static final long WHOLE_BITS = Double.doubleToRawLongBits(WHOLE);
  private static final long LOW = 0xffff_ffffL;
  private static final long EXPONENT = 0x7ffL << 52;
  private static final int BITS_BEYOND_FLOAT = 29;
  private static final int BITS_BEYOND_FIFTEEN = 38;

  private final VectorWavelet wavelet;

  /** The latest row of detail coefficients, indexed by frame and band. */
  private final double[][][] details;

  /** The dot product of the two frames' straight details, and each one's with itself. */
  private final double[][] dots;

  /** 1 where the details point the same way, else 0. */
  private final double[] alignments;

  private final double[] ratios;
  private final long[] columns;

  VectorBandRows(AdmScale scale, double gainLimit) {
    super(scale, gainLimit);
    int length = count + RowFilters.SLACK;
    wavelet = new VectorWavelet(scale);
    details = new double[2][BANDS][length];
    dots = new double[3][length];
    alignments = new double[length];
    ratios = new double[length];
    columns = new long[length];
  }

  @Override
  public void transform(int frame, int[][] fourRows, int[] approximation) {
    wavelet.transform(fourRows, approximation, details[frame]);
  }

  @Override
  public long referenceCubes(int band) {
    double[] detail = details[0][band];
    long squareRounding = scale.referenceSquareRounding();
    int squareShift = scale.referenceSquareShift();
    int cubeShift = scale.referenceCubeShift();
    long[] cubes = columns;
    VectorLoop.run(
        () -> {
          for (int x = scoredStart; x < scoredEnd; x += LANES) {
            LongVector size =
                DoubleVector.fromArray(DOUBLES, detail, x)
                    .abs()
                    .add(WHOLE)
                    .reinterpretAsLongs()
                    .sub(WHOLE_BITS);
            size.mul(size)
                .add(squareRounding)
                .lanewise(LSHR, squareShift)
                .mul(size)
                .add(half(cubeShift))
                .lanewise(LSHR, cubeShift)
                .intoArray(cubes, x);
          }
        });
    return scoredSum(cubes);
  }

  @Override
  void fillParts() {
    double[][] reference = details[0];
    double[][] distorted = details[1];
    dotAsFloat(reference, distorted, dots[0]);
    dotAsFloat(reference, reference, dots[1]);
    dotAsFloat(distorted, distorted, dots[2]);
    findAlignments();
    for (int band = 0; band < BANDS; band++) {
      findRatios(reference[band], distorted[band]);
      restore(
          reference[band],
          distorted[band],
          parts[AdmScale.RESTORED][band],
          parts[AdmScale.ADDED][band]);
    }
  }

  private void dotAsFloat(double[][] first, double[][] second, double[] products) {
    VectorLoop.run(
        () -> {
          for (int x = 0; x < count; x += LANES) {
            LongVector bits =
                DoubleVector.fromArray(DOUBLES, first[0], x)
                    .mul(DoubleVector.fromArray(DOUBLES, second[0], x))
                    .add(
                        DoubleVector.fromArray(DOUBLES, first[1], x)
                            .mul(DoubleVector.fromArray(DOUBLES, second[1], x)))
                    .reinterpretAsLongs();
            LongVector lastKeptBit = bits.lanewise(LSHR, BITS_BEYOND_FLOAT).and(1);
            bits.add(lastKeptBit)
                .add(half(BITS_BEYOND_FLOAT) - 1)
                .and(-1L << BITS_BEYOND_FLOAT)
                .reinterpretAsDoubles()
                .intoArray(products, x);
          }
        });
  }

  private void findAlignments() {
    DoubleVector zero = DoubleVector.zero(DOUBLES);
    for (int x = 0; x < count; x += LANES) {
      DoubleVector dot = DoubleVector.fromArray(DOUBLES, dots[0], x);
      DoubleVector least =
          DoubleVector.fromArray(DOUBLES, dots[1], x)
              .mul(AdmScale.COSINE_SQUARED)
              .mul(DoubleVector.fromArray(DOUBLES, dots[2], x));
      zero.blend(1, dot.mul(dot.abs()).compare(GE, least)).intoArray(alignments, x);
    }
  }

  /**
   * Finds distorted / reference in units of 2^-15. Like libvmaf, it multiplies by the reciprocal of
   * the reference's fifteen leading bits.
   */
  private void findRatios(double[] references, double[] distorted) {
    VectorLoop.run(
        () -> {
          for (int x = 0; x < count; x += LANES) {
            DoubleVector reference = DoubleVector.fromArray(DOUBLES, references, x);
            LongVector size = reference.abs().reinterpretAsLongs();
            DoubleVector leading =
                size.add(half(BITS_BEYOND_FIFTEEN))
                    .and(-1L << BITS_BEYOND_FIFTEEN)
                    .reinterpretAsDoubles();
            // 2^14 times the value of the last of those bits, and the inverse of twice that.
            LongVector unit = size.and(EXPONENT).max(Double.doubleToRawLongBits(0x1p14));
            DoubleVector inverse =
                unit.neg().add(Double.doubleToRawLongBits(0x1p1022)).reinterpretAsDoubles();
            DoubleVector reciprocal =
                unit.reinterpretAsDoubles()
                    .mul(0x1p16)
                    .div(leading)
                    .sub(0.5 - 0x1p-17)
                    .add(WHOLE)
                    .sub(WHOLE);
            LongVector sign = reference.reinterpretAsLongs().and(Long.MIN_VALUE);
            DoubleVector along =
                DoubleVector.fromArray(DOUBLES, distorted, x)
                    .reinterpretAsLongs()
                    .lanewise(XOR, sign)
                    .reinterpretAsDoubles();
            DoubleVector ratio = reciprocal.mul(along).mul(inverse);
            // A reference of 0 has given an infinity or NaN. It restores nothing at any ratio.
            ratio = DoubleVector.zero(DOUBLES).blend(ratio, ratio.compare(GT, 0));
            ratio
                .blend(0x1p15, ratio.compare(GT, 0x1p15))
                .add(0x1p-33)
                .add(WHOLE)
                .sub(WHOLE)
                .intoArray(ratios, x);
          }
        });
  }

  private void restore(
      double[] references, double[] distorted, long[] restoredPart, long[] addedPart) {
    double limit = gainLimit;
    VectorLoop.run(
        () -> {
          for (int x = 0; x < count; x += LANES) {
            DoubleVector target = DoubleVector.fromArray(DOUBLES, distorted, x);
            DoubleVector scaled =
                DoubleVector.fromArray(DOUBLES, ratios, x)
                    .mul(DoubleVector.fromArray(DOUBLES, references, x));
            DoubleVector restored = scaled.mul(0x1p-15).add(0x1p-17).add(WHOLE).sub(WHOLE);
            // Where anything is restored, it has the distorted detail's sign.
            DoubleVector raised = restored.abs().mul(limit);
            raised = raised.blend(target.abs(), target.abs().compare(LT, raised));
            DoubleVector rounded = raised.add(WHOLE).sub(WHOLE);
            rounded = rounded.blend(rounded.sub(1), rounded.compare(GT, raised));
            DoubleVector enhanced = rounded.blend(rounded.neg(), target.compare(LT, 0));
            LongVector bits =
                restored
                    .blend(enhanced, DoubleVector.fromArray(DOUBLES, alignments, x).compare(GT, 0))
                    .add(WHOLE)
                    .reinterpretAsLongs();
            bits.sub(WHOLE_BITS).intoArray(restoredPart, x);
            target.add(WHOLE).reinterpretAsLongs().sub(bits).intoArray(addedPart, x);
          }
        });
  }

  @Override
  void weigh(int band, long[] part, long[] signal, long[] neighbours, long[] extra) {
    VectorLoop.run(() -> VectorWeighing.coarser(scale, band, part, signal, neighbours, extra));
  }

  @Override
  void fillThresholds(long[] above, long[] level, long[] below, long[] extra) {
    for (int x = scoredStart; x < scoredEnd + 2; x += LANES) {
      LongVector.fromArray(LONGS, above, x)
          .add(LongVector.fromArray(LONGS, level, x))
          .add(LongVector.fromArray(LONGS, below, x))
          .intoArray(columns, x);
    }
    for (int x = scoredStart; x < scoredEnd; x += LANES) {
      LongVector.fromArray(LONGS, columns, x)
          .add(LongVector.fromArray(LONGS, columns, x + 1))
          .add(LongVector.fromArray(LONGS, columns, x + 2))
          .add(LongVector.fromArray(LONGS, extra, x))
          .intoArray(thresholds, x);
    }
  }

  @Override
  long cubesAboveThresholds(int band, long[] signal) {
    int squareShift = scale.squareShift(band);
    int cubeShift = scale.cubeShift(band);
    long[] cubes = columns;
    VectorLoop.run(
        () -> {
          for (int x = scoredStart; x < scoredEnd; x += LANES) {
            LongVector visible =
                LongVector.fromArray(LONGS, signal, x)
                    .sub(LongVector.fromArray(LONGS, thresholds, x))
                    .reinterpretAsInts()
                    .max(0)
                    .reinterpretAsLongs()
                    .and(LOW);
            LongVector square =
                visible
                    .mul(visible)
                    .add(half(squareShift))
                    .lanewise(LSHL, Integer.SIZE - squareShift)
                    .lanewise(ASHR, Integer.SIZE);
            square.mul(visible).add(half(cubeShift)).lanewise(ASHR, cubeShift).intoArray(cubes, x);
          }
        });
    return scoredSum(cubes);
  }

  private long scoredSum(long[] values) {
    Arrays.fill(values, scoredEnd, scoredEnd + LANES, 0);
    LongVector sum = LongVector.zero(LONGS);
    for (int x = scoredStart; x < scoredEnd; x += LANES) {
      sum = sum.add(LongVector.fromArray(LONGS, values, x));
    }
    return sum.reduceLanes(ADD);
  }
}
