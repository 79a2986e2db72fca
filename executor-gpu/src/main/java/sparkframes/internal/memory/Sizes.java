package sparkframes.internal.memory;

import java.util.Locale;

/** Arithmetic on byte counts. */
public final class Sizes {
  private Sizes() {}

  /** Rounds up to a multiple of a power of two, and to one of eight steps in each doubling. */
  public static long sizeClass(long sizeBytes, long leastStep) {
    long step = Math.max(leastStep, Long.highestOneBit(sizeBytes) / 8);
    return Math.max(step, (sizeBytes + step - 1) & -step);
  }

  public static String describe(long bytes) {
    if (bytes < 1 << 10) {
      return bytes + " bytes";
    }
    int unit = Math.min(4, (63 - Long.numberOfLeadingZeros(bytes)) / 10);
    double amount = (double) bytes / (1L << (10 * unit));
    return String.format(Locale.ROOT, "%.1f %ciB", amount, " KMGT".charAt(unit));
  }
}
