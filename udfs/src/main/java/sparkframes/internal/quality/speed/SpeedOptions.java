package sparkframes.internal.quality.speed;

import java.io.Serializable;

/**
 * libvmaf's options for {@code speed_chroma}, already checked against its ranges.
 *
 * @param kernelScale widens both Gaussian filters
 * @param prescale the factor by which chroma is resized first
 * @param noise {@code speed_sigma_nn}: the variance of neural noise
 * @param noiseFloor how far above the noise, as a share of it, a block must be to count
 * @param weighting {@code speed_weight_var_mode}, 0 to 6: whose variances weigh the entropies
 */
public record SpeedOptions(
    double kernelScale,
    double prescale,
    Interpolation interpolation,
    double noise,
    double noiseFloor,
    int weighting,
    double maxScore)
    implements Serializable {}
