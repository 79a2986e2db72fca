package sparkframes.internal.ops.pixel;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads a source on the host, a row at a time. */
public final class PixelRowReader {
  /** Gives a row with three bytes of each pixel in a word, the first lowest. */
  interface Mixer {
    void mix(int y, int[] words);
  }

  private final PixelSource source;
  private final ByteBuffer frame;
  private final int width;
  private final SampleLoops loops;
  private final byte[] bytes;
  private final int[] subsampled;
  private final int[] zeros;
  private final int[][] stored = new int[Layout.MAX_CHANNELS][];
  private final int[][] pixels;

  /** The row of the frame that was loaded last, or -1. */
  private int loadedRow = -1;

  public PixelRowReader(
      PixelSource source, ByteBuffer frame, int width, int channels, SampleLoops loops) {
    this.source = source;
    this.frame = frame;
    this.width = width;
    this.loops = loops;
    int length = SampleLoops.padded(width);
    bytes = new byte[length * source.layout().channels().get(0).step()];
    subsampled = new int[length];
    zeros = new int[length];
    Arrays.setAll(stored, channel -> channel < source.layout().count() ? new int[length] : zeros);
    pixels = source.mix() == null ? Arrays.copyOf(stored, channels) : new int[channels][length];
  }

  /** A row of each channel, valid until the next call and not to be changed. */
  public int[][] read(int y) {
    load(y);
    ColorMix mix = source.mix();
    if (mix != null) {
      mix.apply(loops, stored, zeros, pixels, 0, SampleLoops.padded(width));
    }
    return pixels;
  }

  /** For a source that mixes to bytes: makes the words from these rows of its matrix. */
  Mixer mixerOf(ColorMix.Row[] rows) {
    Mixer general =
        (y, words) -> {
          load(y);
          loops.mixToWords(stored, rows, words, 0, SampleLoops.padded(width));
        };
    return loops.rowMixer(source, frame, width, rows).orElse(general);
  }

  /** For a source that is seen as 8-bit RGB. */
  Mixer rgbMixer() {
    ColorMix mix = source.mix();
    if (mix != null && source.mixesToBytes()) {
      return mixerOf(mix.rows().toArray(ColorMix.Row[]::new));
    }
    return (y, words) -> {
      int[][] rgb = read(y);
      Arrays.setAll(words, x -> rgb[0][x] | rgb[1][x] << 8 | rgb[2][x] << 16);
    };
  }

  private void load(int y) {
    Layout layout = source.layout();
    int row = source.top() + y;
    for (int index = 0; index < layout.count(); index++) {
      Layout.Channel channel = layout.channels().get(index);
      if (row >> channel.shiftY() == loadedRow >> channel.shiftY()) {
        continue;
      }
      int first = source.left() >> channel.shiftX();
      int count = ((source.left() + width - 1) >> channel.shiftX()) - first + 1;
      if (index == 0 || !layout.isPacked()) {
        int start = layout.rowStart(channel, row) + first * channel.step();
        frame.get(start, bytes, 0, count * channel.step());
      }
      int[] samples = channel.shiftX() == 0 ? stored[index] : subsampled;
      if (layout.isPacked()) {
        deinterleave(channel, samples);
      } else {
        loops.widen(bytes, layout.type(), samples, SampleLoops.padded(count));
      }
      if (source.mixesIntegers()) {
        loops.toFloats(samples, 0, SampleLoops.padded(count));
      }
      if (channel.shiftX() > 0) {
        repeatChroma(channel.shiftX(), stored[index]);
      }
    }
    loadedRow = row;
  }

  private void deinterleave(Layout.Channel channel, int[] to) {
    int step = channel.step();
    int at = channel.offset();
    if (source.layout().type() == SampleType.BYTE) {
      for (int x = 0; x < width; x++, at += step) {
        to[x] = bytes[at] & 0xff;
      }
    } else {
      for (int x = 0; x < width; x++, at += step) {
        to[x] = LittleEndian.unsignedShort(bytes, at);
      }
    }
  }

  private void repeatChroma(int shift, int[] to) {
    int phase = source.left() & ((1 << shift) - 1);
    if (shift == 1 && phase == 0) {
      for (int x = 0; x < to.length / 2; x++) {
        to[2 * x] = subsampled[x];
        to[2 * x + 1] = subsampled[x];
      }
    } else {
      for (int x = 0; x < width; x++) {
        to[x] = subsampled[(x + phase) >> shift];
      }
    }
  }
}
