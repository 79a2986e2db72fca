package sparkframes.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.bench.ClipLoop;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.memory.Waits;
import sparkframes.internal.runtime.FramesRuntime;
import sparkframes.internal.workspace.Counter;
import sparkframes.testing.QueryRun;
import sparkframes.testing.TestDevice;

/**
 * Large video on sixteen threads under a cap, on a real GPU. The peak is read from the driver,
 * which counts all processes, so nothing else may use the card; {@code -Dframes.sharedGpu=true}
 * reads the runtime's own gauge instead.
 */
class LargeVideoTest {
  private static final long GIB = 1L << 30;

  @TempDir static Path folder;
  private static FramesRuntime runtime;
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    runtime = TestDevice.CUDA.runtime();
    spark = Jobs.startLocal(16, 1);
  }

  @AfterAll
  static void stop() {
    if (spark != null) {
      spark.stop();
    }
  }

  @Test
  void sixteenTasksScore4kUnder2Gib() {
    List<Path> pair = IntStream.range(0, 2).parallel().mapToObj(LargeVideoTest::rung).toList();
    QueryRun capped = assertRunsUnder(2 * GIB, Jobs.scores(pair.get(0), pair.get(1)), 64);
    assertThat(capped.nodes(BatchScanExec.class).get(0).inputPartitions().size())
        .isGreaterThanOrEqualTo(16);
    assertThat(capped.metric(Counter.MEMORY_WAIT_TIME)).isPositive();
  }

  @Test
  void a4kLadderOfFiveUnder2Gib() {
    List<Path> rungs = IntStream.range(0, 6).parallel().mapToObj(LargeVideoTest::rung).toList();
    assertRunsUnder(2 * GIB, Jobs.scores(rungs.get(0), folder.resolve("rung-[1-5].mp4")), 5 * 64);
  }

  @Test
  void tenBit8kUnder4Gib() {
    SyntheticClip recipe = SyntheticClip.of(960, 540).scaledTo(7680, 4320).frames(1).gop(1);
    Path clip = looped("8k.mov", recipe.codec(SyntheticClip.Codec.PRORES), 6);
    assertRunsUnder(4 * GIB, Jobs.scores(clip, clip), 6);
  }

  @Test
  void aGopOf3000FramesUnder128Mib() {
    // OpenH264 would add keyframes of its own.
    SyntheticClip recipe = SyntheticClip.of(320, 180).codec(SyntheticClip.Codec.VP9);
    Path clip = recipe.frames(3000).gop(3000).writeTo(folder.resolve("one-gop.mp4"));
    String keyframes = "SELECT count(*) FROM read_video('%s') WHERE is_key".formatted(clip);
    assertThat(Jobs.run(spark, keyframes).<Long>value()).isEqualTo(1);
    assertRunsUnder(GIB / 8, Jobs.scores(clip, clip), 3000);
  }

  private static QueryRun assertRunsUnder(long capBytes, String sql, int rows) {
    QueryRun free = Jobs.run(spark, sql, "device=gpu");
    runtime.trim();
    long freeBefore = runtime.driverFreeBytes();
    CompletableFuture<QueryRun> job =
        CompletableFuture.supplyAsync(
            () -> Jobs.run(spark, sql, "device=gpu", "split.frames=1", "gpu.memory=" + capBytes));
    long driverPeak = 0;
    while (!job.isDone()) {
      driverPeak = Math.max(driverPeak, freeBefore - runtime.driverFreeBytes());
      Waits.pause(1);
    }
    QueryRun capped = job.join();
    long ownPeak = runtime.gauges().device().peakBytes();
    System.out.printf(
        "%d rows under %d MiB: the driver's peak %d MiB, ours %d MiB, %d retries%n",
        rows,
        capBytes >> 20,
        driverPeak >> 20,
        ownPeak >> 20,
        capped.metric(Counter.MEMORY_RETRIES));

    assertThat(capped.rows()).hasSize(rows).containsExactlyInAnyOrderElementsOf(free.rows());
    for (Counter same : List.of(Counter.CPU_FALLBACKS, Counter.ROW_BY_ROW_CALLS)) {
      assertThat(capped.metric(same)).as(same.description()).isZero();
    }
    assertThat(capped.metric(Counter.DECODER_FALLBACKS) > 0)
        .as("whether the GPU left a file to software")
        .isEqualTo(free.metric(Counter.DECODER_FALLBACKS) > 0);
    assertThat(Boolean.getBoolean("frames.sharedGpu") ? ownPeak : driverPeak)
        .isBetween(1L, capBytes);
    Jobs.assertNothingLive();
    return capped;
  }

  /** The reference, and then ever smaller encodes of it. */
  private static Path rung(int step) {
    int height = new int[] {2160, 2160, 1440, 1080, 720, 360}[step];
    SyntheticClip recipe = SyntheticClip.of(960, 540).scaledTo(height * 16 / 9, height);
    return looped("rung-" + step + ".mp4", recipe.frames(4).bitRate(40_000_000 >> step), 16);
  }

  private static Path looped(String name, SyntheticClip recipe, int times) {
    Path file = folder.resolve(name);
    return Files.exists(file)
        ? file
        : ClipLoop.write(recipe.writeTo(folder.resolve("once-" + name)), times, file);
  }
}
