package sparkframes.internal.quality.cambi;

import java.io.Serializable;

/**
 * libvmaf's options for CAMBI, already checked against its ranges.
 *
 * @param windowAt4k {@code window_size}: the window's side in a frame of 3840 x 2160
 * @param pooledShare {@code topk}: the share of pixels, worst first, that the score averages
 * @param halveFrom {@code cambi_high_res_speedup}: the height of the smallest 16:9 picture that is
 *     halved first, or 0
 */
public record CambiOptions(
    Encoding encoding,
    Visibility visibility,
    int windowAt4k,
    double pooledShare,
    int halveFrom,
    double maxScore)
    implements Serializable {

  public static final CambiOptions DEFAULTS =
      new CambiOptions(new Encoding(0, 0, 0), new Visibility(false, 0.019, 0, 4), 65, 0.6, 0, 1000);

  /** What the video was encoded as, before it was scaled up. 0 stands for the frame's own. */
  public record Encoding(int width, int height, int bitDepth) implements Serializable {}
}
