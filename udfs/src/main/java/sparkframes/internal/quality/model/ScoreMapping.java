package sparkframes.internal.quality.model;

import java.io.Serializable;
import java.util.List;

/**
 * What a model does to its regression's result: a polynomial, a piecewise-linear curve, a bound
 * against the input and a clip, in that order.
 *
 * @param polynomial three coefficients, the constant first
 * @param knots none, or at least two in rising order
 */
record ScoreMapping(
    List<Double> polynomial,
    List<Knot> knots,
    boolean neverRaises,
    boolean neverLowers,
    double min,
    double max)
    implements Serializable {

  static final List<Double> IDENTITY = List.of(0.0, 1.0, 0.0);

  record Knot(double x, double y) implements Serializable {}

  double apply(double input) {
    double score =
        polynomial.get(0) + polynomial.get(1) * input + polynomial.get(2) * input * input;
    if (!knots.isEmpty()) {
      score = alongKnots(score);
    }
    if (neverRaises) {
      score = Math.min(score, input);
    }
    if (neverLowers) {
      score = Math.max(score, input);
    }
    return Math.min(Math.max(score, min), max);
  }

  /** The first and last segments go on beyond their ends. */
  private double alongKnots(double x) {
    int end = 1;
    while (end < knots.size() - 1 && x >= knots.get(end).x()) {
      end++;
    }
    Knot from = knots.get(end - 1);
    Knot to = knots.get(end);
    return from.y() + (x - from.x()) * (to.y() - from.y()) / (to.x() - from.x());
  }
}
