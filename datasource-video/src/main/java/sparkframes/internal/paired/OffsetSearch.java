package sparkframes.internal.paired;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Finds by how many frames a distorted video is shifted, from the pictures. */
final class OffsetSearch {
  private static final double REACH_SECONDS = 2;
  private static final int MOST_REACH_FRAMES = 600;
  private static final int WINDOW_FRAMES = 48;
  private static final int MOST_WINDOWS = 6;
  private static final int LEAST_OVERLAP_FRAMES = 4;

  /** The best offset must leave less than this share of the second best's difference. */
  private static final double CLEAR_LEAD = 0.9;

  /** Pictures match if their difference is under this share of their own variance. */
  private static final double MATCH = 0.1;

  /** The squared difference that rounding alone can make, in units of the full range. */
  private static final double NOISE = 1e-6;

  private final Video reference;
  private final Video distorted;
  private final int reach;
  private final double[] distanceSums;
  private final int[] overlaps;
  private double varianceSum;
  private int framesSeen;

  private OffsetSearch(Video reference, Video distorted) {
    this.reference = reference;
    this.distorted = distorted;
    reach =
        (int) Math.min(MOST_REACH_FRAMES, Math.ceil(REACH_SECONDS * reference.framesPerSecond()));
    distanceSums = new double[2 * reach + 1];
    overlaps = new int[2 * reach + 1];
  }

  /** The k for which distorted frame n shows reference frame n + k. */
  static int find(Video reference, Video distorted) {
    return new OffsetSearch(reference, distorted).run();
  }

  private int run() {
    // The first window is long enough to get past frames that only the distorted video has.
    int firstEnd = Math.min(distorted.frameCount(), reach + WINDOW_FRAMES);
    compare(0, firstEnd);
    int rest = Math.min(distorted.frameCount(), reference.frameCount() + reach) - firstEnd;
    int stride = Math.max(WINDOW_FRAMES, rest / MOST_WINDOWS);
    // A video that opens on black or on a still says nothing yet, so look further in.
    for (int start = firstEnd; start < firstEnd + rest && !isClear(ranking()); start += stride) {
      compare(start, start + WINDOW_FRAMES);
    }
    List<Integer> ranking = ranking();
    int best = ranking.get(0);
    if (distance(best) > MATCH * varianceSum / framesSeen + 100 * NOISE) {
      throw Alignment.mismatch(
          "%s does not show the pictures of %s at any offset within %d frames; give offset, or"
              + " check that they are the same video.",
          distorted.name(), reference.name(), reach);
    }
    if (isClear(ranking) || isAsGoodAs(0, best)) {
      return isAsGoodAs(0, best) ? 0 : best;
    }
    throw Alignment.mismatch(
        "The pictures of %s fit those of %s as well at offset %d as at %d; give offset.",
        distorted.name(), reference.name(), best, ranking.get(1));
  }

  private void compare(int start, int end) {
    int referenceStart = Math.max(0, start - reach);
    List<Thumbnail> references = Thumbnail.read(reference, referenceStart, end + reach);
    List<Thumbnail> window = Thumbnail.read(distorted, start, end);
    for (int frame = 0; frame < window.size(); frame++) {
      varianceSum += window.get(frame).variance();
      framesSeen++;
      for (int offset = -reach; offset <= reach; offset++) {
        int at = start + frame + offset - referenceStart;
        if (at >= 0 && at < references.size()) {
          distanceSums[offset + reach] += window.get(frame).distanceTo(references.get(at));
          overlaps[offset + reach]++;
        }
      }
    }
  }

  /** Offsets from best to worst, leaving out those at which too few frames overlap to tell. */
  private List<Integer> ranking() {
    int most = IntStream.of(overlaps).max().orElseThrow();
    int least = Math.min(most, Math.max(LEAST_OVERLAP_FRAMES, most / 4));
    return IntStream.rangeClosed(-reach, reach)
        .filter(offset -> overlaps[offset + reach] >= least)
        .boxed()
        .sorted(Comparator.<Integer>comparingDouble(this::distance).thenComparing(Math::abs))
        .toList();
  }

  private boolean isClear(List<Integer> ranking) {
    return ranking.size() == 1 || !isAsGoodAs(ranking.get(1), ranking.get(0));
  }

  private boolean isAsGoodAs(int offset, int best) {
    return CLEAR_LEAD * distance(offset) <= distance(best) + NOISE;
  }

  private double distance(int offset) {
    return distanceSums[offset + reach] / overlaps[offset + reach];
  }
}
