package sparkframes.internal.ops.scene;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.ops.convert.FrameConvert;
import sparkframes.internal.ops.samples.Calls;
import sparkframes.internal.ops.samples.Picture;
import sparkframes.internal.value.Frame;
import sparkframes.internal.workspace.Workspace;
import sparkframes.testing.EachDevice;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestFrames;

class SceneTest {
  private static final FrameFunction SCORE = new SceneScore();
  private static final AdaptiveCuts DEFAULTS =
      new AdaptiveCuts(AdaptiveCuts.DEFAULT_THRESHOLD, AdaptiveCuts.DEFAULT_MIN_FRAMES);

  /** The figures are from PySceneDetect 0.7.3. */
  @EachDevice
  void givesTheScoresOfPySceneDetect(TestDevice device) {
    try (Workspace workspace = device.open()) {
      assertThat(patternScore(workspace, 200, 120)).isCloseTo(50.20081944444445, within(1e-9));
      assertThat(patternScore(workspace, 640, 360)).isCloseTo(47.55328595196759, within(1e-9));
      assertThat(patternScore(workspace, 333, 517)).isCloseTo(47.77236426767677, within(1e-9));
    }
  }

  @EachDevice
  void scoresAnyFormatAsItsRgb(TestDevice device) {
    try (Workspace workspace = device.open()) {
      for (String format : Picture.FORMATS) {
        Picture previous = Picture.random(301, 9, format, 1);
        Picture current = Picture.random(301, 9, format, 2);
        double expected =
            Calls.onCpu(
                SCORE,
                Calls.onCpu(new FrameConvert(), previous, "rgb24"),
                Calls.onCpu(new FrameConvert(), current, "rgb24"));
        assertThat(Calls.<Double>call(workspace, SCORE, previous, current))
            .as(format)
            .isPositive()
            .isEqualTo(expected);
      }
    }
  }

  @EachDevice
  void thePreviousFrameMayBeMissingOrOfAnotherSize(TestDevice device) {
    Picture dark = Picture.of(TestFrames.format(1, 1, "gray"), (c, x, y) -> 10);
    Picture light = Picture.of(TestFrames.format(9, 5, "rgb24"), (c, x, y) -> 100);
    try (Workspace workspace = device.open()) {
      assertThat(
              Calls.<Double>batch(
                  workspace,
                  SCORE,
                  List.of(
                      Arrays.asList(null, light),
                      List.of(dark, light),
                      List.of(light, light),
                      List.of(light, dark))))
          .containsExactly(0.0, 30.0, 0.0, 30.0);
    }
  }

  @EachDevice
  void rowsMayShareTheirFramesInAnyOrder(TestDevice device) {
    List<Picture> pictures =
        IntStream.range(0, 3).mapToObj(seed -> Picture.random(70, 6, "yuv420p", seed)).toList();
    List<int[]> pairs =
        IntStream.range(0, 81)
            .mapToObj(n -> List.of(new int[] {n / 27, n / 9 % 3}, new int[] {n / 3 % 3, n % 3}))
            .flatMap(List::stream)
            .toList();
    try (Workspace workspace = device.open();
        Scope scope = new Scope()) {
      List<Frame> frames =
          pictures.stream()
              .map(picture -> scope.own(TestFrames.of(workspace, picture.format(), picture.data())))
              .toList();
      assertThat(Calls.<Double>batch(workspace, SCORE, rowsOf(pairs, frames)))
          .isEqualTo(Calls.<Double>batch(workspace, SCORE, rowsOf(pairs, pictures)));
    }
  }

  @Test
  void aCutStandsOutFromItsNeighbours() {
    assertThat(DEFAULTS.find(scores(0, Map.of(20, 15.0, 40, 14.9)))).containsExactly(20);
    assertThat(DEFAULTS.find(scores(20, Map.of(20, 59.0, 40, 60.0)))).containsExactly(40);
    assertThat(new AdaptiveCuts(2, 15).find(scores(20, Map.of(20, 59.0, 40, 60.0))))
        .containsExactly(20, 40);
  }

  @Test
  void shotsHaveALeastLength() {
    double[] scores = scores(1, Map.of(10, 50.0, 15, 50.0, 29, 50.0, 45, 50.0, 58, 50.0));
    assertThat(DEFAULTS.find(scores)).containsExactly(15, 45);
    assertThat(new AdaptiveCuts(3, 1).find(scores)).containsExactly(10, 15, 29, 45);
    assertThat(DEFAULTS.find(new double[0])).isEmpty();
  }

  private static <T> List<List<T>> rowsOf(List<int[]> pairs, List<T> frames) {
    return pairs.stream().map(pair -> List.of(frames.get(pair[0]), frames.get(pair[1]))).toList();
  }

  private static double patternScore(Workspace workspace, int width, int height) {
    return Calls.call(
        workspace,
        SCORE,
        Picture.pattern(width, height, "rgb24", 1),
        Picture.pattern(width, height, "rgb24", 2));
  }

  private static double[] scores(double motion, Map<Integer, Double> peaks) {
    return IntStream.range(0, 60).mapToDouble(frame -> peaks.getOrDefault(frame, motion)).toArray();
  }
}
