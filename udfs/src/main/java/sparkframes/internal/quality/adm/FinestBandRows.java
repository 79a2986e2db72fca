package sparkframes.internal.quality.adm;

import static jdk.incubator.vector.VectorOperators.ASHR;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static sparkframes.internal.quality.adm.AdmScale.BANDS;

import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;
import sparkframes.internal.function.VectorLoop;
import sparkframes.internal.quality.luma.RowFilters;

/**
 * {@link BandRows} for the finest scale, with the Vector API. This scale has three quarters of the
 * coefficients, and they have 16 bits, so lanes of 32 bits do. Loops run into the rows' slack.
 */
final class FinestBandRows implements BandRows {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
  private static final int LANES = INTS.length();

  private final AdmScale scale;
  private final int count;
  private final FinestWavelet wavelet;
  private final FinestRestoration restoration;
  private final FinestCubes cubes;

  /** The latest row of detail coefficients, indexed by frame and band. */
  private final int[][][] details;

  /** The restored and the added detail of the latest row, indexed by part and band. */
  private final int[][][] parts;

  /** By row, part and band: the weighted magnitudes. */
  private final int[][][][] signals;

  /** By row and masked part: what each place adds to the nine around it, from the column before. */
  private final int[][][] spread;

  /** By row and masked part: what each place adds to its own threshold beyond that. */
  private final int[][][] own;

  private final int[] columns;
  private final int[] thresholds;

  FinestBandRows(AdmScale scale, double gainLimit) {
    this.scale = scale;
    count = scale.x().count();
    wavelet = new FinestWavelet(scale);
    restoration = new FinestRestoration(count, gainLimit);
    cubes = new FinestCubes(scale);
    int length = count + RowFilters.SLACK;
    details = new int[2][BANDS][length];
    parts = new int[PARTS][BANDS][length];
    signals = new int[KEPT_ROWS][PARTS][BANDS][length];
    spread = new int[KEPT_ROWS][PARTS][length];
    own = new int[KEPT_ROWS][PARTS][length];
    columns = new int[length];
    thresholds = new int[length];
  }

  @Override
  public void transform(int frame, int[][] fourRows, int[] approximation) {
    wavelet.transform(fourRows, approximation, details[frame]);
  }

  @Override
  public long referenceCubes(int band) {
    return cubes.ofReference(details[0][band]);
  }

  @Override
  public void separate(int row) {
    restoration.restore(details[0], details[1], parts[AdmScale.RESTORED], parts[AdmScale.ADDED]);
    int slot = row % KEPT_ROWS;
    for (int part = 0; part < PARTS; part++) {
      weighBands(parts[part], signals[slot][part], spread[slot][1 - part], own[slot][1 - part]);
    }
  }

  private void weighBands(int[][] part, int[][] signal, int[] neighbours, int[] extra) {
    Arrays.fill(neighbours, 0);
    Arrays.fill(extra, 0);
    for (int index = 0; index < BANDS; index++) {
      int band = index;
      VectorLoop.run(() -> weigh(band, part[band], signal[band], neighbours, extra));
    }
    // These two are read only where the row reaches the band's edge.
    neighbours[0] = neighbours[2];
    neighbours[count + 1] = neighbours[count];
  }

  /** As {@link LongBandRows#weigh}. */
  private void weigh(int band, int[] part, int[] signal, int[] neighbours, int[] extra) {
    int weight = (int) scale.weight(band);
    int maskerRounding = (int) scale.maskerRounding(band);
    int neighbourShare = (int) scale.neighbourShare();
    int ownShare = (int) scale.ownShare();
    int shareRounding = (int) scale.shareRounding();
    int maskerShift = scale.maskerShift(band);
    int shareToTop = Short.SIZE - scale.shareShift();
    int end = count;
    for (int x = 0; x < end; x += LANES) {
      IntVector weighted = IntVector.fromArray(INTS, part, x).mul(weight);
      weighted.abs().intoArray(signal, x);
      // Shifting 16 bits to the top and back down wraps them, as libvmaf does.
      IntVector masker =
          weighted
              .add(maskerRounding)
              .lanewise(ASHR, maskerShift)
              .lanewise(LSHL, Short.SIZE)
              .lanewise(ASHR, Short.SIZE)
              .abs();
      IntVector around =
          masker
              .mul(neighbourShare)
              .add(shareRounding)
              .lanewise(LSHL, shareToTop)
              .lanewise(ASHR, Short.SIZE);
      IntVector here =
          masker
              .mul(ownShare)
              .add(shareRounding)
              .lanewise(LSHL, shareToTop)
              .lanewise(ASHR, Short.SIZE);
      IntVector.fromArray(INTS, neighbours, x + 1).add(around).intoArray(neighbours, x + 1);
      IntVector.fromArray(INTS, extra, x).add(here.sub(around)).intoArray(extra, x);
    }
  }

  @Override
  public void findThresholds(int part, int above, int row, int below) {
    int[] upper = spread[above % KEPT_ROWS][part];
    int[] level = spread[row % KEPT_ROWS][part];
    int[] lower = spread[below % KEPT_ROWS][part];
    int[] extra = own[row % KEPT_ROWS][part];
    VectorLoop.run(() -> sumAround(upper, level, lower, extra));
  }

  private void sumAround(int[] above, int[] level, int[] below, int[] extra) {
    int[] sums = columns;
    int[] results = thresholds;
    int end = count;
    for (int x = 0; x < end + 2; x += LANES) {
      IntVector.fromArray(INTS, above, x)
          .add(IntVector.fromArray(INTS, level, x))
          .add(IntVector.fromArray(INTS, below, x))
          .intoArray(sums, x);
    }
    for (int x = 0; x < end; x += LANES) {
      IntVector.fromArray(INTS, sums, x)
          .add(IntVector.fromArray(INTS, sums, x + 1))
          .add(IntVector.fromArray(INTS, sums, x + 2))
          .add(IntVector.fromArray(INTS, extra, x))
          .intoArray(results, x);
    }
  }

  @Override
  public long maskedCubes(int part, int band, int row) {
    return cubes.aboveThresholds(band, signals[row % KEPT_ROWS][part][band], thresholds);
  }
}
