package sparkframes.internal.quality.vif;

import static jdk.incubator.vector.VectorOperators.LSHR;

import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;
import sparkframes.internal.ops.convolve.Border;
import sparkframes.internal.quality.luma.RowFilters;

/**
 * Filters all five moments of 8-bit frames down the columns in one pass. Multiplying again for each
 * row costs less than fetching stored products, which do not fit the nearest cache.
 */
final class VectorByteMoments {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int LANES = INTS.length();
  private static final int RADIUS = 8;
  private static final int ROWS = 2 * RADIUS + 1;

  private final int width;
  private final int height;
  private final int[] taps;

  /**
   * The latest rows of both frames. All that one vector of columns needs lies together: for each
   * row a vector of the reference, and one of the distorted frame. Row y has slot y mod 17.
   */
  private final int[] samples;

  /** Each slot's weight for the current row, in every lane. */
  private final int[] weights = new int[ROWS * LANES];

  VectorByteMoments(int width, int height, int[] taps) {
    this.width = width;
    this.height = height;
    this.taps = taps;
    samples = new int[2 * ROWS * INTS.loopBound(width + LANES - 1)];
  }

  /** Takes row {@code y} of both frames, with samples that are shifted up to 16 bits. */
  void accept(int y, int[] reference, int[] distorted) {
    int slot = y % ROWS;
    VectorLoop.run(
        () -> {
          for (int x = 0; x < width; x += LANES) {
            int at = 2 * (ROWS * x + slot * LANES);
            IntVector.fromArray(INTS, reference, x).lanewise(LSHR, 8).intoArray(samples, at);
            IntVector.fromArray(INTS, distorted, x)
                .lanewise(LSHR, 8)
                .intoArray(samples, at + LANES);
          }
        });
  }

  /** Places the moments as {@link RowFilters#sumDown} does. */
  void filterDown(int y, Information.Moments out) {
    Arrays.fill(weights, 0);
    for (int offset = -RADIUS; offset <= RADIUS; offset++) {
      int start = Border.REFLECT101.inside(y + offset, height) % ROWS * LANES;
      Arrays.fill(weights, start, start + LANES, weights[start] + taps[Math.abs(offset)]);
    }
    VectorLoop.run(() -> weigh(out));
  }

  private void weigh(Information.Moments out) {
    for (int x = 0; x < width; x += LANES) {
      IntVector firsts = IntVector.broadcast(INTS, 128);
      IntVector seconds = firsts;
      IntVector firstSquares = IntVector.zero(INTS);
      IntVector secondSquares = firstSquares;
      IntVector products = firstSquares;
      int start = 2 * ROWS * x;
      for (int slot = 0; slot < ROWS * LANES; slot += LANES) {
        IntVector tap = IntVector.fromArray(INTS, weights, slot);
        IntVector first = IntVector.fromArray(INTS, samples, start + 2 * slot);
        IntVector second = IntVector.fromArray(INTS, samples, start + LANES + 2 * slot);
        IntVector weightedFirst = first.mul(tap);
        IntVector weightedSecond = second.mul(tap);
        firsts = firsts.add(weightedFirst);
        seconds = seconds.add(weightedSecond);
        firstSquares = firstSquares.add(weightedFirst.mul(first));
        secondSquares = secondSquares.add(weightedSecond.mul(second));
        products = products.add(weightedFirst.mul(second));
      }
      firsts.lanewise(LSHR, 8).intoArray(out.reference(), RADIUS + x);
      seconds.lanewise(LSHR, 8).intoArray(out.distorted(), RADIUS + x);
      firstSquares.intoArray(out.referenceSquared(), RADIUS + x);
      secondSquares.intoArray(out.distortedSquared(), RADIUS + x);
      products.intoArray(out.product(), RADIUS + x);
    }
  }
}
