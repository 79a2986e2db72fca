package sparkframes.internal.ops.pixel;

import static sparkframes.internal.ops.pixel.SampleLoops.LANES;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Scales a band of output columns on the host. Strips of the source are filtered along their rows
 * into a sliding window, from which each output row is summed as soon as its inputs are there.
 */
final class HostScaler {
  /** Bounds the window where a tall frame becomes a wide one. */
  private static final int MAX_WINDOW_SAMPLES = 1 << 18;

  private final Scaling.Pass pass;
  private final SampleLoops loops;
  private final int left;
  private final int width;
  private final int pitch;
  private final Taps.Span sourceColumns;
  private final int sourceRowsEnd;
  private final StripReader reader;
  private final int[][] filtered;

  /** Whether the window is a single array, with three channels in the bytes of each word. */
  private final boolean packsChannels;

  private final int[][] window;
  private final int[][] row;
  private int windowTop;
  private int windowEnd;

  static void run(Scaling.Pass pass, ByteBuffer source, ByteBuffer target, SampleLoops loops) {
    Taps down = pass.down();
    int reach = 0;
    for (int y = 0; y < down.outputs(); y++) {
      reach = Math.max(reach, down.isPadding(y) ? 0 : down.end(y) - down.firstOnward(y));
    }
    // The spare rows make the moves that slide the window rare.
    int windowRows = 2 * reach + 3 * LANES;
    int band = SampleLoops.padded(MAX_WINDOW_SAMPLES / windowRows);
    PixelRowWriter writer = new PixelRowWriter(pass.target(), target, pass.givesFloats(), loops);
    for (int left = 0; left < pass.target().width(); left += band) {
      int width = Math.min(band, pass.target().width() - left);
      HostScaler scaler = new HostScaler(pass, source, left, width, windowRows, loops);
      for (int y = 0; y < down.outputs(); y++) {
        writer.write(scaler.outputRow(y), left, y, width);
      }
    }
  }

  private HostScaler(
      Scaling.Pass pass,
      ByteBuffer source,
      int left,
      int width,
      int windowRows,
      SampleLoops loops) {
    this.pass = pass;
    this.loops = loops;
    this.left = left;
    this.width = width;
    int channels = pass.target().layout().count();
    pitch = SampleLoops.padded(width);
    Taps.Span span = pass.across().span(left, left + width);
    sourceColumns = span.end() == 0 ? new Taps.Span(0, 1) : span;
    sourceRowsEnd = pass.down().reach().end();
    reader = new StripReader(pass.source(), source, sourceColumns, channels, loops);
    filtered = new int[channels][width * LANES];
    packsChannels = channels == 3 && pass.arithmetic() instanceof Arithmetic.Fixed;
    window = new int[packsChannels ? 1 : channels][windowRows * pitch];
    row = new int[channels][pitch];
  }

  private int[][] outputRow(int y) {
    Taps down = pass.down();
    while (windowEnd < down.end(y)) {
      addStrip(down.firstOnward(y));
    }
    if (!down.isPadding(y)) {
      filterDown(y);
    }
    for (int channel = 0; channel < row.length; channel++) {
      int padding = pass.padding().get(channel);
      if (down.isPadding(y)) {
        Arrays.fill(row[channel], padding);
        continue;
      }
      for (int x = 0; x < width && pass.across().isPadding(left + x); x++) {
        row[channel][x] = padding;
      }
      for (int x = width - 1; x >= 0 && pass.across().isPadding(left + x); x--) {
        row[channel][x] = padding;
      }
    }
    return row;
  }

