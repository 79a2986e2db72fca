package sparkframes.internal.quality.vif;

/** {@link Information}, a sample at a time. */
record PlainInformation(double gainLimit, long[] sums) implements Information {

  @Override
  public void add(int scale, Moments moments, int width) {
    int[] referenceMeans = moments.reference();
    int[] distortedMeans = moments.distorted();
    long kept = 0;
    long whole = 0;
    long flatVariance = 0;
    int flatCount = 0;
    for (int x = 0; x < width; x++) {
      int referenceMean = referenceMeans[x];
      int distortedMean = distortedMeans[x];
      int referenceVariance = moments.referenceSquared()[x] - times(referenceMean, referenceMean);
      int distortedVariance =
          Math.max(moments.distortedSquared()[x] - times(distortedMean, distortedMean), 0);
      if (referenceVariance < NOISE) {
        flatVariance += distortedVariance;
        flatCount++;
        continue;
      }
      whole += Logarithms.of(NOISE + referenceVariance) - NOISE_EXPONENT * Logarithms.ONE;
      int covariance = moments.product()[x] - times(referenceMean, distortedMean);
      if (covariance > 0 && distortedVariance > 0) {
        double gain = covariance / (referenceVariance + EPSILON);
        int noise = Math.max((int) (distortedVariance - gain * covariance), 0) + NOISE;
        double limited = gain < gainLimit ? gain : gainLimit;
        long signal = (long) (limited * limited * referenceVariance);
        kept += Logarithms.of(signal + noise) - Logarithms.of(noise);
      }
    }
    int at = scale * Vif.SUMS_PER_SCALE;
    sums[at + Vif.KEPT_INFORMATION] += kept;
    sums[at + Vif.REFERENCE_INFORMATION] += whole;
    sums[at + Vif.FLAT_VARIANCE] += flatVariance;
    sums[at + Vif.FLAT_COUNT] += flatCount;
  }

  private static int times(int first, int second) {
    return (int)
        ((Integer.toUnsignedLong(first) * Integer.toUnsignedLong(second) + (1L << 31)) >>> 32);
  }
}
