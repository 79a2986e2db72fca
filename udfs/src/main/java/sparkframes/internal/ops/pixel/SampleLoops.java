package sparkframes.internal.ops.pixel;

import java.nio.ByteBuffer;
import java.util.Optional;
import sparkframes.internal.function.VectorApi;

/**
 * The inner loops of the CPU path, in plain Java. {@link VectorLoops} overrides them with the same
 * results. Floats are held as their bits, and every count is a multiple of {@link #LANES}.
 */
public class SampleLoops {
  /** The ints in the widest vector, and so the rows in a strip. */
  static final int LANES = 16;

  /** Adding this to a small float leaves its nearest integer in the low bits of the sum. */
  public static final float ROUNDER = 0x1p23f;

  public static final int ROUNDER_BITS = Float.floatToRawIntBits(ROUNDER);

  public static final SampleLoops FASTEST =
      VectorApi.isAvailable() ? VectorLoops.create() : new SampleLoops();

  SampleLoops() {}

  public static int padded(int count) {
    return (count + LANES - 1) / LANES * LANES;
  }

  public void widen(byte[] from, SampleType type, int[] to, int count) {
    switch (type) {
      case BYTE -> {
        for (int i = 0; i < count; i++) {
          to[i] = from[i] & 0xff;
        }
      }
      case SHORT -> {
        for (int i = 0; i < count; i++) {
          to[i] = LittleEndian.unsignedShort(from, 2 * i);
        }
      }
      case FLOAT -> {
        for (int i = 0; i < count; i++) {
          to[i] = LittleEndian.word(from, 4 * i);
        }
      }
    }
  }

  public void narrow(int[] from, SampleType type, byte[] to, int count) {
    switch (type) {
      case BYTE -> {
        for (int i = 0; i < count; i++) {
          to[i] = (byte) from[i];
        }
      }
      case SHORT -> {
        for (int i = 0; i < count; i++) {
          LittleEndian.putShort(to, 2 * i, from[i]);
        }
      }
      case FLOAT -> {
        for (int i = 0; i < count; i++) {
          LittleEndian.putWord(to, 4 * i, from[i]);
        }
      }
    }
  }

  /** Takes a column of samples from a strip of words for each byte position from first to end. */
  void extract(int[] words, int[] positions, int first, int end, int mask, int[] to, int toStart) {
    for (int column = first; column < end; column++) {
      int from = (positions[column] >> 2) * LANES;
      int shift = (positions[column] & 3) * 8;
      int start = toStart + (column - first) * LANES;
      for (int lane = 0; lane < LANES; lane++) {
        to[start + lane] = (words[from + lane] >>> shift) & mask;
      }
    }
  }

  void extractAsFloats(int[] words, int[] positions, int first, int end, int mask, int[] to) {
    extract(words, positions, first, end, mask, to, 0);
    toFloats(to, 0, (end - first) * LANES);
  }

  void toFloats(int[] values, int start, int count) {
    for (int i = start; i < start + count; i++) {
      values[i] = Float.floatToRawIntBits(values[i]);
    }
  }

  /** Floats to their nearest integers from 0 to {@code high}. Ties go to even, and NaN to 0. */
  void round(int[] values, int start, int count, int high) {
    for (int i = start; i < start + count; i++) {
      float value = Float.intBitsToFloat(values[i]);
      int bits = Float.floatToRawIntBits(value + ROUNDER);
      values[i] = value > 0 ? Math.min(bits - ROUNDER_BITS, high) : 0;
    }
  }

  void quantize(int[] sums, int start, int count, Rounding rounding) {
    for (int i = start; i < start + count; i++) {
      sums[i] = rounding.apply(sums[i]);
    }
  }

  void normalize(int[] values, int count, float white, float mean, float std) {
    for (int i = 0; i < count; i++) {
      values[i] = Float.floatToRawIntBits((Float.intBitsToFloat(values[i]) / white - mean) / std);
    }
  }

