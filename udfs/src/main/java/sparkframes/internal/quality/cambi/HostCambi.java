package sparkframes.internal.quality.cambi;

import static sparkframes.internal.quality.cambi.CambiPlan.SCALES;
import static sparkframes.internal.quality.cambi.WindowCounts.NONE;

import java.util.Arrays;
import sparkframes.internal.frame.Frame;

/** CAMBI on the CPU. One instance keeps its buffers from frame to frame. */
final class HostCambi {
  private static final int DIGIT_BITS = 11;

  private final CambiPlan plan;
  private final FlatAreas flatAreas;
  private final Visibility.Step[] steps;
  private final int[][][] pictures = new int[SCALES][][];
  private final int[][][] masks = new int[SCALES][][];
  private final WindowCounts windows;
  private final float[] reciprocals;
  private final int[] contrasts;
  private int contrastCount;

  /** The windows count the levels that lie within a step of a visible one, from this one up. */
  private final int firstLevel;

  private final int levelCount;

  HostCambi(CambiPlan plan) {
    this.plan = plan;
    flatAreas = new FlatAreas(plan);
    steps = plan.steps();
    pictures[0] = flatAreas.levels();
    masks[0] = flatAreas.mask();
    for (int scale = 1; scale < SCALES; scale++) {
      pictures[scale] = new int[plan.height(scale)][plan.width(scale)];
      masks[scale] = new int[plan.height(scale)][plan.width(scale)];
    }
    firstLevel = plan.lowestLevel() - steps.length;
    levelCount = Math.max(0, plan.highestLevel() + steps.length + 1 - firstLevel);
    windows = new WindowCounts(levelCount, plan.width(0), plan.reach());
    int side = 2 * plan.reach() + 1;
    reciprocals = new float[side * side + 1];
    for (int count = 1; count < reciprocals.length; count++) {
      reciprocals[count] = 1f / count;
    }
    contrasts = new int[plan.pixels(0)];
  }

  double score(Frame frame) {
    flatAreas.find(frame);
    long[] sums = new long[SCALES];
    for (int scale = 0; scale < SCALES; scale++) {
      int[][] picture = pictures[scale];
      filterModes(picture);
      if (scale + 1 < SCALES) {
        halve(picture, pictures[scale + 1]);
        halve(masks[scale], masks[scale + 1]);
      }
      keepCounted(picture, masks[scale]);
      findContrasts(picture);
      sums[scale] = sumLargest(plan.pooledPixels(scale));
    }
    return plan.score(sums);
  }

  /** A 3 x 3 mode filter, across and then down. The first and last rows stay as they are. */
  private static void filterModes(int[][] picture) {
    int width = picture[0].length;
    int[][] across = new int[3][width];
    int[] left = new int[width];
    int[] right = new int[width];
    for (int y = 0; y < picture.length; y++) {
      int[] row = picture[y];
      System.arraycopy(row, 0, left, 1, width - 1);
      System.arraycopy(row, 1, right, 0, width - 1);
      left[0] = row[0];
      right[width - 1] = row[width - 1];
      modes(left, row, right, across[y % 3]);
      if (y >= 2) {
        modes(across[0], across[1], across[2], picture[y - 1]);
      }
    }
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

  private static void halve(int[][] picture, int[][] halved) {
    for (int y = 0; y < halved.length; y++) {
      int[] source = picture[2 * y];
      int[] row = halved[y];
      for (int x = 0; x < row.length; x++) {
        row[x] = source[2 * x];
      }
    }
  }

  /** Turns each level into its place in the windows' counts, or into NONE. */
  private void keepCounted(int[][] picture, int[][] mask) {
    for (int y = 0; y < picture.length; y++) {
      keepCounted(picture[y], mask[y], firstLevel, levelCount - 1);
    }
  }

  private static void keepCounted(int[] row, int[] mask, int firstLevel, int lastPlace) {
    for (int x = 0; x < row.length; x++) {
      int place = row[x] - firstLevel;
      row[x] = place | ((place | (lastPlace - place)) >> 31) | mask[x];
    }
  }

  /** Collects the contrasts that are not zero. Every row leaves again, which clears the counts. */
  private void findContrasts(int[][] picture) {
    int reach = plan.reach();
    int[] outside = new int[picture[0].length];
    Arrays.fill(outside, NONE);
    contrastCount = 0;
    for (int y = -reach; y <= picture.length + reach; y++) {
      windows.replace(
          y > reach ? picture[y - reach - 1] : outside,
          y + reach < picture.length ? picture[y + reach] : outside);
      if (y >= 0 && y < picture.length) {
        addContrasts(picture[y]);
      }
    }
  }

  private void addContrasts(int[] row) {
    int count = contrastCount;
    for (int x = 0; x < row.length; x++) {
      if (row[x] != NONE) {
        int contrast = contrast(row[x], x);
        contrasts[count] = contrast;
        count += -contrast >>> 31;
      }
    }
    contrastCount = count;
  }

  private int contrast(int place, int x) {
    int level = place + firstLevel;
    int same = windows.count(place, x);
    int largest = 0;
    for (int size = 1; size <= steps.length; size++) {
      Visibility.Step step = steps[size - 1];
      if (level >= step.lowestLevel() && level <= step.highestLevel()) {
        int other = Math.max(windows.count(place + size, x), windows.count(place - size, x));
        float contrast = (float) (step.weight() * same * other) * reciprocals[same + other];
        // Floats that are not negative order as their bits do, and an integer maximum is quicker.
        largest = Math.max(largest, Float.floatToRawIntBits(contrast));
      }
    }
    return (int) (Float.intBitsToFloat(largest) * CambiPlan.FIXED_ONE + 0.5f);
  }

  /** Finds the smallest pooled contrast a digit at a time, adding up those above it on the way. */
  private long sumLargest(int wanted) {
    int candidates = contrastCount;
    long sum = 0;
    for (int shift = 2 * DIGIT_BITS; shift >= 0 && candidates > wanted; shift -= DIGIT_BITS) {
      int[] histogram = new int[1 << DIGIT_BITS];
      int digitMask = histogram.length - 1;
      for (int index = 0; index < candidates; index++) {
        histogram[(contrasts[index] >> shift) & digitMask]++;
      }
      int digit = digitMask;
      for (; histogram[digit] < wanted; digit--) {
        wanted -= histogram[digit];
      }
      int kept = 0;
      for (int index = 0; index < candidates; index++) {
        int contrast = contrasts[index];
        int excess = ((contrast >> shift) & digitMask) - digit;
        sum += contrast & (-excess >> 31);
        if (excess == 0) {
          contrasts[kept++] = contrast;
        }
      }
      candidates = kept;
    }
    for (int index = 0; index < Math.min(candidates, wanted); index++) {
      sum += contrasts[index];
    }
    return sum;
  }
}
