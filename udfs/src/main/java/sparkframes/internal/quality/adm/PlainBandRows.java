package sparkframes.internal.quality.adm;

import static sparkframes.internal.quality.adm.AdmScale.BANDS;
import static sparkframes.internal.quality.adm.AdmScale.TAP0;
import static sparkframes.internal.quality.adm.AdmScale.TAP1;
import static sparkframes.internal.quality.adm.AdmScale.TAP2;
import static sparkframes.internal.quality.adm.AdmScale.TAP3;
import static sparkframes.internal.quality.adm.AdmScale.half;

/** {@link BandRows}, a coefficient at a time. */
final class PlainBandRows extends LongBandRows {
  private static final int ONE = 1 << 15;

  /** The latest row of detail coefficients, indexed by frame and band. */
  private final int[][][] details;

  private final int[] low;
  private final int[] high;

  PlainBandRows(AdmScale scale, double gainLimit) {
    super(scale, gainLimit);
    details = new int[2][BANDS][count];
    low = new int[2 * count + 2];
    high = new int[2 * count + 2];
  }

  @Override
  public void transform(int frame, int[][] fourRows, int[] approximation) {
    int centre = scale.inputCentre();
    int downShift = scale.downShift();
    for (int x = 0; x < low.length; x++) {
      int first = fourRows[0][x] - centre;
      int second = fourRows[1][x] - centre;
      int third = fourRows[2][x] - centre;
      int fourth = fourRows[3][x] - centre;
      low[x] = lowPass(first, second, third, fourth, downShift);
      high[x] = highPass(first, second, third, fourth, downShift);
    }
    int shift = scale.acrossShift();
    int[][] bands = details[frame];
    for (int x = 0; x < count; x++) {
      int at = 2 * x;
      approximation[x] = lowPass(low[at], low[at + 1], low[at + 2], low[at + 3], shift);
      bands[0][x] = lowPass(high[at], high[at + 1], high[at + 2], high[at + 3], shift);
      bands[1][x] = highPass(low[at], low[at + 1], low[at + 2], low[at + 3], shift);
      bands[2][x] = highPass(high[at], high[at + 1], high[at + 2], high[at + 3], shift);
    }
  }

  private static int lowPass(long first, long second, long third, long fourth, int shift) {
    return (int)
        ((TAP0 * first + TAP1 * second + TAP2 * third + TAP3 * fourth + half(shift)) >> shift);
  }

  private static int highPass(long first, long second, long third, long fourth, int shift) {
    return lowPass(-fourth, third, -second, first, shift);
  }

  @Override
  public long referenceCubes(int band) {
    long squareRounding = scale.referenceSquareRounding();
    int squareShift = scale.referenceSquareShift();
    int cubeShift = scale.referenceCubeShift();
    int[] detail = details[0][band];
    long sum = 0;
    for (int x = scoredStart; x < scoredEnd; x++) {
      long size = Math.abs(detail[x]);
      sum +=
          (((size * size + squareRounding) >>> squareShift) * size + half(cubeShift)) >>> cubeShift;
    }
    return sum;
  }

  @Override
  void fillParts() {
    int[][] reference = details[0];
    int[][] distorted = details[1];
    for (int x = 0; x < count; x++) {
      boolean isEnhanced =
          isAligned(reference[0][x], reference[1][x], distorted[0][x], distorted[1][x]);
      for (int band = 0; band < BANDS; band++) {
        int restored = restored(reference[band][x], distorted[band][x], isEnhanced, gainLimit);
        parts[AdmScale.RESTORED][band][x] = restored;
        parts[AdmScale.ADDED][band][x] = (long) distorted[band][x] - restored;
      }
    }
  }

  static boolean isAligned(double firstX, double firstY, double secondX, double secondY) {
    double dot = (float) (firstX * secondX + firstY * secondY);
    double first = (float) (firstX * firstX + firstY * firstY);
    double second = (float) (secondX * secondX + secondY * secondY);
    return dot >= 0 & dot * dot >= AdmScale.COSINE_SQUARED * first * second;
  }

  /**
   * The reference times the ratio of the two, which is taken by a 15-bit reciprocal and clamped.
   */
  static int restored(int reference, int distorted, boolean isEnhanced, double gainLimit) {
    int size = Math.max(Math.abs(reference), 1);
    int dropped = Math.max(17 - Integer.numberOfLeadingZeros(size), 0);
    int reciprocal = (1 << 30) / ((size + (int) half(dropped)) >>> dropped);
    long quotient = (long) reciprocal * distorted * Integer.signum(reference);
    long unclamped = (quotient + half(15 + dropped)) >> (15 + dropped);
    long ratio = Math.min(Math.max(unclamped, 0), ONE);
    int restored = (int) ((ratio * reference + ONE / 2) >> 15);
    if (isEnhanced && ratio > 0) {
      int limit = (int) (restored * gainLimit);
      return reference > 0 ? Math.min(limit, distorted) : Math.max(limit, distorted);
    }
    return restored;
  }

  @Override
  void weigh(int band, long[] part, long[] signal, long[] neighbours, long[] extra) {
    long weight = scale.weight(band);
    int signalShift = scale.signalShift();
    long maskerRounding = scale.maskerRounding(band);
    int maskerShift = scale.maskerShift(band);
    int spare = scale.maskerSpareBits();
    long neighbourShare = scale.neighbourShare();
    long ownShare = scale.ownShare();
    long shareRounding = scale.shareRounding();
    int shareShift = scale.shareShift();
    for (int x = 0; x < count; x++) {
      long weighted = weight * part[x];
      signal[x] = Math.abs((int) ((weighted + half(signalShift)) >> signalShift));
      long masker = Math.abs((weighted + maskerRounding) >> maskerShift << spare >> spare);
      long around = (neighbourShare * masker + shareRounding) >> shareShift << spare >> spare;
      long here = (ownShare * masker + shareRounding) >> shareShift << spare >> spare;
      neighbours[x + 1] += around;
      extra[x] += here - around;
    }
  }

  @Override
  void fillThresholds(long[] above, long[] level, long[] below, long[] extra) {
    long left = above[scoredStart] + level[scoredStart] + below[scoredStart];
    long middle = above[scoredStart + 1] + level[scoredStart + 1] + below[scoredStart + 1];
    for (int x = scoredStart; x < scoredEnd; x++) {
      long right = above[x + 2] + level[x + 2] + below[x + 2];
      thresholds[x] = left + middle + right + extra[x];
      left = middle;
      middle = right;
    }
  }

  @Override
  long cubesAboveThresholds(int band, long[] signal) {
    int thresholdShift = scale.thresholdShift(band);
    int squareShift = scale.squareShift(band);
    int cubeShift = scale.cubeShift(band);
    long sum = 0;
    for (int x = scoredStart; x < scoredEnd; x++) {
      long visible = Math.max((int) (signal[x] - (thresholds[x] << thresholdShift)), 0);
      long square = (int) ((visible * visible + half(squareShift)) >> squareShift);
      sum += (square * visible + half(cubeShift)) >> cubeShift;
    }
    return sum;
  }
}
