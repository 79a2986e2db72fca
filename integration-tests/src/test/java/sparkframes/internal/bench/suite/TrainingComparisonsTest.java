package sparkframes.internal.bench.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.bench.ClipLoop;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.testing.TestSpark;

class TrainingComparisonsTest {
  @Test
  void theChecksumsAreThoseOfTheSeedWhereItRepeats(@TempDir Path folder) {
    Path seed = SyntheticClip.of(32, 32).frames(32).writeTo(folder.resolve("seed.mp4"));
    Path repeated = ClipLoop.writePackets(seed, 96, folder.resolve("repeated.mp4"));
    Path other = SyntheticClip.of(32, 32).frames(48).writeTo(folder.resolve("other.mp4"));
    try (TestSpark spark = TestSpark.onCpu()) {
      List<Row> answers =
          Stream.of(seed, repeated, other)
              .map(video -> spark.run("%s", TrainingComparisons.checksumsOf(video)).rows().get(0))
              .toList();
      double expected = answers.get(0).getDouble(1);
      assertThat(answers.get(1).getLong(0)).isEqualTo(96);
      assertThat(answers.get(1).getDouble(1)).isCloseTo(expected, within(1e-12));
      assertThat(answers.get(2).getDouble(1)).isNotCloseTo(expected, within(1e-12));
    }
  }

  @Test
  void aWaitingWorkerRunsOnceItIsAsked() {
    String script = "read line && echo result 9 8 0.5 && echo result 2 8 0.5";
    assertThat(Trial.ofWaitingWorker(List.of("sh", "-c", script)).get())
        .isEqualTo(new Trial(List.of(4.0), Double.NaN, 9, 8, 0.5));
  }

  @Test
  void theSparseQueryAnswersWithTheMeanRedOfTheFramesThatThePeerIsGiven(@TempDir Path folder) {
    String video =
        "'" + SyntheticClip.of(32, 32).frames(960).writeTo(folder.resolve("a.mp4")) + "'";
    List<String> indices =
        IntStream.range(0, 4).mapToObj(TrainingComparisons::sparseIndices).toList();
    try (TestSpark spark = TestSpark.onCpu()) {
      Row answer =
          spark.run(TrainingComparisons.CLIPS, video, TrainingComparisons.SPARSE).rows().get(0);
      double expected =
          spark
              .run(
                  "SELECT avg(frame_mean(frame_resize(frame_convert(frame, 'rgb24'), 224, 224,"
                      + " 'bilinear'))) FROM read_video(%s, indices => '%s')",
                  video, String.join(",", indices))
              .value();
      assertThat(answer.getLong(0)).isEqualTo(64);
      assertThat(answer.getDouble(1)).isCloseTo(expected, within(1e-9));
    }
  }
}
