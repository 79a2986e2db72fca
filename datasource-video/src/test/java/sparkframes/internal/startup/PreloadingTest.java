package sparkframes.internal.startup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.clip.SyntheticClip.Codec;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.decode.VideoReader;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.io.ReadingOptions;
import sparkframes.internal.io.VideoSource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.nvdec.EmulatedNvdec;
import sparkframes.internal.nvdec.FakeCuvid.Call;
import sparkframes.internal.runtime.FramesRuntime;
import sparkframes.internal.runtime.Runtimes;
import sparkframes.internal.workspace.Workspace;
import sparkframes.testing.device.EmulatedKernels;
import sparkframes.testing.device.FakeDriver;

class PreloadingTest {
  @TempDir Path folder;
  private final Scope owned = new Scope();

  @AfterEach
  void close() {
    owned.close();
  }

  @Test
  void theGpuOpensOnlyForAFrameFunction() {
    FakeDriver driver = new FakeDriver(new EmulatedKernels());
    owned.own(Runtimes.install(owned.own(new FramesRuntime(driver))));
    Preloading.startWithFirstQuery().close();
    Preloading.noteFrameFunction();
    assertThat(driver.opened()).isEmpty();

    Preloading preloading = Preloading.startWithFirstQuery();
    Preloading.noteFrameFunction();
    preloading.close();
    assertThat(driver.opened()).hasSize(1);
  }

  @Test
  void theFirstLargeScanFindsADecoderForEachReader() {
    Path clip = SyntheticClip.of(64, 48).writeTo(folder.resolve("clip.mp4"));
    assertThat(decodersAfter(FramesConf.DEFAULTS, clip, 2, 5, 9)).isEqualTo(5);
  }

  @Test
  void noDecoderIsMadeForWhatNvdecWillNotRead() {
    Path h264 = SyntheticClip.of(64, 48).writeTo(folder.resolve("clip.mp4"));
    Path mpeg4 = SyntheticClip.of(64, 48).codec(Codec.MPEG4).writeTo(folder.resolve("clip.avi"));
    assertThat(decodersAfter(FramesConf.DEFAULTS.with(Settings.DECODER, "software"), h264, 5))
        .isZero();
    assertThat(decodersAfter(FramesConf.DEFAULTS, mpeg4, 5)).isZero();
    assertThat(decodersAfter(FramesConf.DEFAULTS, folder.resolve("gone.mp4"), 5)).isZero();
  }

  private long decodersAfter(FramesConf conf, Path file, int... readersOfEachScan) {
    EmulatedNvdec nvdec = owned.own(new EmulatedNvdec());
    owned.own(Runtimes.install(nvdec.runtime()));
    Preloading preloading = Preloading.startWithFirstQuery();
    for (int readers : readersOfEachScan) {
      Preloading.noteReaders(conf, readers, workspace -> openFirstFrame(workspace, file));
    }
    preloading.close();
    return nvdec.cuvid().count(Call.CREATE_DECODER);
  }

  private static VideoReader openFirstFrame(Workspace workspace, Path file) {
    VideoSource source =
        VideoSource.file(new org.apache.hadoop.fs.Path(file.toUri()), new Configuration(false));
    VideoIndex index = VideoIndex.of(source, ReadingOptions.DEFAULTS, workspace.counters());
    return VideoReader.open(workspace, source, index, FrameSelection.range(index, 0, 1), true);
  }
}
