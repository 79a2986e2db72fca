package sparkframes.internal.quality.adm;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static sparkframes.internal.quality.adm.AdmScale.half;

import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;
import sparkframes.internal.quality.luma.RowFilters;

/**
 * Sums the finest scale's cubes over the scored part of a row, with the Vector API. Products are
 * made of 16-bit halves, since AVX2 has no fast multiplication of longs.
 */
final class FinestCubes {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int LANES = INTS.length();

  private final AdmScale scale;
  private final int start;
  private final int count;

  /** Two factors of each cube, from the first scored column on. */
  private final int[] sizes;

  private final int[] squares;
  private long sum;

  FinestCubes(AdmScale scale) {
    this.scale = scale;
    start = scale.x().margin() - scale.x().start();
    count = scale.x().scoredCount();
    sizes = RowFilters.newRow(count);
    squares = RowFilters.newRow(count);
  }

  long ofReference(int[] detail) {
    VectorLoop.run(() -> squareSizes(detail, start, count, sizes, squares));
    return sumProducts(0);
  }

  long aboveThresholds(int band, int[] signal, int[] thresholds) {
    VectorLoop.run(() -> squareExcesses(band, signal, thresholds));
    return sumProducts(scale.cubeShift(band));
  }

  private static void squareSizes(int[] detail, int start, int count, int[] sizes, int[] squares) {
    for (int x = 0; x < count; x += LANES) {
      IntVector size = IntVector.fromArray(INTS, detail, start + x).abs();
      size.intoArray(sizes, x);
      size.mul(size).intoArray(squares, x);
    }
  }

  /** A square is rounded to its bits from the 29th or 30th on, and wraps as libvmaf's does. */
  private void squareExcesses(int band, int[] signal, int[] thresholds) {
    int thresholdShift = scale.thresholdShift(band);
    int squareShift = scale.squareShift(band);
    int rounding = (int) half(squareShift);
    int[] excesses = sizes;
    int[] results = squares;
    int first = start;
    int end = count;
    for (int x = 0; x < end; x += LANES) {
      IntVector excess =
          IntVector.fromArray(INTS, signal, first + x)
              .sub(IntVector.fromArray(INTS, thresholds, first + x).lanewise(LSHL, thresholdShift))
              .max(0);
      excess.intoArray(excesses, x);
      // The square is high * high * 2^30 + high * low * 2^16 + low * low.
      IntVector low = excess.and(0x7fff);
      IntVector high = excess.lanewise(LSHR, 15);
      low.mul(low)
          .add(rounding)
          .lanewise(LSHR, 16)
          .add(high.mul(low))
          .lanewise(LSHR, squareShift - 16)
          .add(high.mul(high).lanewise(LSHL, 30 - squareShift))
          .intoArray(results, x);
    }
  }

  /** The sum of each square times its size, rounded by a shift of less than 16 bits. */
  private long sumProducts(int shift) {
    Arrays.fill(sizes, count, count + LANES, 0);
    VectorLoop.run(() -> sum = sumProducts(squares, sizes, count, shift));
    return sum;
  }

  /** Sums each of the products' four 16-bit digits apart, so that no row overflows a lane. */
  private static long sumProducts(int[] squares, int[] sizes, int count, int shift) {
    int rounding = (int) half(shift);
    int keptBits = 0xffff & (-1 << shift);
    IntVector digits0 = IntVector.zero(INTS);
    IntVector digits1 = digits0;
    IntVector digits2 = digits0;
    IntVector digits3 = digits0;
    for (int x = 0; x < count; x += LANES) {
      IntVector square = IntVector.fromArray(INTS, squares, x);
      IntVector size = IntVector.fromArray(INTS, sizes, x);
      IntVector squareLow = square.and(0xffff);
      IntVector squareHigh = square.lanewise(ASHR, 16);
      IntVector sizeLow = size.and(0xffff);
      IntVector sizeHigh = size.lanewise(LSHR, 16);
      IntVector bottom = squareLow.mul(sizeLow).add(rounding);
      IntVector lower = squareLow.mul(sizeHigh).add(bottom.lanewise(LSHR, 16));
      IntVector middle = squareHigh.mul(sizeLow).add(lower.and(0xffff));
      IntVector top =
          squareHigh.mul(sizeHigh).add(lower.lanewise(LSHR, 16)).add(middle.lanewise(ASHR, 16));
      digits0 = digits0.add(bottom.and(keptBits));
      digits1 = digits1.add(middle.and(0xffff));
      digits2 = digits2.add(top.and(0xffff));
      digits3 = digits3.add(top.lanewise(ASHR, 16));
    }
    return (digits0.reduceLanes(ADD) >> shift)
        + ((long) digits1.reduceLanes(ADD) << (16 - shift))
        + ((long) digits2.reduceLanes(ADD) << (32 - shift))
        + ((long) digits3.reduceLanes(ADD) << (48 - shift));
  }
}
