package sparkframes.internal.ops.convolve;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import sparkframes.internal.ops.samples.Picture;

/** The formulas, in double precision and with none of the production code. */
final class ReferenceFilters {
  private ReferenceFilters() {}

  static Picture convolve(Picture picture, double[][] kernel, String border) {
    return Picture.of(picture.format(), sums(picture, kernel, border));
  }

  static Picture.Samples sums(Picture picture, double[][] kernel, String border) {
    return (channel, x, y) -> {
      double sum = 0;
      for (int j = 0; j < kernel.length; j++) {
        int row = fold(y + j - kernel.length / 2, picture.height(channel), border);
        for (int i = 0; i < kernel[j].length; i++) {
          int column = fold(x + i - kernel[j].length / 2, picture.width(channel), border);
          sum += row < 0 || column < 0 ? 0 : kernel[j][i] * picture.at(channel, column, row);
        }
      }
      return sum;
    };
  }

  static double[][] gaussian(double sigma, int side) {
    double[] bell =
        IntStream.range(0, side)
            .mapToDouble(i -> Math.exp(-Math.pow((i - side / 2) / sigma, 2) / 2))
            .toArray();
    return normalized(product(bell, bell), 1);
  }

  /** Mostly positive weights that add up to about 1, so that few results saturate. */
  static double[][] randomKernel(Random random, int width, int height, boolean separable) {
    double[][] kernel =
        product(
            random.doubles(height, -0.3, 1).toArray(), random.doubles(width, -0.3, 1).toArray());
    if (!separable) {
      Arrays.setAll(kernel, y -> random.doubles(width, -0.3, 1).toArray());
    }
    return normalized(kernel, 1 + random.nextDouble());
  }

  private static double[][] product(double[] column, double[] row) {
    return Arrays.stream(column)
        .mapToObj(above -> Arrays.stream(row).map(beside -> above * beside).toArray())
        .toArray(double[][]::new);
  }

  private static double[][] normalized(double[][] kernel, double magnitude) {
    double scale =
        magnitude / Arrays.stream(kernel).flatMapToDouble(Arrays::stream).map(Math::abs).sum();
    return Arrays.stream(kernel)
        .map(row -> Arrays.stream(row).map(weight -> weight * scale).toArray())
        .toArray(double[][]::new);
  }

  private static int fold(int position, int size, String border) {
    while (position < 0 || position >= size) {
      if (border.equals("constant")) {
        return -1;
      }
      if (border.equals("replicate") || size == 1) {
        return position < 0 ? 0 : size - 1;
      }
      position = position < 0 ? -position : 2 * (size - 1) - position;
    }
    return position;
  }
}
