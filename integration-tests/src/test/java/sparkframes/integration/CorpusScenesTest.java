package sparkframes.integration;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import sparkframes.testing.Shared;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestSpark;

/** {@code video_scenes} against PySceneDetect 0.7.3's adaptive detector, with its defaults. */
class CorpusScenesTest {
  private static final String CUTS =
      """
      SELECT substring_index(path, '/', -1), start_frame FROM video_scenes('%s', on_error => 'fail' %s)
      WHERE scene > 0 ORDER BY start_frame""";

  /** From its OpenCV backend. It finds no cut in the other files. */
  private static final Map<String, List<Long>> THEIRS =
      Map.ofEntries(
          entry("av1_gops.mp4", List.of(30L, 76L)),
          entry("h264_bikes.mp4", List.of(30L, 76L, 137L, 187L, 242L)),
          entry("h264_edit_list_trim.mp4", List.of(23L, 84L)),
          entry("h264_empty_edit.mp4", List.of(30L, 76L)),
          entry("h264_fragmented_gops.mp4", List.of(30L, 76L)),
          entry("h264_interlaced.ts", List.of(15L)),
          entry("h264_intra_refresh.mkv", List.of(30L, 76L)),
          entry("h264_open_gop.mp4", List.of(30L, 76L)),
          entry("h264_raw.h264", List.of(30L, 76L)),
          entry("h264_rotate90.mp4", List.of(30L, 76L)),
          entry("h264_size_change.ts", List.of(30L, 76L)),
          entry("hevc_10bit_gops.mp4", List.of(42L)),
          entry("hevc_open_gop.mkv", List.of(30L, 76L)),
          entry("mpeg2_open_gop.ts", List.of(30L, 76L)),
          entry("vp8_altref.webm", List.of(30L, 76L)),
          entry("vp9_10bit.webm", List.of(42L)),
          entry("vp9_altref.webm", List.of(30L, 76L)),
          // Its backends number frames by time and read the first stream. For these three, the
          // detector was handed the default stream's decoded frames, numbered from 0.
          entry("h264_starts_mid_gop.ts", List.of(58L)),
          entry("h264_two_video_streams.mp4", List.of(240L)),
          entry("h264_vfr.mp4", List.of(23L, 67L)));

  @ParameterizedTest
  @EnumSource(names = {"CPU", "CUDA"})
  void findsTheSameCutsAndNoOthers(TestDevice device) {
    try (TestSpark spark = TestSpark.on(device)) {
      assertThat(cuts(spark, "corpus/videos", "")).isEqualTo(THEIRS);
      assertThat(cuts(spark, "corpus/videos/h264_two_video_streams.mp4", ", stream => 0").values())
          .containsExactly(List.of(127L, 202L));
    }
  }

  private static Map<String, List<Long>> cuts(TestSpark spark, String path, String options) {
    Map<String, List<Long>> cuts = new TreeMap<>();
    for (Row row : spark.run(CUTS, Shared.path(path), options).rows()) {
      cuts.computeIfAbsent(row.getString(0), name -> new ArrayList<>()).add(row.getLong(1));
    }
    return cuts;
  }
}
