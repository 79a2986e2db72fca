package sparkframes.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.memory.Waits;
import sparkframes.internal.nvdec.EmulatedNvdec;
import sparkframes.internal.nvdec.FakeCuvid.Call;
import sparkframes.internal.runtime.FramesRuntime;
import sparkframes.internal.runtime.Gauges;
import sparkframes.internal.runtime.Runtimes;
import sparkframes.internal.startup.Preloading;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestSpark;
import sparkframes.testing.device.EmulatedKernels;
import sparkframes.testing.device.FakeDriver;

/** Planning a query prepares the GPU for its tasks. */
@Timeout(120)
class FirstQueryTest {
  private static final String MEANS = "SELECT frame_mean(frame) FROM read_video('%s')";

  @TempDir static Path folder;
  private static Path clip;

  private final Scope owned = new Scope();
  private final TestSpark spark = owned.own(TestSpark.on(TestDevice.EMULATED));

  @BeforeAll
  static void encode() {
    clip = SyntheticClip.of(64, 48).frames(20).gop(5).writeTo(folder.resolve("clip.mp4"));
  }

  @AfterEach
  void close() {
    owned.close();
  }

  @Test
  void theGpuOpensWhenAQueryWithAFrameFunctionIsOptimized() {
    FakeDriver driver = new FakeDriver(new EmulatedKernels());
    owned.own(Runtimes.install(owned.own(new FramesRuntime(driver))));

    Preloading unneeded = Preloading.startWithFirstQuery();
    Dataset<Row> means = spark.sql(MEANS, clip);
    spark.sql("SELECT count(*) FROM read_video('%s')", clip).queryExecution().optimizedPlan();
    unneeded.close();
    assertThat(driver.opened()).isEmpty();

    Preloading needed = Preloading.startWithFirstQuery();
    means.queryExecution().optimizedPlan();
    needed.close();
    assertThat(driver.opened()).hasSize(1);
  }

  @Test
  void planningAScanCreatesADecoderForEachTask() {
    assumeTrue(Runtime.getRuntime().availableProcessors() >= 4, "It needs four cores.");
    EmulatedNvdec nvdec = owned.own(new EmulatedNvdec());
    owned.own(Runtimes.install(nvdec.runtime()));
    owned.own(Preloading.startWithFirstQuery());
    spark.set("spark.sql.leafNodeDefaultParallelism", 200).set(Settings.SPLIT_FRAMES.key(), 1);

    spark.sql(MEANS, clip).queryExecution().toRdd();
    while (nvdec.cuvid().count(Call.CREATE_DECODER) == 0 || Gauges.read().tasks() > 0) {
      Waits.pause(5);
    }
    assertThat(nvdec.cuvid().count(Call.CREATE_DECODER)).isEqualTo(4);
  }
}
