package sparkframes.internal.startup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.clip.SyntheticClip.Codec;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.decode.DecodedFrame;
import sparkframes.internal.decode.VideoReader;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.io.ReadingOptions;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.memory.Waits;
import sparkframes.internal.nvdec.EmulatedNvdec;
import sparkframes.internal.nvdec.FakeCuvid.Call;
import sparkframes.internal.runtime.Gauges;
import sparkframes.internal.runtime.Runtimes;
import sparkframes.internal.workspace.Workspace;

@Timeout(60)
class PreloadingTest {
  @TempDir Path folder;
  private final Scope owned = new Scope();
  private final EmulatedNvdec nvdec = owned.own(new EmulatedNvdec());

  @BeforeEach
  void install() {
    owned.own(Runtimes.install(nvdec.runtime()));
  }

  @AfterEach
  void close() {
    owned.close();
  }

  @Test
  void theFirstLargeScanFindsADecoderForEachReader() throws InterruptedException {
    Path clip = SyntheticClip.of(64, 48).writeTo(folder.resolve("clip.mp4"));
    assertThat(decodersAfter(clip, 2, 5, 9)).isEqualTo(5);
  }

  @Test
  void anEarlierDecoderIsNotCopiedForAVideoThatNvdecWillNotRead() throws InterruptedException {
    Path h264 = SyntheticClip.of(64, 48).writeTo(folder.resolve("clip.mp4"));
    Path mpeg4 = SyntheticClip.of(64, 48).codec(Codec.MPEG4).writeTo(folder.resolve("clip.avi"));
    try (Workspace workspace = nvdec.open(FramesConf.DEFAULTS);
        VideoReader reader = openFirstFrame(workspace, h264)) {
      ((DecodedFrame) reader.next()).close();
    }
    assertThat(decodersAfter(mpeg4, 5)).isOne();
    assertThat(decodersAfter(folder.resolve("gone.mp4"), 5)).isOne();
  }

  @Test
  void closingDoesNotWaitForAStalledFile() {
    Preloading preloading = Preloading.startWithFirstQuery();
    Preloading.noteReaders(
        FramesConf.DEFAULTS,
        5,
        workspace -> {
          Waits.pause(Long.MAX_VALUE);
          return null;
        });
    preloading.close();
    assertThat(Gauges.read().tasks()).isZero();
  }

  private long decodersAfter(Path file, int... readersOfEachScan) throws InterruptedException {
    owned.own(Preloading.startWithFirstQuery());
    CountDownLatch begun = new CountDownLatch(1);
    for (int readers : readersOfEachScan) {
      Preloading.noteReaders(
          FramesConf.DEFAULTS,
          readers,
          workspace -> {
            begun.countDown();
            return openFirstFrame(workspace, file);
          });
    }
    begun.await();
    while (Gauges.read().tasks() > 0) {
      Waits.pause(5);
    }
    return nvdec.cuvid().count(Call.CREATE_DECODER);
  }

  private static VideoReader openFirstFrame(Workspace workspace, Path file) {
    VideoSource source =
        VideoSource.file(new org.apache.hadoop.fs.Path(file.toUri()), new Configuration(false));
    VideoIndex index = VideoIndex.of(source, ReadingOptions.DEFAULTS, workspace.counters());
    return VideoReader.open(workspace, source, index, FrameSelection.range(index, 0, 1), true);
  }
}
