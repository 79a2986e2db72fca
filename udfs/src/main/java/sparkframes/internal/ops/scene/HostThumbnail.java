package sparkframes.internal.ops.scene;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.ops.convert.FrameConversions;
import sparkframes.internal.ops.pixel.PixelPairs;
import sparkframes.internal.ops.pixel.PixelPipeline;
import sparkframes.internal.ops.pixel.PixelSource;
import sparkframes.internal.ops.pixel.SampleLoops;
import sparkframes.internal.value.Frame;
import sparkframes.internal.value.FrameFormat;
import sparkframes.internal.value.PixelFormat;

/**
 * The HSV thumbnail of one frame after another, on the CPU. Only what it blends is converted to
 * RGB.
 */
final class HostThumbnail {
  /** How frames of one format are read. */
  private record Sampling(FrameFormat format, PixelPairs pairs, int[] rightWeights, int[] rowTaps) {
    static Sampling of(FrameFormat format, ThumbnailSize size) {
      PixelSource rgb =
          FrameConversions.convert(PixelPipeline.of(format), PixelFormat.RGB24).source();
      int[] taps = size.across(format).table();
      int[] columns = IntStream.range(0, size.width()).map(x -> taps[3 * x]).toArray();
      int[] weights = IntStream.range(0, size.width()).map(x -> taps[3 * x + 2]).toArray();
      return new Sampling(
          format,
          PixelPairs.at(columns, rgb, format.width(), SampleLoops.FASTEST),
          Arrays.copyOf(weights, SampleLoops.padded(size.width())),
          size.down(format).table());
    }
  }

  private final ThumbnailSize size;
  private final HsvRows rows;

  /** The padding of each row is black, and so adds nothing to a difference. */
  private final int[][] hsv;

  private final int[] left;
  private final int[] right;
  private final int[] upper;
  private final int[] lower;
  private @Nullable Sampling latestSampling;
  private Frame.@Nullable Key shown;

  HostThumbnail(ThumbnailSize size) {
    this.size = size;
    int length = SampleLoops.padded(size.width());
    rows = HsvRows.fastest(length);
    hsv = new int[size.height()][length];
    left = new int[length];
    right = new int[length];
    upper = new int[length];
    lower = new int[length];
  }

  boolean shows(Frame frame) {
    return frame.key().equals(shown);
  }

  /** Becomes the frame's thumbnail, unless it already is. */
  void show(Frame frame) {
    if (shows(frame)) {
      return;
    }
    Sampling sampling = samplingOf(frame.format());
    PixelPairs.Rows source = sampling.pairs().of(frame.pixels().bytes());
    int[] taps = sampling.rowTaps();
    for (int y = 0; y < size.height(); y++) {
      int lowerWeight = taps[3 * y + 2];
      source.read(taps[3 * y], left, right);
      rows.blend(left, right, sampling.rightWeights(), LinearTaps.WEIGHT_ONE - lowerWeight, upper);
      source.read(taps[3 * y + 1], left, right);
      rows.blend(left, right, sampling.rightWeights(), lowerWeight, lower);
      rows.addToHsv(upper, lower, hsv[y]);
      Arrays.fill(hsv[y], size.width(), hsv[y].length, 0);
    }
    shown = frame.key();
  }

  /** The mean absolute difference of all three channels. */
  double meanDifferenceFrom(HostThumbnail other) {
    long sum = 0;
    for (int y = 0; y < hsv.length; y++) {
      sum += rows.distance(hsv[y], other.hsv[y]);
    }
    return (double) sum / (3 * size.width() * size.height());
  }

  private Sampling samplingOf(FrameFormat format) {
    if (latestSampling == null || !latestSampling.format().equals(format)) {
      latestSampling = Sampling.of(format, size);
    }
    return latestSampling;
  }
}
