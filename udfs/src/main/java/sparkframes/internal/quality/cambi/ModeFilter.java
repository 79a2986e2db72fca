package sparkframes.internal.quality.cambi;

/** A 3 x 3 mode filter, across and then down. The first and last rows stay as they are. */
final class ModeFilter implements HostCambi.RowSink {
  private final int height;
  private final HostCambi.RowSink next;
  private final int[][] across;
  private final int[] left;
  private final int[] right;
  private final int[] filtered;
  private final int[] maskAbove;

  ModeFilter(int width, int height, HostCambi.RowSink next) {
    this.height = height;
    this.next = next;
    across = new int[3][width];
    left = new int[width];
    right = new int[width];
    filtered = new int[width];
    maskAbove = new int[width];
  }

  @Override
  public void accept(int y, int[] levels, int[] mask) {
    int last = levels.length - 1;
    System.arraycopy(levels, 0, left, 1, last);
    System.arraycopy(levels, 1, right, 0, last);
    left[0] = levels[0];
    right[last] = levels[last];
    modes(left, levels, right, across[y % 3]);
    if (y >= 2) {
      modes(across[0], across[1], across[2], filtered);
      next.accept(y - 1, filtered, maskAbove);
    }
    if (y == 0 || y == height - 1) {
      next.accept(y, levels, mask);
    }
    System.arraycopy(mask, 0, maskAbove, 0, mask.length);
  }

  /**
   * The value that two of three share, else the least. Java 17 vectorizes only short loops, and
   * none with a branch or {@code Math.min}.
   */
  private static void modes(int[] first, int[] second, int[] third, int[] out) {
    takeLesser(first, second, out);
    takeLesser(out, third, out);
    takeShared(first, second, out);
    takeShared(first, third, out);
    takeShared(second, third, out);
  }

  private static void takeLesser(int[] one, int[] other, int[] out) {
    for (int x = 0; x < out.length; x++) {
      int excess = one[x] - other[x];
      out[x] = other[x] + (excess & (excess >> 31));
    }
  }

  private static void takeShared(int[] one, int[] other, int[] out) {
    for (int x = 0; x < out.length; x++) {
      int areEqual = ((one[x] ^ other[x]) - 1) >> 31;
      out[x] ^= (out[x] ^ one[x]) & areEqual;
    }
  }
}
