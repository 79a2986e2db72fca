package sparkframes.internal.ops.scene;

import java.io.Serializable;
import java.util.stream.IntStream;

/**
 * Finds hard cuts as PySceneDetect's adaptive detector does: a frame starts a shot when its {@link
 * SceneScore} is high both in itself and against the two frames on each side, so that fast motion
 * is no cut. The last two frames have no such window, and never start one.
 *
 * @param threshold how many times the mean of its neighbours a score must be
 * @param minFrames the least length of every shot but the last
 */
public record AdaptiveCuts(double threshold, int minFrames) implements Serializable {
  public static final double DEFAULT_THRESHOLD = 3;
  public static final int DEFAULT_MIN_FRAMES = 15;

  private static final int WINDOW = 2;
  private static final double MIN_SCORE = 15;
  private static final double MAX_RATIO = 255;

  /** The positions of the frames that start a shot, but for the first, from consecutive scores. */
  public int[] find(double[] scores) {
    IntStream.Builder cuts = IntStream.builder();
    int shotStart = 0;
    for (int frame = WINDOW; frame < scores.length - WINDOW; frame++) {
      if (frame - shotStart >= minFrames && standsOut(scores, frame)) {
        cuts.add(frame);
        shotStart = frame;
      }
    }
    return cuts.build().toArray();
  }

  private boolean standsOut(double[] scores, int frame) {
    double around = 0;
    for (int distance = 1; distance <= WINDOW; distance++) {
      around += scores[frame - distance] + scores[frame + distance];
    }
    return scores[frame] >= MIN_SCORE
        && Math.min(MAX_RATIO, scores[frame] / (around / (2 * WINDOW))) >= threshold;
  }
}