  void mix(int[] x, int[] y, int[] z, ColorMix.Row row, int[] to, int toStart, int count) {
    for (int i = 0; i < count; i++) {
      float sum =
          row.of(
              Float.intBitsToFloat(x[i]), Float.intBitsToFloat(y[i]), Float.intBitsToFloat(z[i]));
      to[toStart + i] = Float.floatToRawIntBits(sum);
    }
  }

  /** Mixes finite floats into three rounded bytes, the first lowest, in one word for each pixel. */
  void mixToWords(int[][] floats, ColorMix.Row[] rows, int[] to, int toStart, int count) {
    for (int i = 0; i < count; i++) {
      float x = Float.intBitsToFloat(floats[0][i]);
      float y = Float.intBitsToFloat(floats[1][i]);
      float z = Float.intBitsToFloat(floats[2][i]);
      to[toStart + i] =
          toByte(rows[0].of(x, y, z))
              | toByte(rows[1].of(x, y, z)) << 8
              | toByte(rows[2].of(x, y, z)) << 16;
    }
  }

  /**
   * A faster way to {@link #mixToWords} for strips from column {@code left} on, if there is one.
   */
  Optional<StripReader.Mixer> stripMixer(Layout layout, int left, ColorMix.Row[] rows) {
    return Optional.empty();
  }

  /** The same for whole rows. */
  Optional<PixelRowReader.Mixer> rowMixer(
      PixelSource source, ByteBuffer frame, int width, ColorMix.Row[] rows) {
    return Optional.empty();
  }

  /** A way to convert only the pixels of the pairs, if there is one. */
  Optional<PixelPairs> pixelPairs(PixelSource source, int width, int[] columns) {
    return Optional.empty();
  }

  private static int toByte(float value) {
    int rounded = Float.floatToRawIntBits(value + ROUNDER) - ROUNDER_BITS;
    // Without branches, which saturated colours would mispredict.
    int positive = rounded & ~(rounded >> 31);
    return (positive | (255 - positive) >> 31) & 0xff;
  }

  /**
   * Sums runs of {@code length} samples, {@code pitch} apart from {@code start} on, with the
   * weights of one output of a filter.
   */
  void weigh(int[] from, int start, int pitch, int[] weights, int[] to, int toStart, int length) {
    for (int i = 0; i < length; i += 4) {
      int first = 0;
      int second = 0;
      int third = 0;
      int fourth = 0;
      for (int tap = 0, at = start + i; tap < weights.length; tap++, at += pitch) {
        first += weights[tap] * from[at];
        second += weights[tap] * from[at + 1];
        third += weights[tap] * from[at + 2];
        fourth += weights[tap] * from[at + 3];
      }
      to[toStart + i] = first;
      to[toStart + i + 1] = second;
      to[toStart + i + 2] = third;
      to[toStart + i + 3] = fourth;
    }
  }

  /** As {@link #weigh} for a run of sixteen words, giving the sums of its three bytes. */
  void weighWords(int[] from, int start, int pitch, int[] weights, int[][] to, int toStart) {
    for (int lane = 0; lane < LANES; lane++) {
      int first = 0;
      int second = 0;
      int third = 0;
      for (int tap = 0; tap < weights.length; tap++) {
        int word = from[start + lane + tap * pitch];
        first += weights[tap] * (word & 0xff);
        second += weights[tap] * (word >> 8 & 0xff);
        third += weights[tap] * (word >> 16);
      }
      to[0][toStart + lane] = first;
      to[1][toStart + lane] = second;
      to[2][toStart + lane] = third;
    }
  }

  void weighFloats(
      int[] from, int start, int pitch, int[] weights, int[] to, int toStart, int length) {
    for (int i = 0; i < length; i++) {
      float sum = 0;
      for (int tap = 0, at = start + i; tap < weights.length; tap++, at += pitch) {
        sum += Float.intBitsToFloat(weights[tap]) * Float.intBitsToFloat(from[at]);
      }
      to[toStart + i] = Float.floatToRawIntBits(sum);
    }
  }
}
