package sparkframes.internal.quality.cambi;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import sparkframes.internal.quality.OptionReader;

/**
 * libvmaf's options for CAMBI.
 *
 * @param encodedWidth 0 for the frame's own, as for the height and the bit depth
 * @param windowAt4k the window's side in a frame of 3840 x 2160
 * @param pooledShare the share of pixels, worst first, that the score averages
 * @param halveFrom the height of the smallest 16:9 picture that is halved first, or 0
 * @param nameSuffix what libvmaf's log appends to {@code cambi}
 */
public record CambiOptions(
    int encodedWidth,
    int encodedHeight,
    int encodedBitDepth,
    int windowAt4k,
    double pooledShare,
    Visibility visibility,
    int halveFrom,
    double maxScore,
    String nameSuffix)
    implements Serializable {

  private static final double DEFAULT_SHARE = 0.6;
  private static final List<String> DISPLAYS = List.of("bt1886", "pq");

  public static final CambiOptions DEFAULTS = parse(Map.of());

  /** Refuses by name an option that is unknown or out of range. */
  public static CambiOptions parse(Map<String, String> given) {
    OptionReader options = new OptionReader("cambi", given);
    double share = options.number("topk", "topk", DEFAULT_SHARE, 0.0001, 1);
    double prefixedShare = options.number("cambi_topk", "ctpk", DEFAULT_SHARE, 0.0001, 1);
    boolean isPq =
        options.choice("eotf", "eotf", DISPLAYS).equals("pq")
            | options.choice("cambi_eotf", "ceot", DISPLAYS).equals("pq");
    int halveFrom = options.wholeNumber("cambi_high_res_speedup", "hrs", 0, 0, 2160);
    if (!List.of(0, 1080, 1440, 2160).contains(halveFrom)) {
      throw options.invalid("cambi_high_res_speedup", "0, 1080, 1440 or 2160");
    }
    return new CambiOptions(
        options.wholeNumber("enc_width", "encw", 0, 180, 7680),
        options.wholeNumber("enc_height", "ench", 0, 150, 7680),
        options.wholeNumber("enc_bitdepth", "encbd", 0, 6, 16),
        options.wholeNumber("window_size", "ws", 65, 15, 127),
        share == DEFAULT_SHARE ? prefixedShare : share,
        new Visibility(
            isPq,
            options.number("tvi_threshold", "tvit", 0.019, 0.0001, 1),
            options.number("cambi_vis_lum_threshold", "vlt", 0, 0, 300),
            1 << options.wholeNumber("max_log_contrast", "mlc", 2, 0, 5)),
        halveFrom,
        options.number("cambi_max_val", "cmxv", 1000, 0, 1000),
        options.finish());
  }
}
