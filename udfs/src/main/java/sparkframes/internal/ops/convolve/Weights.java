package sparkframes.internal.ops.convolve;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A kernel, as a matrix or as the product of a column and a row. For integer frames the values are
 * whole numbers and the sum is divided by 2 to the power of {@link #shift()}.
 */
final class Weights {
  /** The type in which products are added. */
  enum Sum {
    I32,
    I64,
    F64
  }

  private static final double[] NONE = {};

  /** Leaves room for a separable kernel that was written down in single precision. */
  private static final double SEPARABLE_TOLERANCE = 1e-6;

  private final int width;
  private final int height;
  private final double[] matrix;
  private final double[] column;
  private final double[] row;
  private final Sum sum;
  private final int shift;
  private final double largest;

  private Weights(
      int width, int height, double[] matrix, double[] column, double[] row, Sum sum, int shift) {
    this.width = width;
    this.height = height;
    this.matrix = matrix;
    this.column = column;
    this.row = row;
    this.sum = sum;
    this.shift = shift;
    this.largest = isSeparable() ? largest(column) * largest(row) : largest(matrix);
  }

  static Weights matrix(double[] values, int width, Sum sum, int shift) {
    return new Weights(width, values.length / width, values, NONE, NONE, sum, shift);
  }

  static Weights product(double[] column, double[] row, Sum sum, int shift) {
    return new Weights(row.length, column.length, NONE, column, row, sum, shift);
  }

  /** Real weights, factored where they are separable; the column's magnitudes then add up to 1. */
  static Weights of(double[][] rows) {
    int width = rows[0].length;
    double[] values = Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray();
    Weights whole = matrix(values, width, Sum.F64, 0);
    if (width == 1 || rows.length == 1 || whole.largest == 0) {
      return whole;
    }
    int pivot = 0;
    while (Math.abs(values[pivot]) < whole.largest) {
      pivot++;
    }
    double[] through = whole.columnAt(pivot % width);
    double norm = magnitude(through);
    double scale = norm / values[pivot];
    Weights factored =
        product(
            Arrays.stream(through).map(value -> value / norm).toArray(),
            Arrays.stream(rows[pivot / width]).map(value -> value * scale).toArray(),
            Sum.F64,
            0);
    double allowed = SEPARABLE_TOLERANCE * Math.min(1, whole.magnitude());
    return factored.worstError(whole) <= allowed ? factored : whole;
  }

  int width() {
    return width;
  }

  int height() {
    return height;
  }

  Sum sum() {
    return sum;
  }

  int shift() {
    return shift;
  }

  /** What a sum starts from, so that the shift rounds to nearest. */
  long half() {
    return shift == 0 ? 0 : 1L << (shift - 1);
  }

  boolean isSeparable() {
    return column.length > 0;
  }

  double[] column() {
    return column;
  }

  double[] row() {
    return row;
  }

  double at(int y, int x) {
    return isSeparable() ? column[y] * row[x] : matrix[y * width + x];
  }

  double[] columnAt(int x) {
    return IntStream.range(0, height).mapToDouble(y -> at(y, x)).toArray();
  }

  /** All weights, row after row. */
  double[] values() {
    return IntStream.range(0, width * height).mapToDouble(i -> at(i / width, i % width)).toArray();
  }

  /** The largest absolute weight. */
  double largest() {
    return largest;
  }

  /** The sum of the absolute weights. */
  double magnitude() {
    return isSeparable() ? magnitude(column) * magnitude(row) : magnitude(matrix);
  }

  /** The most by which a result can differ from that of real weights, on samples from 0 to 1. */
  double worstError(Weights real) {
    double unit = Math.scalb(1.0, -shift);
    double above = 0;
    double below = 0;
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        double error = at(y, x) * unit - real.at(y, x);
        above += Math.max(error, 0);
        below += Math.max(-error, 0);
      }
    }
    return Math.max(above, below);
  }

  static double largest(double[] values) {
    double largest = 0;
    for (double value : values) {
      largest = Math.max(largest, Math.abs(value));
    }
    return largest;
  }

  private static double magnitude(double[] values) {
    return Arrays.stream(values).map(Math::abs).sum();
  }
}
