package sparkframes.internal.conf;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One {@code spark.frames.*} setting.
 *
 * @param defaultText the default as the reference page shows it
 * @param parser throws IllegalArgumentException with what the value must be
 */
public record Setting<T>(
    String key, T defaultValue, String defaultText, Function<String, T> parser, String help) {

  private static final Pattern SIZE = Pattern.compile("(\\d{1,18}) *(?:([kmgt])i?)?b?");

  static <E extends Enum<E>> Setting<E> choice(String key, E defaultValue, String help) {
    E[] values = defaultValue.getDeclaringClass().getEnumConstants();
    String names = Arrays.stream(values).map(Setting::lowerCase).collect(Collectors.joining(", "));
    Function<String, E> parser =
        text ->
            Arrays.stream(values)
                .filter(value -> value.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("one of " + names));
    return new Setting<>(key, defaultValue, "`" + lowerCase(defaultValue) + "`", parser, help);
  }

  static Setting<Boolean> flag(String key, boolean defaultValue, String help) {
    Function<String, Boolean> parser =
        text -> {
          if (!text.matches("(?i)true|false")) {
            throw new IllegalArgumentException("true or false");
          }
          return Boolean.valueOf(text);
        };
    return new Setting<>(key, defaultValue, "`" + defaultValue + "`", parser, help);
  }

  static Setting<Optional<Long>> count(String key, String defaultText, String help) {
    Function<String, Optional<Long>> parser =
        text -> {
          if (!text.matches("\\d{1,18}") || Long.parseLong(text) < 1) {
            throw new IllegalArgumentException("a whole number of at least 1");
          }
          return Optional.of(Long.valueOf(text));
        };
    return new Setting<>(key, Optional.empty(), defaultText, parser, help);
  }

  static Setting<Optional<Long>> bytes(String key, String defaultText, String help) {
    return new Setting<>(
        key, Optional.empty(), defaultText, text -> Optional.of(parseSize(text)), help);
  }

  static Setting<Optional<String>> text(String key, String defaultText, String help) {
    return new Setting<>(key, Optional.empty(), defaultText, Optional::of, help);
  }

  private static long parseSize(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (size.matches()) {
      int shift = size.group(2) == null ? 0 : 10 * ("kmgt".indexOf(size.group(2)) + 1);
      long number = Long.parseLong(size.group(1));
      if (number > 0 && number <= Long.MAX_VALUE >> shift) {
        return number << shift;
      }
    }
    throw new IllegalArgumentException("a size above zero, such as 512m or 2g");
  }

  private static String lowerCase(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
