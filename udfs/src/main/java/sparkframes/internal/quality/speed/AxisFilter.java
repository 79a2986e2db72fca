package sparkframes.internal.quality.speed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import sparkframes.internal.quality.speed.Interpolation.Tap;

/**
 * Resizing, blurring and keeping every 16th sample along one axis, folded into one filter, so that
 * only the samples that are kept are computed. Output i weighs {@code span} sources from {@code
 * starts[i]} on, by the weights from {@code i * span} on.
 */
record AxisFilter(int span, int[] starts, float[] weights) {
  static final int STRIDE = 16;

  static AxisFilter of(int size, int resized, Interpolation interpolation, double[] blur) {
    List<TreeMap<Integer, Double>> outputs = new ArrayList<>();
    int span = 0;
    for (int output = 0; output < resized / STRIDE; output++) {
      TreeMap<Integer, Double> sources = new TreeMap<>();
      for (int index = 0; index < blur.length; index++) {
        int position = Interpolation.reflect(output * STRIDE + index - blur.length / 2, resized);
        for (Tap tap : interpolation.taps(position, size, resized)) {
          sources.merge(tap.source(), blur[index] * tap.weight(), Double::sum);
        }
      }
      outputs.add(sources);
      span = Math.max(span, sources.lastKey() - sources.firstKey() + 1);
    }
    int[] starts = new int[outputs.size()];
    float[] weights = new float[outputs.size() * span];
    for (int output = 0; output < starts.length; output++) {
      starts[output] = Math.min(outputs.get(output).firstKey(), size - span);
      int origin = output * span - starts[output];
      outputs.get(output).forEach((at, weight) -> weights[origin + at] = weight.floatValue());
    }
    return new AxisFilter(span, starts, weights);
  }

  /** A normalized Gaussian of at least {@code width} taps, and an odd number from 3 up. */
  static double[] gaussian(float width, double sigmaPerTap) {
    double[] taps = new double[Math.max(3, (int) Math.ceil(width) | 1)];
    double sigma = sigmaPerTap * taps.length;
    Arrays.setAll(taps, tap -> StrictMath.exp(-0.5 * square((tap - taps.length / 2) / sigma)));
    double total = Arrays.stream(taps).sum();
    return Arrays.stream(taps).map(tap -> tap / total).toArray();
  }

  int outputs() {
    return starts.length;
  }

  private static double square(double value) {
    return value * value;
  }
}
