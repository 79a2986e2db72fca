package sparkframes.internal.ops.pixel;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a scaling sums and rounds. It filters along the rows first, and then down the columns. */
public sealed interface Arithmetic {
  /** Sums of floats, rounded only at the end if {@code maxSample} is that of an integer format. */
  record Floating(boolean rounds, int maxSample) implements Arithmetic {}

  /**
   * Sums of integers. Where a pass has several channels, {@code across} must give bytes.
   *
   * @param range applied between the two filters
   * @param dither added to the sums that {@code down} rounds
   */
  record Fixed(Rounding across, @Nullable RangeChange range, Rounding down, @Nullable Dither dither)
      implements Arithmetic {}

  /** Gives {@code (value gain + offset) >> shift}, at most the first rounding's highest value. */
  record RangeChange(int gain, long offset, int shift) {}

  /** Adds {@code pattern[8 (y % 8) + x % 8]} at pixel (x, y). */
  record Dither(List<Integer> pattern) {}
}
