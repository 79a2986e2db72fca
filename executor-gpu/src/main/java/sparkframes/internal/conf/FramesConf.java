package sparkframes.internal.conf;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;

/** The checked settings of one query, as they travel to executors. */
public record FramesConf(Map<String, String> values) implements Serializable {
  public static final FramesConf DEFAULTS = new FramesConf(Map.of());

  public FramesConf {
    values = Map.copyOf(values);
  }

  /** Reads and checks every setting. */
  public static FramesConf from(Function<String, @Nullable String> lookup) {
    Map<String, String> values = new HashMap<>();
    for (Setting<?> setting : Settings.all()) {
      String value = lookup.apply(setting.key());
      if (value != null) {
        values.put(setting.key(), value);
      }
    }
    FramesConf conf = new FramesConf(values);
    Settings.all().forEach(conf::get);
    return conf;
  }

  public <T> T get(Setting<T> setting) {
    String text = values.get(setting.key());
    try {
      return text == null ? setting.defaultValue() : setting.parser().apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new FramesException(
          ErrorCode.INVALID_SETTING,
          "%s must be %s, not '%s'.".formatted(setting.key(), e.getMessage(), text));
    }
  }

  public FramesConf with(Setting<?> setting, String value) {
    return from(key -> key.equals(setting.key()) ? value : values.get(key));
  }
}
