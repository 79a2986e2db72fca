package sparkframes.internal.reading;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.runtime.Counter;
import sparkframes.testing.QueryRun;
import sparkframes.testing.TestSpark;

class ReadVideoTest {
  @TempDir static Path folder;
  private static Path clip;

  private final TestSpark spark = TestSpark.onCpu();

  @BeforeAll
  static void makeClip() {
    clip = SyntheticClip.of(64, 48).frames(50).gop(10).writeTo(folder.resolve("clip.mp4"));
  }

  @AfterEach
  void closeSession() {
    spark.close();
  }

  @Test
  void givesTheSameRowsThroughEveryDoor() {
    QueryRun run = spark.run("SELECT * FROM read_video('%s', fps => 5)", clip);
    assertThat(run.rows().get(0).schema().fieldNames())
        .containsExactly("path", "frame_index", "time_s", "pts", "is_key", "frame", "error");
    assertThat(run.<Long>column("frame_index"))
        .containsExactly(0L, 5L, 10L, 15L, 20L, 25L, 30L, 35L, 40L, 45L);
    assertThat(run.<String>column("path"))
        .containsOnly(spark.run("SELECT path FROM binaryFile.`%s`", clip).<String>value());
    assertThat(spark.run("SELECT * FROM video.`%s` WITH ('fps' = 5)", folder).rows())
        .isEqualTo(run.rows());
    assertThat(
            spark
                .session()
                .read()
                .format("video")
                .option("FPS", 5)
                .load(clip.toString())
                .collectAsList())
        .isEqualTo(run.rows());
  }

  @Test
  void batchesAreSizedInBytes() {
    spark.set("spark.frames.batch.bytes", 64 * 48 * 3 / 2 * 5);
    QueryRun run = spark.run("SELECT md5(frame.data) FROM read_video('%s')", clip);
    assertThat(run.metric(Counter.BATCHES)).isEqualTo(10);
    assertThat(run.metric(Counter.FRAMES_SOFTWARE)).isEqualTo(50);
  }

  @Test
  void decodesNothingWhereTheIndexIsEnough() {
    QueryRun run = spark.run("SELECT count(*) FROM read_video('%s') WHERE is_key", clip);
    assertThat(run.<Long>value()).isEqualTo(5);
    assertThat(run.metric(Counter.FRAMES_SOFTWARE)).isZero();
    assertThat(run.explain()).contains("index only");
  }
}
