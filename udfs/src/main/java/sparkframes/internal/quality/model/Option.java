package sparkframes.internal.quality.model;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One option of a feature extractor, under libvmaf's name.
 *
 * @param alias how a feature's name spells the option; empty if names leave it out
 * @param canonical gives the one spelling of a value, or throws IllegalArgumentException with what
 *     the value must be
 */
record Option(String name, String alias, String defaultValue, UnaryOperator<String> canonical) {

  /** libvmaf keeps six significant digits of an option's value. */
  private static final MathContext PRECISION = new MathContext(6, RoundingMode.HALF_EVEN);

  static Option flag(String name, String alias) {
    return choice(name, alias, "false", "true");
  }

  /** The first choice is the default. */
  static Option choice(String name, String alias, String... choices) {
    return new Option(
        name,
        alias,
        choices[0],
        text -> {
          if (!List.of(choices).contains(text)) {
            throw new IllegalArgumentException("one of " + String.join(", ", choices));
          }
          return text;
        });
  }

  static Option number(String name, String alias, double defaultValue, double min, double max) {
    return ranged(name, alias, defaultValue, min, max, false);
  }

  static Option integer(String name, String alias, int defaultValue, int min, int max) {
    return ranged(name, alias, defaultValue, min, max, true);
  }

  private static Option ranged(
      String name, String alias, double defaultValue, double min, double max, boolean isWhole) {
    String expected =
        "%s from %s to %s"
            .formatted(isWhole ? "a whole number" : "a number", spell(min), spell(max));
    return new Option(
        name,
        alias,
        spell(defaultValue),
        text -> {
          double value;
          try {
            value = new BigDecimal(text).doubleValue();
          } catch (NumberFormatException e) {
            throw new IllegalArgumentException(expected, e);
          }
          boolean isInRange = value == defaultValue || (value >= min && value <= max);
          if (!isInRange || (isWhole && value != Math.rint(value))) {
            throw new IllegalArgumentException(expected);
          }
          return spell(value);
        });
  }

  private static String spell(double value) {
    return new BigDecimal(value).round(PRECISION).stripTrailingZeros().toPlainString();
  }
}
