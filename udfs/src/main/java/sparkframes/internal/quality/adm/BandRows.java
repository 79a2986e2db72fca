package sparkframes.internal.quality.adm;

/**
 * The arithmetic of one scale, on rows of wavelet coefficients. The distorted detail is separated
 * into two parts, what was restored and what was added, and each part masks the other.
 */
interface BandRows {
  int PARTS = 2;

  /** A row is masked by itself and by the rows above and below it. */
  int KEPT_ROWS = 3;

  static BandRows create(boolean useVectors, AdmScale scale, double gainLimit) {
    if (!useVectors) {
      return new PlainBandRows(scale, gainLimit);
    }
    return scale.isFinest()
        ? new FinestBandRows(scale, gainLimit)
        : new VectorBandRows(scale, gainLimit);
  }

  /** Makes the next row of the reference's (0) or the distorted frame's (1) bands. */
  void transform(int frame, int[][] fourRows, int[] approximation);

  /** The sum of the cubes of the reference's coefficients in the latest row. */
  long referenceCubes(int band);

  /** Separates and weighs the latest row. */
  void separate(int row);

  void findThresholds(int part, int above, int row, int below);

  /** The sum over a row of the cubes of what exceeds the latest masking thresholds. */
  long maskedCubes(int part, int band, int row);
}