  private void addStrip(int firstRowNeeded) {
    if (firstRowNeeded >= windowEnd) {
      windowTop = firstRowNeeded;
      windowEnd = firstRowNeeded;
    } else if ((windowEnd - windowTop + LANES) * pitch > window[0].length) {
      for (int[] rows : window) {
        int from = (firstRowNeeded - windowTop) * pitch;
        System.arraycopy(rows, from, rows, 0, (windowEnd - firstRowNeeded) * pitch);
      }
      windowTop = firstRowNeeded;
    }
    int rows = Math.min(LANES, sourceRowsEnd - windowEnd);
    int[][] strip = reader.read(windowEnd, rows);
    filterAcross(strip);
    if (pass.arithmetic() instanceof Arithmetic.Fixed fixed) {
      for (int[] sums : filtered) {
        finishAcross(fixed, sums);
      }
    }
    if (packsChannels) {
      pack(filtered[0], filtered[1], filtered[2]);
    }
    for (int channel = 0; channel < window.length; channel++) {
      for (int y = 0; y < rows; y++) {
        int start = (windowEnd - windowTop + y) * pitch;
        copyLane(filtered[channel], reader.laneOf(y), window[channel], start, width);
      }
    }
    windowEnd += rows;
  }

  private static void pack(int[] first, int[] second, int[] third) {
    for (int i = 0; i < first.length; i++) {
      first[i] |= second[i] << 8 | third[i] << 16;
    }
  }

  private static void copyLane(int[] strip, int lane, int[] to, int start, int count) {
    for (int x = 0; x < count; x++) {
      to[start + x] = strip[x * LANES + lane];
    }
  }

  private void filterAcross(int[][] strip) {
    boolean asFloats = pass.arithmetic() instanceof Arithmetic.Floating;
    for (int channel = 0; channel < strip.length; channel++) {
      int[] samples = strip[channel];
      if (asFloats && !pass.source().givesFloats()) {
        loops.toFloats(samples, 0, samples.length);
      }
      for (int x = 0; x < width; x++) {
        int start = (pass.across().first(left + x) - sourceColumns.start()) * LANES;
        int[] weights = pass.across().weights(left + x);
        if (reader.packsChannels()) {
          loops.weighWords(samples, start, LANES, weights, filtered, x * LANES);
        } else if (asFloats) {
          loops.weighFloats(samples, start, LANES, weights, filtered[channel], x * LANES, LANES);
        } else {
          loops.weigh(samples, start, LANES, weights, filtered[channel], x * LANES, LANES);
        }
      }
    }
  }

  private void finishAcross(Arithmetic.Fixed fixed, int[] sums) {
    loops.quantize(sums, 0, sums.length, fixed.across());
    Arithmetic.RangeChange range = fixed.range();
    for (int i = 0; range != null && i < sums.length; i++) {
      long changed = ((long) sums[i] * range.gain() + range.offset()) >> range.shift();
      sums[i] = Math.min((int) changed, fixed.across().high());
    }
  }

  private void filterDown(int y) {
    int start = (pass.down().first(y) - windowTop) * pitch;
    int[] weights = pass.down().weights(y);
    for (int x = 0; packsChannels && x < pitch; x += LANES) {
      loops.weighWords(window[0], start + x, pitch, weights, row, x);
    }
    for (int channel = 0; channel < row.length; channel++) {
      int[] sums = row[channel];
      if (pass.arithmetic() instanceof Arithmetic.Fixed fixed) {
        if (!packsChannels) {
          loops.weigh(window[channel], start, pitch, weights, sums, 0, pitch);
        }
        finishDown(fixed, y, sums);
      } else if (pass.arithmetic() instanceof Arithmetic.Floating floating) {
        loops.weighFloats(window[channel], start, pitch, weights, sums, 0, pitch);
        if (floating.rounds()) {
          loops.round(sums, 0, pitch, floating.maxSample());
        }
      }
    }
  }

  private void finishDown(Arithmetic.Fixed fixed, int y, int[] sums) {
    Arithmetic.Dither dither = fixed.dither();
    for (int phase = 0; dither != null && phase < 8; phase++) {
      int noise = dither.pattern().get(8 * (y % 8) + phase);
      for (int x = phase; x < pitch; x += 8) {
        sums[x] += noise;
      }
    }
    loops.quantize(sums, 0, pitch, fixed.down());
  }
}
