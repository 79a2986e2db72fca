package sparkframes.internal.quality.ssim;

/** The means of SSIM's three terms, and of their product, over the windows of one level. */
record Similarity(double luminance, double contrast, double structure, double product) {
  static final int TERMS = 4;

  /** Terms are summed as integers in this unit, so the order of the sum does not matter. */
  static final double FIXED_ONE = 0x1p32;

  static Similarity of(long[] sums, Pyramid.Level level) {
    double whole = FIXED_ONE * level.windowsAcross() * level.windowsDown();
    return new Similarity(
        (float) (sums[0] / whole),
        (float) (sums[1] / whole),
        (float) (sums[2] / whole),
        (float) (sums[3] / whole));
  }
}
