package sparkframes.internal.ops.statistics;

/** Sums and sums of squares of 16-bit values, kept for each column so that adding vectorizes. */
final class ColumnSums {
  private final int[] sums;

  // A square is kept as two halves, so that 32 bits hold the total of the tallest frame.
  private final int[] lowSquares;
  private final int[] highSquares;
  private int rows;

  ColumnSums(int length) {
    sums = new int[length];
    lowSquares = new int[length];
    highSquares = new int[length];
  }

  void add(int[] row) {
    for (int i = 0; i < sums.length; i++) {
      int square = row[i] * row[i];
      sums[i] += row[i];
      lowSquares[i] += square & 0xffff;
      highSquares[i] += square >>> 16;
    }
    rows++;
  }

  /** Of every {@code step}th column from {@code first}. */
  Moments moments(int first, int step) {
    long sum = 0;
    long squares = 0;
    for (int i = first; i < sums.length; i += step) {
      sum += sums[i];
      squares += ((long) highSquares[i] << 16) + lowSquares[i];
    }
    return Moments.ofIntegers((long) rows * sums.length / step, sum, squares);
  }
}
