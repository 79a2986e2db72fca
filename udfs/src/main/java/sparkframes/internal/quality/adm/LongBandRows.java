package sparkframes.internal.quality.adm;

import static sparkframes.internal.quality.adm.AdmScale.BANDS;

import java.util.Arrays;
import sparkframes.internal.quality.luma.RowFilters;

/** {@link BandRows} for any scale, with the parts and their thresholds in longs. */
abstract sealed class LongBandRows implements BandRows permits PlainBandRows, VectorBandRows {
  final AdmScale scale;
  final double gainLimit;

  /** Coefficients in a row, and where the scored ones among them start and end. */
  final int count;

  final int scoredStart;
  final int scoredEnd;

  /** The restored and the added detail of the latest row, indexed by part and band. */
  final long[][][] parts;

  final long[] thresholds;

  /** By row, part and band: the weighted magnitudes. */
  private final long[][][][] signals;

  /** By row and masked part: what each place adds to the nine around it, from the column before. */
  private final long[][][] spread;

  /** By row and masked part: what each place adds to its own threshold beyond that. */
  private final long[][][] own;

  LongBandRows(AdmScale scale, double gainLimit) {
    this.scale = scale;
    this.gainLimit = gainLimit;
    count = scale.x().count();
    scoredStart = scale.x().margin() - scale.x().start();
    scoredEnd = scoredStart + scale.x().scoredCount();
    int length = count + RowFilters.SLACK;
    parts = new long[PARTS][BANDS][length];
    thresholds = new long[length];
    signals = new long[KEPT_ROWS][PARTS][BANDS][length];
    spread = new long[KEPT_ROWS][PARTS][length];
    own = new long[KEPT_ROWS][PARTS][length];
  }

  @Override
  public final void separate(int row) {
    fillParts();
    int slot = row % KEPT_ROWS;
    for (int part = 0; part < PARTS; part++) {
      long[] neighbours = spread[slot][1 - part];
      Arrays.fill(neighbours, 0);
      Arrays.fill(own[slot][1 - part], 0);
      for (int band = 0; band < BANDS; band++) {
        weigh(band, parts[part][band], signals[slot][part][band], neighbours, own[slot][1 - part]);
      }
      // These two are read only where the row reaches the band's edge.
      neighbours[0] = neighbours[2];
      neighbours[count + 1] = neighbours[count];
    }
  }

  @Override
  public final void findThresholds(int part, int above, int row, int below) {
    fillThresholds(
        spread[above % KEPT_ROWS][part],
        spread[row % KEPT_ROWS][part],
        spread[below % KEPT_ROWS][part],
        own[row % KEPT_ROWS][part]);
  }

  @Override
  public final long maskedCubes(int part, int band, int row) {
    return cubesAboveThresholds(band, signals[row % KEPT_ROWS][part][band]);
  }

  abstract void fillParts();

  /**
   * Fills {@code signal} with weighted magnitudes, and adds their shares to the two rows of
   * thresholds.
   */
  abstract void weigh(int band, long[] part, long[] signal, long[] neighbours, long[] extra);

  abstract void fillThresholds(long[] above, long[] level, long[] below, long[] extra);

  abstract long cubesAboveThresholds(int band, long[] signal);
}
