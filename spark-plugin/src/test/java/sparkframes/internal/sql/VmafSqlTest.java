package sparkframes.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.conf.Settings;
import sparkframes.testing.EachDevice;
import sparkframes.testing.Shared;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestSpark;

class VmafSqlTest {
  @TempDir Path folder;

  @EachDevice
  void functionsOnFramesGiveTheScoresOfVideoQuality(TestDevice device) {
    SyntheticClip clip = SyntheticClip.of(96, 64).frames(5);
    String reference = clip.writeTo(folder.resolve("reference.mp4")).toString();
    String distorted = clip.bitRate(20_000).writeTo(folder.resolve("distorted.mp4")).toString();
    try (TestSpark spark = TestSpark.on(device)) {
      spark.set(Settings.VMAF_MODEL_DIR.key(), Shared.vmafModels().toString());
      List<?> expected =
          spark
              .run(
                  "SELECT vmaf FROM video_quality('%s', '%s', model => 'vmaf_v0.6.1neg') ORDER BY frame_index",
                  reference, distorted)
              .column("vmaf");
      String query =
          """
          SELECT vmaf(r.frame, d.frame,
                      vmaf_motion(lag(r.frame) OVER frames, r.frame, lead(r.frame) OVER frames),
                      model => 'vmaf_v0.6.1neg') AS vmaf
          FROM read_video('%s') r JOIN read_video('%s') d USING (frame_index)
          WINDOW frames AS (PARTITION BY r.path ORDER BY frame_index)
          ORDER BY frame_index
          """;
      assertThat(spark.run(query, reference, distorted).column("vmaf"))
          .hasSize(5)
          .isEqualTo(expected);
    }
  }
}
