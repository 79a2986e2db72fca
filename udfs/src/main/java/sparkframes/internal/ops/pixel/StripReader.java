package sparkframes.internal.ops.pixel;

import static sparkframes.internal.ops.pixel.SampleLoops.LANES;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source on the host in strips of sixteen rows, stored column by column. One vector then
 * holds one column, and a filter along the rows needs no work across lanes.
 */
final class StripReader {
  /** Makes a strip of packed channels straight from the planes' transposed words. */
  interface Mixer {
    /** Whether it gains from strips that hold the chroma of two rows once. */
    boolean takesPairedRows();

    void mix(int[][] planes, int width, boolean pairsRows, int[] to);
  }

  /** Columns that are converted at a time, few enough to stay in the first-level cache. */
  private static final int CHUNK = 32;

  private final PixelSource source;
  private final ByteBuffer frame;
  private final int left;
  private final int width;
  private final SampleLoops loops;
  private final byte[] rowBytes;

  /** For each channel, its plane's rows as 32-bit words, transposed. Packed channels share one. */
  private final int[][] words;

  /** For each channel and column, the byte of the row at which its sample lies. */
  private final int[][] positions;

  private final int[] zeros = new int[CHUNK * LANES];
  private final int[][] chunk = new int[Layout.MAX_CHANNELS][];
  private final int[][] strip;
  private final ColorMix.Row @Nullable [] packedRows;
  private final @Nullable Mixer mixer;

  /**
   * Whether the latest strip has its even rows in the first half of the lanes, and its odd rows in
   * the second. Both halves then have the same chroma, which only the first holds.
   */
  private boolean pairsRows;

  StripReader(
      PixelSource source, ByteBuffer frame, Taps.Span columns, int channels, SampleLoops loops) {
    this.source = source;
    this.frame = frame;
    this.loops = loops;
    left = source.left() + columns.start();
    width = columns.end() - columns.start();
    Layout layout = source.layout();
    rowBytes = new byte[byteCount(layout.channels().get(0)) + Integer.BYTES];
    words = new int[layout.count()][];
    positions = new int[layout.count()][width];
    for (int index = 0; index < layout.count(); index++) {
      Layout.Channel channel = layout.channels().get(index);
      boolean shared = layout.isPacked() && index > 0;
      words[index] = shared ? words[0] : new int[wordCount(channel) * LANES];
      int inPixel = layout.isPacked() ? channel.offset() : 0;
      for (int x = 0; x < width; x++) {
        int sample = ((left + x) >> channel.shiftX()) - (left >> channel.shiftX());
        positions[index][x] = sample * channel.step() + inPixel;
      }
    }
    Arrays.setAll(chunk, index -> index < layout.count() ? new int[CHUNK * LANES] : zeros);
    ColorMix mix = source.mix();
    boolean packs = mix != null && channels == 3 && source.mixesToBytes();
    packedRows = mix != null && packs ? mix.rows().toArray(ColorMix.Row[]::new) : null;
    mixer = packedRows == null ? null : loops.stripMixer(layout, left, packedRows).orElse(null);
    strip = new int[packs ? 1 : channels][width * LANES];
  }

  /** Whether a strip is a single array, with three channels in the bytes of each word. */
  boolean packsChannels() {
    return packedRows != null;
  }

  /** Where the latest strip has a row, counted from its top. */
  int laneOf(int row) {
    return pairsRows ? row / 2 + row % 2 * (LANES / 2) : row;
  }

  /** For each channel, row {@code top + y} of column x at {@code 16 x + laneOf(y)}. */
  int[][] read(int top, int rows) {
    Layout layout = source.layout();
    pairsRows = mixer != null && mixer.takesPairedRows() && (source.top() + top) % 2 == 0;
    for (int index = 0; index < (layout.isPacked() ? 1 : layout.count()); index++) {
      Layout.Channel channel = layout.channels().get(index);
      for (int y = 0; y < rows; y += pairsRows && index > 0 ? 2 : 1) {
        int start = layout.rowStart(channel, source.top() + top + y);
        start += (left >> channel.shiftX()) * channel.step();
        frame.get(start, rowBytes, 0, byteCount(channel));
        transpose(rowBytes, wordCount(channel), words[index], laneOf(y));
      }
    }
    ColorMix mix = source.mix();
    if (mix == null) {
      for (int index = 0; index < strip.length; index++) {
        loops.extract(
            words[index], positions[index], 0, width, layout.type().mask(), strip[index], 0);
      }
    } else if (mixer != null) {
      mixer.mix(words, width, pairsRows, strip[0]);
    } else {
      for (int first = 0; first < width; first += CHUNK) {
        convert(mix, first, Math.min(first + CHUNK, width));
      }
    }
    return strip;
  }

  private void convert(ColorMix mix, int first, int end) {
    int mask = source.layout().type().mask();
    for (int index = 0; index < words.length; index++) {
      if (source.mixesIntegers()) {
        loops.extractAsFloats(words[index], positions[index], first, end, mask, chunk[index]);
      } else {
        loops.extract(words[index], positions[index], first, end, mask, chunk[index], 0);
      }
    }
    if (packedRows != null) {
      loops.mixToWords(chunk, packedRows, strip[0], first * LANES, (end - first) * LANES);
    } else {
      mix.apply(loops, chunk, zeros, strip, first * LANES, (end - first) * LANES);
    }
  }

  private static void transpose(byte[] row, int count, int[] to, int lane) {
    for (int word = 0; word < count; word++) {
      to[word * LANES + lane] = LittleEndian.word(row, word * Integer.BYTES);
    }
  }

  private int byteCount(Layout.Channel channel) {
    int samples = ((left + width - 1) >> channel.shiftX()) - (left >> channel.shiftX()) + 1;
    return samples * channel.step();
  }

  private int wordCount(Layout.Channel channel) {
    return (byteCount(channel) + Integer.BYTES - 1) / Integer.BYTES;
  }
}
