package sparkframes.internal.quality.ssim;

import static sparkframes.internal.quality.ssim.Pyramid.WINDOW;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import sparkframes.internal.function.Rows;
import sparkframes.internal.quality.FramePair;

/** SSIM on the CPU, a row of windows at a time. */
final class HostSsim {
  private static final float LUMINANCE_FLOOR = (0.01f * 255) * (0.01f * 255);
  private static final float CONTRAST_FLOOR = (0.03f * 255) * (0.03f * 255);
  private static final float STRUCTURE_FLOOR = CONTRAST_FLOOR / 2;

  private HostSsim() {}

  /** For each pair, the similarity at each level. */
  static List<List<Similarity>> compare(List<FramePair> pairs, Pyramid pyramid) {
    List<List<Similarity>> results = new ArrayList<>();
    for (List<FramePair> ladder : Rows.runs(pairs, pair -> pair.reference().key())) {
      List<float[][]> reference = HostPyramid.build(ladder.get(0).reference(), pyramid);
      List<Moments> moments = reference.stream().map(Moments::of).toList();
      for (FramePair pair : ladder) {
        List<float[][]> distorted = HostPyramid.build(pair.distorted(), pyramid);
        List<Similarity> levels = new ArrayList<>();
        for (int level = 0; level < reference.size(); level++) {
          long[] sums = sumTerms(reference.get(level), moments.get(level), distorted.get(level));
          levels.add(Similarity.of(sums, pyramid.levels().get(level)));
        }
        results.add(levels);
      }
    }
    return results;
  }

  private static long[] sumTerms(float[][] reference, Moments moments, float[][] distorted) {
    int width = reference[0].length;
    WindowMeans means = new WindowMeans(width);
    WindowMeans squares = new WindowMeans(width);
    WindowMeans products = new WindowMeans(width);
    long[] sums = new long[Similarity.TERMS];
    for (int y = 0; y < reference.length; y++) {
      means.push(distorted[y]);
      squares.pushProduct(distorted[y], distorted[y]);
      products.pushProduct(reference[y], distorted[y]);
      int top = y - WINDOW + 1;
      if (top >= 0) {
        addRow(
            moments.means().get(top),
            moments.squares().get(top),
            means.row(),
            squares.row(),
            products.row(),
            sums);
      }
    }
    return sums;
  }

  private static void addRow(
      float[] referenceMeans,
      float[] referenceSquares,
      float[] distortedMeans,
      float[] distortedSquares,
      float[] products,
      long[] sums) {
    for (int x = 0; x < products.length; x++) {
      float first = referenceMeans[x];
      float second = distortedMeans[x];
      float firstVariance = atLeastZero(referenceSquares[x] - first * first);
      float secondVariance = atLeastZero(distortedSquares[x] - second * second);
      float covariance = products[x] - first * second;
      float deviations = (float) Math.sqrt(firstVariance * secondVariance);
      if (deviations == 0 && covariance < 0) {
        // Only rounding can make a flat window covary.
        covariance = 0;
      }
      double luminance =
          (2.0 * first * second + LUMINANCE_FLOOR)
              / (first * first + second * second + LUMINANCE_FLOOR);
      double contrast =
          (2.0 * deviations + CONTRAST_FLOOR) / (firstVariance + secondVariance + CONTRAST_FLOOR);
      double structure = (covariance + STRUCTURE_FLOOR) / (deviations + STRUCTURE_FLOOR);
      sums[0] += (long) (luminance * Similarity.FIXED_ONE);
      sums[1] += (long) (contrast * Similarity.FIXED_ONE);
      sums[2] += (long) (structure * Similarity.FIXED_ONE);
      sums[3] += (long) (luminance * contrast * structure * Similarity.FIXED_ONE);
    }
  }

  /** Exact, and quicker than {@code Math.max}, which also orders NaN and signed zeros. */
  private static float atLeastZero(float value) {
    return (value + Math.abs(value)) * 0.5f;
  }

  /** The reference's own part: the mean and the mean square of each window. */
  private record Moments(List<float[]> means, List<float[]> squares) {
    static Moments of(float[][] rows) {
      Moments moments = new Moments(new ArrayList<>(), new ArrayList<>());
      WindowMeans means = new WindowMeans(rows[0].length);
      WindowMeans squares = new WindowMeans(rows[0].length);
      for (int y = 0; y < rows.length; y++) {
        means.push(rows[y]);
        squares.pushProduct(rows[y], rows[y]);
        if (y >= WINDOW - 1) {
          moments.means.add(means.row().clone());
          moments.squares.add(squares.row().clone());
        }
      }
      return moments;
    }
  }

  /** Gaussian means of the windows that lie in the last rows pushed. */
  private static final class WindowMeans {
    private static final int[] ACROSS = IntStream.range(0, WINDOW).toArray();
    private static final int[] DOWN = new int[WINDOW];

    private final float[][] filtered;
    private final float[][] source = new float[WINDOW][];
    private final float[] product;
    private final float[] means;

    WindowMeans(int width) {
      product = new float[width];
      means = new float[width - WINDOW + 1];
      filtered = new float[WINDOW][means.length];
    }

    void push(float[] row) {
      float[] oldest = filtered[0];
      System.arraycopy(filtered, 1, filtered, 0, WINDOW - 1);
      filtered[WINDOW - 1] = oldest;
      Arrays.fill(source, row);
      RowFilter.FASTEST.apply(source, ACROSS, Pyramid.WINDOW_TAPS, oldest);
    }

    void pushProduct(float[] first, float[] second) {
      float[] row = product;
      for (int x = 0; x < row.length; x++) {
        row[x] = first[x] * second[x];
      }
      push(row);
    }

    /** Valid until the next call. */
    float[] row() {
      RowFilter.FASTEST.apply(filtered, DOWN, Pyramid.WINDOW_TAPS, means);
      return means;
    }
  }
}
