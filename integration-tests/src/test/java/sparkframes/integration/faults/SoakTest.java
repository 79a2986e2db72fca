package sparkframes.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.runtime.FramesRuntime;
import sparkframes.internal.runtime.Gauges;
import sparkframes.testing.TestDevice;

/**
 * Five hundred short queries, some cancelled, leave the process level. Resident memory is only
 * level with a heap of fixed size, so run it with {@code -Dframes.long=true -Xms1g -Xmx1g
 * -XX:+AlwaysPreTouch}.
 */
class SoakTest {
  private static final long MIB = 1 << 20;

  private record Level(long deviceMib, long residentMib, int threads, int files) {}

  private int cancelled;

  @ParameterizedTest
  @EnumSource(names = {"CPU", "CUDA"})
  void memoryThreadsAndFilesStayLevel(TestDevice device, @TempDir Path folder) throws IOException {
    assumeTrue(Boolean.getBoolean("frames.long"), "Long: run with -Dframes.long=true.");
    FramesRuntime runtime = device.runtime();
    Path clip = SyntheticClip.of(320, 180).frames(12).gop(6).writeTo(folder.resolve("clip.mp4"));
    SparkSession spark = Jobs.sessionOn(device.setting());
    spark.conf().set("spark.frames.split.frames", "1");
    List<Dataset<Row>> queries =
        List.of(
            spark.sql(Jobs.means(clip)),
            spark.sql(Jobs.scores(clip, clip)),
            spark.sql(Jobs.means(clip)).limit(1));

    run(spark, queries, 100);
    Level before = measure(runtime);
    run(spark, queries, 500);
    Level after = measure(runtime);
    System.out.printf("%s: %s, then %s; %d cancelled%n", device, before, after, cancelled);

    assertThat(cancelled).isGreaterThan(10);
    assertThat(after.deviceMib()).isLessThanOrEqualTo(before.deviceMib() + 4);
    // The JIT is still compiling, and Spark's pools of threads come and go.
    assertThat(after.residentMib()).isLessThanOrEqualTo(before.residentMib() + 100);
    assertThat(after.threads()).isLessThanOrEqualTo(before.threads() + 8);
    assertThat(after.files()).isLessThanOrEqualTo(before.files() + 4);
  }

  private void run(SparkSession spark, List<Dataset<Row>> queries, int count) {
    for (int index = 0; index < count; index++) {
      Dataset<Row> query = queries.get(index % queries.size());
      if (index % 5 != 4) {
        assertThat(query.collectAsList()).isNotEmpty();
        continue;
      }
      CompletableFuture<List<Row>> job = CompletableFuture.supplyAsync(query::collectAsList);
      Jobs.await(() -> job.isDone() || Gauges.read().tasks() > 0);
      spark.sparkContext().cancelAllJobs();
      Throwable failure = job.handle((rows, thrown) -> thrown).join();
      if (failure != null) {
        assertThat(failure).hasMessageContaining("cancelled");
        cancelled++;
      }
      Jobs.assertNothingLive();
    }
  }

  private static Level measure(FramesRuntime runtime) throws IOException {
    Jobs.assertNothingLive();
    runtime.trim();
    long deviceBytes =
        Boolean.getBoolean("frames.sharedGpu")
            ? runtime.gauges().device().heldBytes()
            : -runtime.driverFreeBytes();
    long residentPages =
        Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
    return new Level(
        deviceBytes / MIB,
        residentPages * 4096 / MIB,
        ManagementFactory.getThreadMXBean().getThreadCount(),
        new File("/proc/self/fd").list().length);
  }
}
