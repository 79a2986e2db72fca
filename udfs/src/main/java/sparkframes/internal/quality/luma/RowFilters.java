package sparkframes.internal.quality.luma;

import jdk.incubator.vector.IntVector;
import sparkframes.internal.function.VectorApi;

/**
 * Symmetric filters over rows of unsigned integers. Taps are given from the centre outward, and a
 * whole filter's add up to 65536. An instance serves one thread.
 */
public abstract sealed class RowFilters permits PlainRowFilters, VectorRowFilters {
  /** Rows have this many spare elements, so that loops may run past the end. */
  public static final int SLACK = 96;

  /**
   * Whether VMAF's vector code pays. It needs x86's 256-bit vectors or wider, and the optimizing
   * compiler, without which it is many times slower than the plain code.
   */
  public static final boolean HAS_VECTORS =
      VectorApi.isAvailable()
          && System.getProperty("os.arch", "").matches("amd64|x86_64")
          && !System.getProperty("java.vm.info", "").matches(".*(interpreted|emulated-client).*")
          && Hardware.hasWideVectors();

  /** A class of its own, so that it is not loaded without the module. */
  private static final class Hardware {
    static boolean hasWideVectors() {
      return IntVector.SPECIES_PREFERRED.vectorBitSize() >= 256;
    }
  }

  public static RowFilters create(boolean useVectors) {
    return useVectors ? new VectorRowFilters() : new PlainRowFilters();
  }

  public static int[] newRow(int width) {
    return new int[width + SLACK];
  }

  public final boolean usesVectors() {
    return !(this instanceof PlainRowFilters);
  }

  abstract void widen(byte[] samples, int[] row, int count);

  abstract void widen(short[] samples, int shift, int[] row, int count);

  /**
   * The weighted sum of rows, modulo 2^32. It starts in {@code out} at the filter's radius, which
   * leaves room for the reflection that a filter across needs.
   */
  public abstract void sumDown(int[][] rows, int[] taps, int[] out, int width);

  /** The weighted mean of rows of 32-bit values, rounded, and placed as {@link #sumDown} does. */
  public abstract void wideDown(int[][] rows, int[] taps, int[] out, int width);

  /** The weighted sum along a row that {@link #sumDown} placed. It overwrites the row. */
  public final void sumAcross(int[] row, int[] taps, int[] out, int width) {
    sumAcrossPadded(padded(row, taps.length - 1, width), taps, out, width);
  }

  /** The weighted mean along a row that {@link #wideDown} placed. It overwrites the row. */
  public final void wideAcross(int[] row, int[] taps, int[] out, int width) {
    wideAcrossPadded(padded(row, taps.length - 1, width), taps, out, width);
  }

  /** Turns weighted sums of 16-bit values into rounded means. */
  public static void round(int[] sums, int width) {
    for (int x = 0; x < width; x++) {
      sums[x] = (sums[x] + 32768) >>> 16;
    }
  }

  abstract void sumAcrossPadded(int[] row, int[] taps, int[] out, int width);

  abstract void wideAcrossPadded(int[] row, int[] taps, int[] out, int width);

  private static int[] padded(int[] row, int radius, int width) {
    int last = radius + width - 1;
    for (int offset = 1; offset <= radius; offset++) {
      row[radius - offset] = row[radius + offset];
      row[last + offset] = row[last - offset];
    }
    return row;
  }
}
