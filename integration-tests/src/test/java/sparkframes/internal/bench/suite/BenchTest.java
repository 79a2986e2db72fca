package sparkframes.internal.bench.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.command.bench.Benchmarks;
import sparkframes.internal.conf.FramesConf;
import sparkframes.testing.CommandRun;

class BenchTest {
  @TempDir Path folder;
  private final StringWriter printed = new StringWriter();
  private Bench bench;

  @BeforeEach
  void makeBench() {
    Clips clips = new Clips(folder, folder, null);
    Benchmarks.Request request =
        new Benchmarks.Request(
            List.of(), null, folder, null, 1, 3, false, Map.of(), FramesConf.DEFAULTS);
    bench = new Bench(clips, request, new PrintWriter(printed));
  }

  @Test
  void theHelpListsTheWorkloads() {
    assertThat(CommandRun.of("bench", "--help").out()).contains("frames,", "ladder,", "placement");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 | no benchmark named quick | bench~quick",
        "2 | --runs must be at least 1 | bench~start-up~--runs~0",
        "2 | --earlier names no file | bench~first-query~--earlier~DIR/gone.jar",
        "1 | gone.mp4 does not exist | bench~start-up~--footage~DIR/gone.mp4",
        "1 | --footage must name a video | bench~start-up~--footage~DIR/text.mp4",
        "1 | --footage must name a video | bench~start-up~--footage~DIR",
        "1 | --clips must name a folder | bench~start-up~--clips~DIR/text.mp4"
      })
  void aMistakeGetsOneLine(int status, String naming, String commandLine) throws IOException {
    Files.writeString(folder.resolve("text.mp4"), "This is no video.");
    CommandRun run =
        CommandRun.of((Object[]) commandLine.replace("DIR", folder.toString()).split("~"));
    assertThat(run.err().lines()).singleElement().asString().contains(naming);
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).isEqualTo(status);
  }

  @Test
  void aWorkerProcessRunsTheQueriesWithTheSettings() {
    String query =
        "SELECT count(*), avg(id) FROM range(10) WHERE current_timezone() = 'Asia/Tokyo'";
    Map<String, String> settings =
        Map.of("spark.sql.session.timeZone", "Asia/Tokyo", "spark.frames.device", "cpu");
    Trial trial = Trial.ofWorker(new QueryWorker(List.of(query), 2, settings, false).command());
    assertThat(trial.speeds()).hasSize(2);
    assertThat(trial.frames()).isEqualTo(10);
    assertThat(trial.answer()).isEqualTo(4.5);
  }

  @Test
  void sidesThatAgreeGetTheRatioOfTheirMedians() {
    bench.compare(
        new Trial(List.of(10.0, 90.0, 30.0), 1, 1, 240, 50),
        new Trial(List.of(20.0, 1.0, 21.0), 1, 1, 240, 50.05),
        0.1);
    assertThat(printed.toString()).contains("50.00000 and 50.05000", "1.50 x");
  }

  @Test
  void anotherAnswerOrFrameCountFailsOnEitherSide() {
    Trial right = trial(240, 50);
    for (Trial wrong : List.of(trial(239, 50), trial(240, 50.2), trial(240, Double.NaN))) {
      assertThatThrownBy(() -> bench.compare(right, wrong, 0.1)).hasMessageContaining("disagree");
      assertThatThrownBy(() -> bench.compare(wrong, right, 0.1)).hasMessageContaining("disagree");
    }
    assertThat(printed.toString()).isEmpty();
  }

  @Test
  void oneScoreOutOfBoundsFails() {
    List<Double> ours = List.of(90.0, 80.0, 70.0);
    bench.compareScores(ours, new double[] {90, 80.00005}, 1e-4);
    assertThat(printed.toString()).contains("at most 5.0e-05");
    for (double wrong : List.of(80.0002, Double.NaN)) {
      assertThatThrownBy(() -> bench.compareScores(ours, new double[] {90, wrong, 70}, 1e-4))
          .hasMessageContaining("80.0 against " + wrong + " at frame 1");
    }
    assertThatThrownBy(() -> bench.compareScores(ours, new double[0], 1e-4))
        .hasMessageContaining("3 scores against 0");
  }

  @Test
  void aKeptClipMustBeWhatTheWorkloadsAssume() throws IOException {
    Path kept = SyntheticClip.of(64, 48).frames(5).writeTo(folder.resolve("ref.mp4"));
    assertThatThrownBy(bench.clips()::check)
        .hasMessageContaining(kept + " has 5 frames of 64 x 48")
        .hasMessageContaining("needs 240 frames of 1920 x 1080 h264");
    Files.writeString(kept, "This is no video.");
    assertThatThrownBy(bench.clips()::check).hasMessageContaining("ref.mp4 is not a video");
  }

  @Test
  void withoutFootageOrClipsItAsksForFootage() {
    assertThatThrownBy(() -> bench.clips().seed(Clips.Seed.DISTORTED))
        .hasMessageContaining("--footage");
  }

  private static Trial trial(int frames, double answer) {
    return new Trial(List.of(1.0), 1, 1, frames, answer);
  }
}
