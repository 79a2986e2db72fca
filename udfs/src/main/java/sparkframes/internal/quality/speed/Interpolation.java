package sparkframes.internal.quality.speed;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** libvmaf's ways to resize a plane before SpEED, along one axis. None of them antialiases. */
public enum Interpolation {
  NEAREST,
  BILINEAR,
  BICUBIC,
  LANCZOS4;

  record Tap(int source, double weight) {}

  /** What makes up one sample when an axis goes from one size to another. */
  List<Tap> taps(int position, int from, int to) {
    if (from == to) {
      return List.of(new Tap(position, 1));
    }
    float stride = (float) from / to;
    float centre = (float) ((position + 0.5) * stride - 0.5);
    return switch (this) {
      case NEAREST -> List.of(new Tap(Math.min(from - 1, (int) (position * stride)), 1));
      case BILINEAR -> {
        // libvmaf measures from the reflected sample, so it extrapolates before the first one.
        int before = reflect((int) Math.floor(centre), from);
        double share = centre - before;
        yield List.of(
            new Tap(before, 1 - share), new Tap(reflect((int) Math.ceil(centre), from), share));
      }
      case BICUBIC -> around(centre, 2, from, Interpolation::cubic);
      case LANCZOS4 -> around(centre, 4, from, distance -> sinc(distance) * sinc(distance / 4));
    };
  }

  /** Reflects a position about the border's sample. */
  static int reflect(int position, int size) {
    return position >= size ? 2 * size - 2 - position : Math.abs(position);
  }

  private static List<Tap> around(float centre, int reach, int size, DoubleUnaryOperator shape) {
    int first = (int) Math.floor(centre) - reach + 1;
    double[] weights =
        IntStream.range(first, first + 2 * reach)
            .mapToDouble(source -> shape.applyAsDouble(Math.abs(source - (double) centre)))
            .toArray();
    double total = IntStream.range(0, weights.length).mapToDouble(tap -> weights[tap]).sum();
    return IntStream.range(0, weights.length)
        .mapToObj(tap -> new Tap(reflect(first + tap, size), weights[tap] / total))
        .toList();
  }

  /** Keys's cubic with a = -0.75. */
  private static double cubic(double distance) {
    return distance < 1
        ? (distance - 1) * (1.25 * distance * distance - distance - 1)
        : -0.75 * (distance - 1) * (distance - 2) * (distance - 2);
  }

  private static double sinc(double x) {
    return x == 0 ? 1 : StrictMath.sin(Math.PI * x) / (Math.PI * x);
  }
}
