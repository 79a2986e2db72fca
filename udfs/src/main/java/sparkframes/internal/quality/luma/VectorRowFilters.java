package sparkframes.internal.quality.luma;

import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** Row filters with the Vector API. Loops run past a row's end into its slack. */
final class VectorRowFilters extends RowFilters {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int LANES = INTS.length();
  private static final VectorSpecies<Byte> BYTES =
      VectorSpecies.of(byte.class, VectorShape.forBitSize(LANES * Byte.SIZE));
  private static final VectorSpecies<Short> SHORTS =
      VectorSpecies.of(short.class, VectorShape.forBitSize(LANES * Short.SIZE));

  @Override
  void widen(byte[] samples, int[] row, int count) {
    for (int x = 0; x < count; x += LANES) {
      ((IntVector)
              ByteVector.fromArray(BYTES, samples, x).convertShape(VectorOperators.B2I, INTS, 0))
          .and(0xff)
          .lanewise(LSHL, 8)
          .intoArray(row, x);
    }
  }

  @Override
  void widen(short[] samples, int shift, int[] row, int count) {
    for (int x = 0; x < count; x += LANES) {
      ((IntVector)
              ShortVector.fromArray(SHORTS, samples, x).convertShape(VectorOperators.S2I, INTS, 0))
          .lanewise(LSHL, shift)
          .and(0xffff)
          .intoArray(row, x);
    }
  }

  @Override
  public void sumDown(int[][] rows, int[] taps, int[] out, int width) {
    FiltersDown.sum(rows, taps, out, width);
  }

  @Override
  public void wideDown(int[][] rows, int[] taps, int[] out, int width) {
    FiltersDown.wide(rows, taps, out, width);
  }

  @Override
  void sumAcrossPadded(int[] row, int[] taps, int[] out, int width) {
    FiltersAcross.sum(row, taps, out, width);
  }

  @Override
  void wideAcrossPadded(int[] row, int[] taps, int[] out, int width) {
    FiltersAcross.wide(row, taps, out, width);
  }
}
