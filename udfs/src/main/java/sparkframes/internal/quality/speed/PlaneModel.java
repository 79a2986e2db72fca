package sparkframes.internal.quality.speed;

import static sparkframes.internal.quality.speed.SpeedPlan.BLOCK_SAMPLES;

/**
 * One chroma plane as a Gaussian scale mixture: each block is a draw with the plane's covariance K,
 * scaled by a variance of its own.
 *
 * @param variances for each block; the first is negative if K is singular
 * @param logDeterminants for each block, log2 of det(variance K + noise I)
 */
record PlaneModel(float[] variances, float[] logDeterminants) {
  static final PlaneModel SINGULAR = new PlaneModel(new float[] {-1}, new float[1]);

  private static final double LN_2 = StrictMath.log(2);
  private static final double UNIT_ENTROPY = BLOCK_SAMPLES * log2(2 * Math.PI * Math.E);

  // For each weighting, the distorted plane's share in the variance that weighs an entropy.
  private static final double[] SHARE_FOR_REFERENCE = {0, 0, 1, 0.5, 0, 0, 0};
  private static final double[] SHARE_FOR_DISTORTED = {1, 0, 1, 0.5, 0.5, 0.25, 0.75};

  boolean isSingular() {
    return variances[0] < 0;
  }

  /** The mean difference of weighted entropies from this reference, or 0 without two models. */
  double distanceTo(PlaneModel distorted, SpeedOptions options) {
    if (isSingular() || distorted.isSingular()) {
      return 0;
    }
    double floor = BLOCK_SAMPLES * log2((1 + options.noiseFloor()) * options.noise());
    double referenceShare = SHARE_FOR_REFERENCE[options.weighting()];
    double distortedShare = SHARE_FOR_DISTORTED[options.weighting()];
    double total = 0;
    for (int block = 0; block < variances.length; block++) {
      if (Math.max(logDeterminants[block], distorted.logDeterminants[block]) >= floor) {
        double variance = variances[block];
        double change = distorted.variances[block] - variance;
        total +=
            Math.abs(
                entropy(block) * log2(1 + variance + referenceShare * change)
                    - distorted.entropy(block) * log2(1 + variance + distortedShare * change));
      }
    }
    return total / variances.length;
  }

  static double log2(double value) {
    return StrictMath.log(value) / LN_2;
  }

  private double entropy(int block) {
    return logDeterminants[block] + UNIT_ENTROPY;
  }
}
