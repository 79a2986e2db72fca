package sparkframes.internal.sql;

import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** The logarithm of bit rate against score: a monotone cubic (PCHIP) through measured points. */
final class RateCurve {
  private final double[] scores;
  private final double[] logRates;

  /** Takes the logarithm of the rate for each of at least three scores. */
  RateCurve(NavigableMap<Double, Double> points) {
    scores = points.keySet().stream().mapToDouble(Double::doubleValue).toArray();
    logRates = points.values().stream().mapToDouble(Double::doubleValue).toArray();
  }

  /** How many percent more bits this curve needs, over the scores that both reach; null if none. */
  @Nullable Double percentAbove(RateCurve anchor) {
    double from = Math.max(scores[0], anchor.scores[0]);
    double to = Math.min(scores[scores.length - 1], anchor.scores[anchor.scores.length - 1]);
    if (from >= to) {
      return null;
    }
    return 100 * Math.expm1((integral(from, to) - anchor.integral(from, to)) / (to - from));
  }

  private double integral(double from, double to) {
    double sum = 0;
    for (int piece = 0; piece < scores.length - 1; piece++) {
      double start = Math.max(from, scores[piece]);
      double end = Math.min(to, scores[piece + 1]);
      if (start < end) {
        // Simpson's rule is exact for a cubic.
        double middle = valueAt(piece, (start + end) / 2);
        sum += (end - start) * (valueAt(piece, start) + 4 * middle + valueAt(piece, end)) / 6;
      }
    }
    return sum;
  }

  private double valueAt(int piece, double score) {
    double t = (score - scores[piece]) / width(piece);
    double bend =
        (1 - t) * (slopeAt(piece) - secant(piece)) - t * (slopeAt(piece + 1) - secant(piece));
    return logRates[piece] + width(piece) * t * (secant(piece) + (1 - t) * bend);
  }

  /** The weighted harmonic mean of the secants on both sides, and zero at a peak or a trough. */
  private double slopeAt(int point) {
    if (point == 0) {
      return slopeAtEnd(0, 1);
    } else if (point == scores.length - 1) {
      return slopeAtEnd(point - 1, point - 2);
    } else if (secant(point - 1) * secant(point) <= 0) {
      return 0;
    }
    double before = 2 * width(point) + width(point - 1);
    double after = width(point) + 2 * width(point - 1);
    return (before + after) / (before / secant(point - 1) + after / secant(point));
  }

  /** The slope of the parabola through three points, limited so that the curve keeps its shape. */
  private double slopeAtEnd(int outer, int inner) {
    double share = width(outer) / (width(outer) + width(inner));
    double slope = secant(outer) + share * (secant(outer) - secant(inner));
    if (slope * secant(outer) <= 0) {
      return 0;
    }
    return Math.abs(slope) > 3 * Math.abs(secant(outer)) ? 3 * secant(outer) : slope;
  }

  private double width(int piece) {
    return scores[piece + 1] - scores[piece];
  }

  private double secant(int piece) {
    return (logRates[piece + 1] - logRates[piece]) / width(piece);
  }
}
