package sparkframes.internal.quality.adm;

import static java.lang.StrictMath.exp;
import static java.lang.StrictMath.log10;
import static java.lang.StrictMath.pow;

import java.util.Map;

/**
 * How visible a wavelet band is to a viewer. Values are rounded to single precision where libvmaf
 * rounds them, because they are then cut to fixed point. The constructor throws
 * IllegalArgumentException for conditions that the fixed-point arithmetic cannot hold.
 *
 * @param viewingDistance in display heights
 * @param displayHeight in pixels
 * @param gain multiplies Barten's horizontal and vertical sensitivity
 */
public record ContrastSensitivity(
    Mode mode, double viewingDistance, int displayHeight, double gain, double diagonalGain) {

  /** In the order of libvmaf's {@code adm_csf_mode}. */
  public enum Mode {
    WATSON,
    BARTEN,
    BLEND,
    REFITTED_BLEND
  }

  private record Viewing(Mode mode, int displayHeight, double distance) {}

  private static final double STANDARD_DISTANCE_IN_PIXELS = 3.0 * 1080;

  /**
   * The basis functions' amplitudes (Watson et al., 1997, table V), as {@link #BLENDS} is laid out.
   */
  private static final float[] AMPLITUDES = {
    0.67234f, 0.41317f, 0.22727f, 0.11792f, 0.72709f, 0.49428f, 0.28688f, 0.15214f
  };

  /** Fitted sensitivities: four scales of the straight bands, then four of the diagonal. */
  private static final Map<Viewing, float[]> BLENDS =
      Map.of(
          new Viewing(Mode.BLEND, 720, 5),
          new float[] {
            .010144f, .022561f, .040309f, .05672f, .003463f, .010282f, .021839f, .034641f
          },
          new Viewing(Mode.BLEND, 1080, 3),
          new float[] {
            .01183f, .025026f, .04295f, .058621f, .004302f, .011778f, .023918f, .035901f
          },
          new Viewing(Mode.BLEND, 1080, 5),
          new float[] {
            .004212f, .014809f, .029642f, .047464f, .000984f, .005852f, .0146f, .027574f
          },
          new Viewing(Mode.BLEND, 2160, 3),
          new float[] {.00226f, .01183f, .025026f, .04295f, .000479f, .004302f, .011778f, .023918f},
          new Viewing(Mode.BLEND, 2160, 5),
          new float[] {.000092f, .004212f, .014809f, .029642f, .00005f, .000984f, .005852f, .0146f},
          new Viewing(Mode.REFITTED_BLEND, 720, 5),
          new float[] {
            .009689f, .020577f, .034162f, .044523f, .003302f, .009579f, .019661f, .030318f
          },
          new Viewing(Mode.REFITTED_BLEND, 1080, 3),
          new float[] {
            .011249f, .022606f, .03593f, .045673f, .004097f, .010921f, .02143f, .031313f
          },
          new Viewing(Mode.REFITTED_BLEND, 1080, 5),
          new float[] {
            .004052f, .013939f, .026298f, .038833f, .000927f, .005544f, .013415f, .024515f
          },
          new Viewing(Mode.REFITTED_BLEND, 2160, 3),
          new float[] {
            .002166f, .011249f, .022606f, .03593f, .000447f, .004097f, .010921f, .02143f
          },
          new Viewing(Mode.REFITTED_BLEND, 2160, 5),
          new float[] {
            .000077f, .004052f, .013939f, .026298f, .000045f, .000927f, .005544f, .013415f
          });

  public ContrastSensitivity {
    if (viewingDistance * displayHeight < STANDARD_DISTANCE_IN_PIXELS) {
      throw new IllegalArgumentException(
          "adm_norm_view_dist times adm_ref_display_height must be at least 3240");
    }
  }

  /** Throws IllegalArgumentException unless every band has a weight. */
  void checkWeights() {
    for (int scale = 0; scale < Adm.SCALES; scale++) {
      long limit = scale == 0 ? 1L << 16 : 1L << 32;
      if (weight(scale, false) >= limit || weight(scale, true) >= limit) {
        throw new IllegalArgumentException(
            "its contrast sensitivity overflows; lower adm_csf_scale and adm_csf_diag_scale");
      }
    }
  }

  float of(int scale, boolean isDiagonal) {
    int band = scale + (isDiagonal ? Adm.SCALES : 0);
    float pixelsPerDegree = (float) (viewingDistance * displayHeight * Math.PI / 180);
    return switch (mode) {
      case WATSON -> {
        double frequency = (2 << scale) * (double) 0.401f * (isDiagonal ? 0.534f : 1);
        float offset = (float) log10(frequency / pixelsPerDegree);
        yield 1 / (float) (2.0 * 0.495f * pow(10, 0.466f * offset * offset) / AMPLITUDES[band]);
      }
      case BARTEN ->
          (float) (barten(pixelsPerDegree / (2 << scale)) * (isDiagonal ? diagonalGain : gain));
      case BLEND, REFITTED_BLEND -> blend()[band];
    };
  }

  /** In fixed point: 21 or (diagonal) 23 fractional bits at the finest scale, else 32. */
  long weight(int scale, boolean isDiagonal) {
    boolean isStandard =
        mode == Mode.WATSON
            && Math.abs(viewingDistance * displayHeight - STANDARD_DISTANCE_IN_PIXELS) < 1e-8;
    if (scale == 0 && isStandard) {
      // The v0 models were trained with these, which differ a little from the formula's.
      return isDiagonal ? 49417 : 36453;
    }
    return (long) Math.scalb((double) of(scale, isDiagonal), scale > 0 ? 32 : isDiagonal ? 23 : 21);
  }

  private float[] blend() {
    boolean looksLike1080 = displayHeight == 2160 && viewingDistance == 1.5;
    float[] blend =
        BLENDS.get(
            looksLike1080
                ? new Viewing(mode, 1080, 3)
                : new Viewing(mode, displayHeight, viewingDistance));
    if (blend == null) {
      throw new IllegalArgumentException(
          "adm_csf_mode %d needs an adm_ref_display_height and adm_norm_view_dist of 720 and 5,"
                  .formatted(mode.ordinal())
              + " 1080 and 3 or 5, or 2160 and 1.5, 3 or 5");
    }
    return blend;
  }

  /** HDR-VDP-2's form of Barten's function, at 100 cd/m2 and a frequency in cycles per degree. */
  private static float barten(float frequency) {
    float falloff =
        (float) (1 + pow(at100(0.334278f, 0.394533f) * frequency, at100(3.79542f, 2.7755f)));
    float inhibition =
        (float) (1 / pow(1 - exp(-pow(frequency / 7, 2)), at100(1.07327f, 1.16577f)));
    float neural = (float) (at100(6.4635f, 7.45665f) / Math.sqrt(falloff * inhibition));
    float[] shares = {0.4248386f, 0.5724351f, 0.00016757624f, 0.0025587235f};
    float[] decays = {0.028f, 0.37f, 37, 360};
    float optical = 0;
    for (int term = 0; term < shares.length; term++) {
      optical = (float) (optical + shares[term] * exp(-decays[term] * frequency));
    }
    float receptors = (float) (30.162f * pow(pow(4.0627f / 100, 1.6596f) + 1, -0.2712f));
    return neural * optical * receptors;
  }

  /** Interpolates, over log luminance, a parameter that was measured at 20 and 150 cd/m2. */
  private static float at100(float at20, float at150) {
    float from = (float) log10(20);
    return at20 + (at150 - at20) / ((float) log10(150) - from) * (2 - from);
  }
}
