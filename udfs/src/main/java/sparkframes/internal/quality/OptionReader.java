package sparkframes.internal.quality;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/** Reads a feature's options under libvmaf's names, and spells them as its logs do. */
public final class OptionReader {
  private final String feature;
  private final Map<String, String> given;
  private final SortedSet<String> known = new TreeSet<>();
  private final SortedMap<String, String> spelled = new TreeMap<>();

  public OptionReader(String feature, Map<String, String> given) {
    this.feature = feature;
    this.given = given;
  }

  public double number(String name, String alias, double fallback, double least, double most) {
    known.add(name);
    String text = given.get(name);
    if (text == null) {
      return fallback;
    }
    BigDecimal exact;
    try {
      exact = new BigDecimal(text.strip());
    } catch (NumberFormatException e) {
      throw invalid(name, "a number");
    }
    double value = exact.doubleValue();
    if (value < least || value > most) {
      throw invalid(name, "from " + spell(least) + " to " + spell(most));
    }
    if (value != fallback) {
      spelled.put(name, "_" + alias + "_" + spell(value));
    }
    return value;
  }

  public int wholeNumber(String name, String alias, int fallback, int least, int most) {
    double value = number(name, alias, fallback, least, most);
    if (value != Math.rint(value)) {
      throw invalid(name, "a whole number");
    }
    return (int) value;
  }

  /** The first choice is the default. */
  public String choice(String name, String alias, List<String> choices) {
    known.add(name);
    String value = given.getOrDefault(name, choices.get(0));
    if (!choices.contains(value)) {
      throw invalid(name, "one of " + String.join(", ", choices));
    }
    if (!value.equals(choices.get(0))) {
      spelled.put(name, "_" + alias + "_" + value);
    }
    return value;
  }

  public FramesException invalid(String name, String expected) {
    return new FramesException(
        ErrorCode.INVALID_MODEL,
        "The %s option %s must be %s, not '%s'."
            .formatted(feature, name, expected, given.get(name)));
  }

  /** Refuses any option that was not read, and gives the suffix of the feature's name. */
  public String finish() {
    for (String name : new TreeSet<>(given.keySet())) {
      if (!known.contains(name)) {
        throw new FramesException(
            ErrorCode.INVALID_MODEL,
            "The %s option '%s' is not supported; the options are %s."
                .formatted(feature, name, String.join(", ", known)));
      }
    }
    return String.join("", spelled.values());
  }

  private static String spell(double value) {
    return new BigDecimal(value, new MathContext(6)).stripTrailingZeros().toPlainString();
  }
}
