package sparkframes.internal.ops.scene;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.ops.convert.FrameConversions;
import sparkframes.internal.ops.pixel.PixelPipeline;
import sparkframes.internal.ops.pixel.PixelRowReader;
import sparkframes.internal.ops.pixel.PixelSource;
import sparkframes.internal.ops.pixel.SampleLoops;
import sparkframes.internal.value.Frame;
import sparkframes.internal.value.FrameFormat;
import sparkframes.internal.value.PixelFormat;

/**
 * The HSV thumbnail of one frame after another, on the CPU. Only the rows that it blends are
 * converted to RGB.
 */
final class HostThumbnail {
  /** How frames of one format are read. */
  private static final class Sampling {
    final FrameFormat format;
    final PixelSource rgb;
    final int[] leftColumns;
    final int[] rightColumns;
    final int[] rightWeights;
    final int[] rowTaps;
    final int[] words;

    Sampling(FrameFormat format, ThumbnailSize size) {
      this.format = format;
      rgb = FrameConversions.convert(PixelPipeline.of(format), PixelFormat.RGB24).source();
      int[] taps = size.across(format).table();
      leftColumns = IntStream.range(0, size.width()).map(x -> taps[3 * x]).toArray();
      rightColumns = IntStream.range(0, size.width()).map(x -> taps[3 * x + 1]).toArray();
      rightWeights = new int[SampleLoops.padded(size.width())];
      for (int x = 0; x < size.width(); x++) {
        rightWeights[x] = taps[3 * x + 2];
      }
      rowTaps = size.down(format).table();
      words = new int[SampleLoops.padded(format.width())];
    }
  }

  private final ThumbnailSize size;
  private final HsvRows rows;

  /** The padding of each row stays black, and so adds nothing to a difference. */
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
    PixelRowReader.Mixer source =
        new PixelRowReader(
                sampling.rgb,
                frame.pixels().bytes(),
                frame.format().width(),
                3,
                SampleLoops.FASTEST)
            .rgbMixer();
    int[] taps = sampling.rowTaps;
    for (int y = 0; y < size.height(); y++) {
      source.mix(taps[3 * y], sampling.words);
      blend(sampling, LinearTaps.WEIGHT_ONE - taps[3 * y + 2], upper);
      source.mix(taps[3 * y + 1], sampling.words);
      blend(sampling, taps[3 * y + 2], lower);
      rows.addToHsv(upper, lower, hsv[y]);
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
    if (latestSampling == null || !latestSampling.format.equals(format)) {
      latestSampling = new Sampling(format, size);
    }
    return latestSampling;
  }

  private void blend(Sampling sampling, int rowWeight, int[] shares) {
    pick(sampling.words, sampling.leftColumns, left);
    pick(sampling.words, sampling.rightColumns, right);
    rows.blend(left, right, sampling.rightWeights, rowWeight, shares);
  }

  private static void pick(int[] words, int[] columns, int[] picked) {
    for (int x = 0; x < columns.length; x++) {
      picked[x] = words[columns[x]];
    }
  }
}
