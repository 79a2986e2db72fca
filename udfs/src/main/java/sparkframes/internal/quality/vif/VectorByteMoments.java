package sparkframes.internal.quality.vif;

import static jdk.incubator.vector.VectorOperators.LSHR;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Filters all five moments of 8-bit frames down the columns in one pass. Multiplying again for each
 * row costs less than fetching stored products, which do not fit the nearest cache.
 */
final class VectorByteMoments {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;

  private VectorByteMoments() {}

  static void filterDown(
      int[][] references, int[][] distorted, int[] taps, Information.Moments out, int width) {
    int radius = taps.length - 1;
    for (int x = 0; x < width; x += INTS.length()) {
      IntVector firsts = IntVector.broadcast(INTS, 128);
      IntVector seconds = firsts;
      IntVector firstSquares = IntVector.zero(INTS);
      IntVector secondSquares = firstSquares;
      IntVector products = firstSquares;
      for (int row = 0; row <= 2 * radius; row++) {
        IntVector tap = IntVector.broadcast(INTS, taps[Math.abs(row - radius)]);
        IntVector first = IntVector.fromArray(INTS, references[row], x).lanewise(LSHR, 8);
        IntVector second = IntVector.fromArray(INTS, distorted[row], x).lanewise(LSHR, 8);
        IntVector weightedFirst = first.mul(tap);
        IntVector weightedSecond = second.mul(tap);
        firsts = firsts.add(weightedFirst);
        seconds = seconds.add(weightedSecond);
        firstSquares = firstSquares.add(weightedFirst.mul(first));
        secondSquares = secondSquares.add(weightedSecond.mul(second));
        products = products.add(weightedFirst.mul(second));
      }
      firsts.lanewise(LSHR, 8).intoArray(out.reference(), x);
      seconds.lanewise(LSHR, 8).intoArray(out.distorted(), x);
      firstSquares.intoArray(out.referenceSquared(), x);
      secondSquares.intoArray(out.distortedSquared(), x);
      products.intoArray(out.product(), x);
    }
  }
}
