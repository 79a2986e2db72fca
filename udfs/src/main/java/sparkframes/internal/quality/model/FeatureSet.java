package sparkframes.internal.quality.model;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * An extractor with its options. Models that name equal sets share one computation.
 *
 * @param changed the options that differ from their defaults, in canonical spelling
 */
public record FeatureSet(Extractor extractor, Map<String, String> changed) implements Serializable {

  public FeatureSet {
    changed = Map.copyOf(changed);
  }

  /** Throws IllegalArgumentException, with a clause that names the option, if one is wrong. */
  public static FeatureSet of(Extractor extractor, Map<String, String> options) {
    Map<String, String> changed = new HashMap<>();
    options.forEach(
        (name, text) -> {
          Option option = option(extractor, name);
          String value;
          try {
            value = option.canonical().apply(text);
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                "%s must be %s, not '%s'".formatted(name, e.getMessage(), text), e);
          }
          if (!value.equals(option.defaultValue())) {
            changed.put(name, value);
          }
        });
    return new FeatureSet(extractor, changed);
  }

  public String text(String name) {
    return changed.getOrDefault(name, option(extractor, name).defaultValue());
  }

  public double number(String name) {
    return Double.parseDouble(text(name));
  }

  public int integer(String name) {
    return Integer.parseInt(text(name));
  }

  public boolean flag(String name) {
    return Boolean.parseBoolean(text(name));
  }

  /** The names in libvmaf's log, whose suffix spells the changed options. */
  public List<String> featureNames() {
    StringBuilder suffix = new StringBuilder();
    for (Option option : extractor.options()) {
      String value = changed.get(option.name());
      if (value != null && !option.alias().isEmpty()) {
        suffix.append('_').append(option.alias()).append(value.equals("true") ? "" : "_" + value);
      }
    }
    return extractor.outputs().stream().map(output -> output.inLog() + suffix).toList();
  }

  private static Option option(Extractor extractor, String name) {
    for (Option option : extractor.options()) {
      if (option.name().equals(name)) {
        return option;
      }
    }
    throw new IllegalArgumentException(
        "%s has no option '%s' (it has %s)"
            .formatted(
                extractor.libvmafName(),
                name,
                extractor.options().stream().map(Option::name).collect(Collectors.joining(", "))));
  }
}
