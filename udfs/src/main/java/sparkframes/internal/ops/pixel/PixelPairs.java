package sparkframes.internal.ops.pixel;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Reads chosen columns of frames on the host, each with its neighbour on the right, as RGB words.
 * The last column is its own neighbour.
 */
public interface PixelPairs {
  /** The pairs of one frame. */
  interface Rows {
    /** The arrays are {@link SampleLoops#padded}, and their padding may be overwritten. */
    void read(int y, int[] left, int[] right);
  }

  /** Valid until the next call. */
  Rows of(ByteBuffer frame);

  /** For a source that is seen as 8-bit RGB, and is {@code width} columns wide. */
  static PixelPairs at(int[] columns, PixelSource source, int width, SampleLoops loops) {
    return loops
        .pixelPairs(source, width, columns)
        .orElseGet(() -> fromWholeRows(columns, source, width, loops));
  }

  private static PixelPairs fromWholeRows(
      int[] columns, PixelSource source, int width, SampleLoops loops) {
    int[] words = new int[SampleLoops.padded(width)];
    int[] neighbours = Arrays.stream(columns).map(x -> Math.min(x + 1, width - 1)).toArray();
    return frame -> {
      PixelRowReader.Mixer mixer = new PixelRowReader(source, frame, width, 3, loops).rgbMixer();
      return (y, left, right) -> {
        mixer.mix(y, words);
        for (int pair = 0; pair < columns.length; pair++) {
          left[pair] = words[columns[pair]];
          right[pair] = words[neighbours[pair]];
        }
      };
    };
  }
}
