package sparkframes.internal.paired;

import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.scan.options.OnError;
import sparkframes.internal.scan.options.OptionValues;

/**
 * The options of {@code video_quality}.
 *
 * @param align null where it was left out, which pairs by index with more care
 */
public record PairingOptions(
    Set<Metric> metrics,
    @Nullable String model,
    @Nullable Align align,
    @Nullable Integer offset,
    boolean shortest,
    @Nullable Size size,
    long every,
    OnError onError,
    boolean rotate,
    Map<String, String> hadoopSettings)
    implements Serializable {

  /** How a distorted frame finds its reference frame. */
  public enum Align {
    INDEX,
    TIME,
    AUTO
  }

  /** The size at which both sides are scored. */
  public record Size(int width, int height) implements Serializable {}

  private static final List<String> NAMES =
      List.of(
          "metrics", "model", "align", "offset", "shortest", "size", "every", "on_error", "rotate");
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,5}) *[x:] *(\\d{1,5})");

  public static PairingOptions parse(Map<String, String> given) {
    OptionValues values = new OptionValues("video_quality", given, NAMES);
    Set<Metric> metrics =
        values
            .parse(
                "metrics", "a list of vmaf, psnr, ssim, ms_ssim and cambi", PairingOptions::metrics)
            .orElse(EnumSet.of(Metric.VMAF, Metric.PSNR, Metric.SSIM));
    Align align = values.choice("align", Align.class).orElse(null);
    Integer offset =
        values
            .wholeNumber("offset", Long.MIN_VALUE)
            .map(frames -> (int) Math.max(-Integer.MAX_VALUE, Math.min(frames, Integer.MAX_VALUE)))
            .orElse(null);
    if (offset != null && offset != 0 && align == Align.AUTO) {
      throw values.invalid("offset and align => 'auto' exclude each other");
    }
    if (values.text("model").isPresent() && !metrics.contains(Metric.VMAF)) {
      throw values.invalid("model is given, but vmaf is not among the metrics");
    }
    String sizes = "WIDTHxHEIGHT with sides from 1 to " + FrameFormat.MAX_SIDE;
    return new PairingOptions(
        metrics,
        values.text("model").orElse(null),
        align,
        offset,
        values.flag("shortest").orElse(false),
        values.parse("size", sizes, PairingOptions::size).orElse(null),
        values.wholeNumber("every", 1).orElse(1L),
        values.choice("on_error", OnError.class).orElse(OnError.FAIL),
        values.flag("rotate").orElse(true),
        values.hadoopSettings());
  }

  public int offsetOrZero() {
    return offset == null ? 0 : offset;
  }

  /** Whether frames that only one side has may be left out. */
  boolean allowsPartialOverlap() {
    return shortest || offsetOrZero() != 0 || align == Align.AUTO;
  }

  private static Optional<Set<Metric>> metrics(String list) {
    Set<Metric> metrics = EnumSet.noneOf(Metric.class);
    Arrays.stream(list.split(","))
        .map(name -> name.strip().toUpperCase(Locale.ROOT).replace('-', '_'))
        .forEach(name -> metrics.add(Metric.valueOf(name)));
    return Optional.of(metrics).filter(some -> !some.isEmpty());
  }

  private static Optional<Size> size(String text) {
    Matcher sides = SIZE.matcher(text);
    if (!sides.matches()) {
      return Optional.empty();
    }
    int width = Integer.parseInt(sides.group(1));
    int height = Integer.parseInt(sides.group(2));
    return Math.min(width, height) >= 1 && Math.max(width, height) <= FrameFormat.MAX_SIDE
        ? Optional.of(new Size(width, height))
        : Optional.empty();
  }
}
