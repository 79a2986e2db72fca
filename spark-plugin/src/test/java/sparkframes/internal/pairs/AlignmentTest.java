package sparkframes.internal.pairs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.frame.ColorTags;
import sparkframes.testing.QueryRun;
import sparkframes.testing.TestSpark;

class AlignmentTest {
  private static final String QUERY =
      "SELECT frame_index, distorted_frame_index, psnr_y"
          + " FROM video_quality('%s', '%s', metrics => 'psnr' %s)";

  @TempDir Path folder;
  private final TestSpark spark = TestSpark.onCpu().set("spark.frames.split.frames", 1);

  @AfterEach
  void close() {
    spark.close();
  }

  @Test
  void pairsByPositionWhateverTheContainerDoesToTimestamps() {
    SyntheticClip clip = clip(40).rate(30000, 1001);
    for (String options : List.of("", ", align => 'time'", ", align => 'auto'")) {
      QueryRun run = score(write(clip, "a.mp4"), write(clip, "a.mkv"), options);
      assertThat(run.<Long>column("frame_index")).isEqualTo(range(0, 40));
      assertThat(run.<Double>column("psnr_y")).containsOnly(60.0);
    }
  }

  @Test
  void givesBothCountsAndScoresTheOverlapOnRequest() {
    Path reference = write(clip(40), "a.mp4");
    Path shorter = write(clip(33), "b.mp4");
    assertThat(failure(reference, shorter, ""))
        .hasMessageContainingAll("a.mp4 has 40 frames", "b.mp4 has 33", "shortest");
    assertThat(failure(reference, shorter, ", align => 'time'")).hasMessageContaining("lasts");
    assertThat(score(reference, shorter, ", shortest => true").<Long>column("frame_index"))
        .isEqualTo(range(0, 33));
    assertThat(failure(reference, shorter, ", offset => 40")).hasMessageContaining("not overlap");
  }

  @ParameterizedTest
  @ValueSource(ints = {-50, -3, 1, 17, 50})
  void findsOffsetsOfUpToTwoSecondsEitherWay(int offset) {
    Path reference = write(clip(100).startingAt(50), "a.mp4");
    Path shifted = write(clip(100).startingAt(50 + offset).scaledTo(96, 64), "b.mp4");
    QueryRun given = score(reference, shifted, ", offset => " + offset);
    assertThat(given.<Long>column("frame_index"))
        .isEqualTo(range(Math.max(0, offset), Math.min(100, 100 + offset)));
    assertThat(given.<Long>column("distorted_frame_index").get(0)).isEqualTo(Math.max(0, -offset));
    assertThat(score(reference, shifted, ", align => 'auto'").rows()).isEqualTo(given.rows());
  }

  @Test
  void autoRefusesAnotherVideo() {
    assertThat(
            failure(
                write(clip(30), "a.mp4"), write(clip(30).seed(9), "b.mp4"), ", align => 'auto'"))
        .hasMessageContaining("give offset");
  }

  @Test
  void pairsAnotherFrameRateByTimeOnly() {
    Path reference = write(clip(40).rate(50), "a.mp4");
    Path halved = write(clip(20).rate(25), "b.mkv");
    assertThat(failure(reference, halved, ", shortest => true"))
        .hasMessageContainingAll("50.000", "25.000", "align => 'time'");
    assertThat(score(reference, halved, ", align => 'time'").<Long>column("frame_index"))
        .isEqualTo(LongStream.range(0, 20).map(frame -> 2 * frame).boxed().toList());
    assertThat(score(halved, reference, ", align => 'time'").<Long>column("frame_index"))
        .isEqualTo(LongStream.range(0, 40).map(frame -> frame / 2).boxed().toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {90, 180})
  void noticesARotationTagThatWasDropped(int degrees) {
    Path reference = write(clip(5).rotation(degrees), "a.mp4");
    Path untagged = write(clip(5), "b.mp4");
    assertThat(failure(reference, untagged, "")).hasMessageContaining("rotate => false");
    assertThat(score(reference, untagged, ", rotate => false").<Double>column("psnr_y"))
        .containsOnly(60.0);
  }

  @Test
  void refusesHdrAgainstSdr() {
    ColorTags hdr = new ColorTags("bt2020nc", "tv", "smpte2084", "bt2020");
    assertThat(failure(write(clip(3).color(hdr), "a.mkv"), write(clip(3), "b.mkv"), ""))
        .hasMessageContainingAll("a.mkv", "smpte2084");
  }

  private static SyntheticClip clip(int frames) {
    return SyntheticClip.of(160, 96).frames(frames).rate(25).gop(12);
  }

  private static List<Long> range(long start, long end) {
    return LongStream.range(start, end).boxed().toList();
  }

  private Path write(SyntheticClip clip, String name) {
    return clip.writeTo(folder.resolve(name));
  }

  private QueryRun score(Path reference, Path distorted, String options) {
    return spark.run(QUERY, reference, distorted, options);
  }

  private FramesException failure(Path reference, Path distorted, String options) {
    return spark.failureOf(QUERY, reference, distorted, options);
  }
}
