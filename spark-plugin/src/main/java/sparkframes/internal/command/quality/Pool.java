package sparkframes.internal.command.quality;

import java.util.Arrays;
import java.util.Locale;

/** The ways to make one score of a video's frames. */
public enum Pool {
  MEAN,
  /** libvmaf's, which adds one to each score first. */
  HARMONIC_MEAN,
  MIN,
  /** The first percentile, interpolated as Spark's {@code percentile} does. */
  P1;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** There must be at least one score. */
  public double of(double[] scores) {
    return switch (this) {
      case MEAN -> Arrays.stream(scores).average().orElseThrow();
      case HARMONIC_MEAN ->
          1 / Arrays.stream(scores).map(score -> 1 / (score + 1)).average().orElseThrow() - 1;
      case MIN -> Arrays.stream(scores).min().orElseThrow();
      case P1 -> {
        double[] sorted = Arrays.stream(scores).sorted().toArray();
        double position = 0.01 * (sorted.length - 1);
        double below = sorted[(int) position];
        yield below + (sorted[(int) Math.ceil(position)] - below) * (position % 1);
      }
    };
  }
}
