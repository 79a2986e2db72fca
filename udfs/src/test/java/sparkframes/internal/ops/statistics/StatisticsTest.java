package sparkframes.internal.ops.statistics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sparkframes.internal.ops.samples.Calls;
import sparkframes.internal.ops.samples.Picture;
import sparkframes.internal.runtime.Workspace;
import sparkframes.testing.EachDevice;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestFrames;

class StatisticsTest {
  private static final int[][] SIZES = {{1, 1}, {7, 3}, {301, 127}};

  @EachDevice
  void meanAndDeviationFollowTheirFormulas(TestDevice device) {
    try (Workspace workspace = device.open()) {
      for (Picture picture : pictures()) {
        for (int channel = 0; channel < picture.format().pixelFormat().channelCount(); channel++) {
          double[] samples = picture.channel(channel);
          double mean = Arrays.stream(samples).average().orElseThrow();
          double variance =
              Arrays.stream(samples)
                  .map(value -> (value - mean) * (value - mean))
                  .average()
                  .orElseThrow();
          assertThat(Calls.<Double>call(workspace, new FrameMean(), picture, channel))
              .as("%s", picture.format())
              .isCloseTo(mean, within(1e-9));
          assertThat(Calls.<Double>call(workspace, new FrameStddev(), picture, channel))
              .as("%s", picture.format())
              .isCloseTo(Math.sqrt(variance), within(1e-9));
        }
      }
    }
  }

  @EachDevice
  void aFlatPictureHasNoDeviation(TestDevice device) {
    try (Workspace workspace = device.open()) {
      for (String format : List.of("gray16le", "grayf32le")) {
        Picture flat = Picture.of(TestFrames.format(9, 16_384, format), (c, x, y) -> 123_456.7);
        assertThat(Calls.<Double>call(workspace, new FrameStddev(), flat)).isZero();
        assertThat(Calls.<Double>call(workspace, new FrameMean(), flat))
            .isEqualTo(flat.at(0, 0, 0));
      }
    }
  }

  @EachDevice
  void eachRowOfABatchGetsItsOwnMean(TestDevice device) {
    List<List<Picture>> rows =
        IntStream.range(0, 70)
            .mapToObj(
                row ->
                    List.of(
                        Picture.of(
                            TestFrames.format(row < 67 ? 3 : 4, 3, "gray"), (c, x, y) -> row)))
            .toList();
    try (Workspace workspace = device.open()) {
      assertThat(Calls.<Double>batch(workspace, new FrameMean(), rows))
          .isEqualTo(IntStream.range(0, 70).asDoubleStream().boxed().toList());
    }
  }

  @Test
  void refusesAChannelThatIsNotThere() {
    Calls.assertRefused(
        "frame_mean: channel must be from 0 to 3, not -1.", new FrameMean(), null, -1);
    assertThatThrownBy(() -> Calls.onCpu(new FrameStddev(), Picture.random(2, 2, "gray", 0), 1))
        .hasMessageContaining("frame_stddev: channel must be 0 for a gray frame, not 1.");
  }

  private static List<Picture> pictures() {
    return Picture.FORMATS.stream()
        .flatMap(
            format -> Arrays.stream(SIZES).map(size -> Picture.random(size[0], size[1], format, 1)))
        .toList();
  }
}
