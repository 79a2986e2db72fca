package sparkframes.internal.quality.model;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/**
 * A model as a user asks for it, such as {@code vmaf_v1.0.16_3d0h:cambi.enc_width=960}.
 *
 * @param source a model's name, or the path of its file
 * @param name what its scores are called
 */
record ModelSpec(
    String text,
    String source,
    boolean isPath,
    String name,
    boolean enableTransform,
    boolean disableClip,
    Map<Extractor, Map<String, String>> overrides) {

  /** A colon before a slash belongs to a path or URI. */
  private static final Pattern SEPARATOR = Pattern.compile(":(?![/\\\\])");

  static ModelSpec parse(String text) {
    Map<String, String> settings = new HashMap<>();
    Map<Extractor, Map<String, String>> overrides = new EnumMap<>(Extractor.class);
    String[] parts = SEPARATOR.split(text, -1);
    for (int position = 0; position < parts.length; position++) {
      String[] pair = parts[position].split("=", 2);
      String key = pair[0].strip();
      String value = pair.length == 2 ? pair[1].strip() : "true";
      if (key.matches("path|version|name") && pair.length == 2) {
        settings.put(key, value);
      } else if (position == 0) {
        String source = parts[0].strip();
        settings.put(source.matches("(?is).*([/\\\\].*|\\.json)") ? "path" : "version", source);
      } else if (key.matches("enable_transform|disable_clip")) {
        if (!value.matches("true|false")) {
          throw invalid(text, "%s must be true or false, not '%s'".formatted(key, value));
        }
        settings.put(key, value);
      } else if (key.contains(".") && pair.length == 2) {
        String[] target = key.split("\\.", 2);
        overrides
            .computeIfAbsent(extractor(text, target[0]), unused -> new HashMap<>())
            .put(target[1], value);
      } else {
        throw invalid(
            text,
            "'%s' is none of name=, enable_transform, disable_clip and feature.option=value"
                .formatted(parts[position]));
      }
    }
    boolean isPath = settings.containsKey("path");
    String source = settings.getOrDefault(isPath ? "path" : "version", "");
    if (source.isEmpty() || (isPath && settings.containsKey("version"))) {
      throw invalid(text, "it must give one name or one path");
    }
    String stem = source.replaceAll("(?is)^.*[/\\\\]|\\.json$", "");
    return new ModelSpec(
        text,
        source,
        isPath,
        settings.getOrDefault("name", stem),
        Boolean.parseBoolean(settings.get("enable_transform")),
        Boolean.parseBoolean(settings.get("disable_clip")),
        overrides);
  }

  FramesException invalid(String problem) {
    return invalid(text, problem);
  }

  private static Extractor extractor(String text, String name) {
    for (Extractor extractor : Extractor.values()) {
      if (extractor.libvmafName().equals(name)) {
        return extractor;
      }
    }
    String known =
        Arrays.stream(Extractor.values())
            .map(Extractor::libvmafName)
            .collect(Collectors.joining(", "));
    throw invalid(text, "the feature '%s' is none of %s".formatted(name, known));
  }

  private static FramesException invalid(String text, String problem) {
    return new FramesException(
        ErrorCode.INVALID_MODEL, "Cannot use the VMAF model '%s': %s.".formatted(text, problem));
  }
}
