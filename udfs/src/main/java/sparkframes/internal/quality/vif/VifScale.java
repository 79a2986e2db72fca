package sparkframes.internal.quality.vif;

import org.jspecify.annotations.Nullable;
import sparkframes.internal.quality.luma.RowFilters;
import sparkframes.internal.quality.luma.RowWindow;
import sparkframes.internal.value.FrameFormat;

/**
 * One scale of VIF on the CPU. Rows flow in from the top and on to the coarser scales, so the whole
 * pyramid works in a few rows that stay in the cache.
 */
final class VifScale {
  /** Each scale's Gaussian window, which also blurs the scale before it for halving. */
  private static final int[][] TAPS = {
    {7784, 7455, 6547, 5274, 3896, 2640, 1640, 935, 489},
    {14692, 12590, 7925, 3663, 1244},
    {26386, 16004, 3571},
    {43728, 10904}
  };

  private final int scale;
  private final int width;
  private final int height;
  private final int[] taps;
  private final int radius;
  private final boolean hasByteSamples;
  private final @Nullable VectorByteMoments byteMoments;
  private final RowFilters filters;
  private final Information information;
  private final @Nullable VifScale coarser;

  private final RowWindow reference;
  private final RowWindow distorted;
  private final RowWindow referenceSquared;
  private final RowWindow distortedSquared;
  private final RowWindow product;

  /** The moments after filtering down the columns alone. */
  private final Information.Moments columns;

  private final Information.Moments moments;
  private int rowsDone;

  VifScale(int scale, FrameFormat format, RowFilters filters, Information information) {
    this.scale = scale;
    this.filters = filters;
    this.information = information;
    width = format.width() >> scale;
    height = format.height() >> scale;
    taps = TAPS[scale];
    radius = taps.length - 1;
    hasByteSamples = scale == 0 && format.pixelFormat().bitDepth() == 8;
    byteMoments =
        hasByteSamples && filters.usesVectors() ? new VectorByteMoments(width, height, taps) : null;
    coarser = scale + 1 < Vif.SCALES ? new VifScale(scale + 1, format, filters, information) : null;
    reference = new RowWindow(width, height, radius);
    distorted = new RowWindow(width, height, radius);
    referenceSquared = new RowWindow(width, height, radius);
    distortedSquared = new RowWindow(width, height, radius);
    product = new RowWindow(width, height, radius);
    columns = new Information.Moments(newRow(), newRow(), newRow(), newRow(), newRow());
    moments = new Information.Moments(newRow(), newRow(), newRow(), newRow(), newRow());
  }

  int[] referenceRow(int y) {
    return reference.row(y);
  }

  int[] distortedRow(int y) {
    return distorted.row(y);
  }

  /** Takes row {@code y}, which has been written for both frames. */
  void accept(int y) {
    if (byteMoments != null) {
      byteMoments.accept(y, reference.row(y), distorted.row(y));
    } else {
      multiply(reference.row(y), reference.row(y), referenceSquared.row(y));
      multiply(distorted.row(y), distorted.row(y), distortedSquared.row(y));
      multiply(reference.row(y), distorted.row(y), product.row(y));
    }
    for (; reference.isReady(rowsDone, y); rowsDone++) {
      filterDown();
      filters.sumAcross(columns.reference(), taps, moments.reference(), width);
      filters.sumAcross(columns.distorted(), taps, moments.distorted(), width);
      filters.wideAcross(columns.referenceSquared(), taps, moments.referenceSquared(), width);
      filters.wideAcross(columns.distortedSquared(), taps, moments.distortedSquared(), width);
      filters.wideAcross(columns.product(), taps, moments.product(), width);
      information.add(scale, moments, width);
      int half = rowsDone / 2;
      if (coarser != null && rowsDone % 2 == 0 && half < height / 2) {
        halve(reference, coarser.referenceRow(half));
        halve(distorted, coarser.distortedRow(half));
        coarser.accept(half);
      }
    }
  }

  /**
   * Products of 8-bit samples end in 16 zero bits. Without them, their weighted sum fits an int.
   */
  private void multiply(int[] first, int[] second, int[] products) {
    int shift = hasByteSamples ? 16 : 0;
    for (int x = 0; x < width; x++) {
      products[x] = (first[x] * second[x]) >>> shift;
    }
  }

  private void filterDown() {
    if (byteMoments != null) {
      byteMoments.filterDown(rowsDone, columns);
      return;
    }
    samplesDown(reference, taps, columns.reference());
    samplesDown(distorted, taps, columns.distorted());
    productsDown(referenceSquared, columns.referenceSquared());
    productsDown(distortedSquared, columns.distortedSquared());
    productsDown(product, columns.product());
  }

  private void samplesDown(RowWindow samples, int[] window, int[] means) {
    filters.sumDown(samples.around(rowsDone, window.length - 1), window, means, width);
    RowFilters.round(means, window.length - 1 + width);
  }

  private void productsDown(RowWindow products, int[] means) {
    if (hasByteSamples) {
      filters.sumDown(products.around(rowsDone, radius), taps, means, width);
    } else {
      filters.wideDown(products.around(rowsDone, radius), taps, means, width);
    }
  }

  /**
   * Makes a row of the next scale. Two rows of the moments serve as scratch, since they have
   * already been added to the sums.
   */
  private void halve(RowWindow samples, int[] halved) {
    int[] blurred = moments.reference();
    samplesDown(samples, TAPS[scale + 1], columns.reference());
    filters.sumAcross(columns.reference(), TAPS[scale + 1], blurred, width);
    for (int x = 0; x < width / 2; x++) {
      halved[x] = (blurred[2 * x] + 32768) >>> 16;
    }
  }

  private int[] newRow() {
    return RowFilters.newRow(width);
  }
}
