package sparkframes.internal.quality.speed;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import sparkframes.internal.quality.OptionReader;

/**
 * libvmaf's options for {@code speed_chroma}.
 *
 * @param kernelScale widens both Gaussian filters
 * @param prescale the factor by which chroma is resized first
 * @param noise the variance of neural noise
 * @param noiseFloor how far above the noise, as a share of it, a block must be to count
 * @param weighting 0 to 6: whose variances weigh the entropies
 * @param nameSuffix what libvmaf's log appends to {@code speed_chroma_uv}
 */
public record SpeedOptions(
    double kernelScale,
    double prescale,
    Interpolation interpolation,
    double noise,
    double noiseFloor,
    int weighting,
    double maxScore,
    String nameSuffix)
    implements Serializable {

  /** Refuses by name an option that is unknown or out of range. */
  public static SpeedOptions parse(Map<String, String> given) {
    OptionReader options = new OptionReader("speed_chroma", given);
    String method =
        options.choice(
            "speed_prescale_method",
            "psm",
            Arrays.stream(Interpolation.values())
                .map(value -> value.name().toLowerCase(Locale.ROOT))
                .toList());
    return new SpeedOptions(
        options.number("speed_kernelscale", "ks", 1, 0.1, 4),
        options.number("speed_prescale", "ps", 1, 0.1, 4),
        Interpolation.valueOf(method.toUpperCase(Locale.ROOT)),
        options.number("speed_sigma_nn", "snn", 0.29, 0.1, 2),
        options.number("speed_nn_floor", "nnf", 0, 0, 1),
        options.wholeNumber("speed_weight_var_mode", "wvm", 0, 0, 6),
        options.number("speed_max_val", "mxv", 1000, 0, 1000),
        options.finish());
  }
}
