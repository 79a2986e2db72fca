package sparkframes.internal.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.testing.EachDevice;
import sparkframes.testing.QueryRun;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestSpark;

class FusedQueryTest {
  private static final String RGB = "frame_convert(frame, 'rgb24')";

  /** Its corner differs from row to row, and is null in one. */
  private static final String CROPPED =
      "frame_crop(" + RGB + ", int(nullif(frame_index, 2)), 1, 41, 33)";

  private static final String SMALL = "frame_resize(" + CROPPED + ", 16, 16, fit => 'contain')";
  private static final String TENSOR =
      "frame_to_tensor(" + SMALL + ", mean => 0.5, std => array(0.2, 0.3, 0.4))";

  @TempDir Path folder;

  @EachDevice
  void showsTheFusedChainAndGivesTheSeparateCallsTensors(TestDevice device) {
    Path clip = SyntheticClip.of(64, 48).frames(4).writeTo(folder.resolve("clip.mp4"));
    String from = " AS tensor FROM read_video('" + clip + "') ORDER BY frame_index";
    try (TestSpark spark = TestSpark.on(device)) {
      QueryRun fused = spark.run("SELECT " + TENSOR + from);
      QueryRun separate =
          spark.run("SELECT " + String.join(", ", RGB, CROPPED, SMALL, TENSOR) + from);

      fused.assertColumnar();
      assertThat(fused.explain())
          .contains("fused[frame_convert > frame_crop > frame_resize > frame_to_tensor]");
      assertThat(separate.explain()).doesNotContain("fused[");
      List<Object> tensors = fused.column("tensor");
      assertThat(tensors).isEqualTo(separate.column("tensor"));
      assertThat(tensors).map(Objects::isNull).containsExactly(false, false, true, false);
    }
  }
}
