package sparkframes.internal.decode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.decode.Rig.Result;
import sparkframes.internal.decode.Rig.Seen;
import sparkframes.internal.decode.Rig.Video;
import sparkframes.internal.device.CudaDriver;
import sparkframes.internal.gpu.Gpu;
import sparkframes.internal.index.FrameSelection;
import sparkframes.internal.index.PacketTable;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.FramesRuntime;
import sparkframes.internal.workspace.Counter;
import sparkframes.testing.TestDevice;

/** Idle cores take ranges while NVDEC is busy, and no result shows which of the two decoded. */
@Timeout(180)
class CoresBesideNvdecTest {
  /** At 640 x 360, this is just enough to be worth the cores. */
  private static final int GOP = 90;

  @TempDir static Path folder;
  private static Path clip;
  private static List<Seen> frames;

  private final Scope owned = new Scope();
  private final Scope otherReaders = new Scope();
  private volatile double idleCores = 16;
  private Runnable onMeasuring = () -> {};
  private EngineLoad engines;
  private Rig rig;

  @BeforeAll
  static void encode() {
    clip = SyntheticClip.of(640, 360).frames(3 * GOP).gop(GOP).writeTo(folder.resolve("clip.mp4"));
    frames = PlainDecode.of(Rig.source(clip));
  }

  @AfterEach
  void close() {
    owned.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"EMULATED", "CUDA"})
  void aReaderTakesEveryOtherRangeToTheCores(TestDevice device) {
    openWithBusyEngines(device, FramesConf.DEFAULTS);
    assertThat(rig.read(rig.open(clip))).isEqualTo(new Result(frames, List.of()));
    assertThat(rig.count(Counter.FRAMES_SOFTWARE)).isEqualTo(2 * GOP);
    assertThat(rig.count(Counter.FRAMES_NVDEC)).isEqualTo(GOP);
    assertThat(rig.count(Counter.BYTES_UPLOADED)).isEqualTo(2L * GOP * 640 * 360 * 3 / 2);
    assertThat(rig.count(Counter.DECODER_FALLBACKS)).isZero();
  }

  @Test
  void theSettingKeepsAllOnNvdec() {
    openWithBusyEngines(TestDevice.EMULATED, FramesConf.DEFAULTS.with(Settings.DECODER, "nvdec"));
    assertNvdecDecodesAlone(clip);
  }

  @Test
  void busyCoresAreLeftAlone() {
    openWithBusyEngines(TestDevice.EMULATED, FramesConf.DEFAULTS);
    idleCores = 2;
    assertNvdecDecodesAlone(clip);
  }

  @Test
  void noCoreHelpsWhileTheOtherThreadsWaitForTheirTasks() {
    openWithBusyEngines(TestDevice.EMULATED, FramesConf.DEFAULTS);
    otherReaders.own(engines.waitForTask());
    assertNvdecDecodesAlone(clip);
  }

  @Test
  void aCodecWhoseDamageFfmpegMissesStaysOnNvdec() {
    openWithBusyEngines(TestDevice.EMULATED, FramesConf.DEFAULTS);
    SyntheticClip vp9 = SyntheticClip.of(640, 360).codec(SyntheticClip.Codec.VP9);
    assertNvdecDecodesAlone(vp9.frames(GOP).gop(GOP).writeTo(folder.resolve("vp9.webm")));
  }

  @Test
  void aFreeEngineTakesTheRangeBackOnlyIfItIsFaster() {
    openWithBusyEngines(TestDevice.EMULATED, FramesConf.DEFAULTS);
    onMeasuring = otherReaders::close;
    engines.noteRange(1, 1_000_000_000);
    assertThat(readFirstGop(clip)).isEqualTo(frames.subList(0, GOP));
    assertThat(rig.count(Counter.FRAMES_NVDEC)).isZero();

    occupyEngines();
    engines.noteRange(1_000_000_000, 1);
    assertThat(readFirstGop(clip)).isEqualTo(frames.subList(0, GOP));
    assertThat(rig.count(Counter.FRAMES_SOFTWARE) - GOP).isBetween(1L, 10L);
    assertThat(rig.count(Counter.DECODER_FALLBACKS)).isZero();
  }

  @Test
  void aDecoderThatWouldPassTheHostsCapIsNotOpened() {
    openWithBusyEngines(TestDevice.EMULATED, FramesConf.DEFAULTS.with(Settings.HOST_MEMORY, "5m"));
    assertNvdecDecodesAlone(clip);
  }

  @Test
  void whenHostMemoryRunsOutNvdecTakesTheRangeBack() {
    FramesConf conf =
        FramesConf.DEFAULTS.with(Settings.PINNED_MEMORY, "1").with(Settings.HOST_MEMORY, "16m");
    openWithBusyEngines(TestDevice.EMULATED, conf);
    onMeasuring = () -> owned.own(rig.workspace.allocateHost((9 << 20) - 1000));
    Video video = rig.open(clip);
    int count = 0;
    try (VideoReader reader = rig.reader(video, video.all().within(0, GOP), Rig.AS_STORED)) {
      while (reader.next() instanceof DecodedFrame frame) {
        assertThat(frame.index()).isEqualTo(count++);
        frame.close();
      }
    }
    assertThat(count).isEqualTo(GOP);
    assertThat(rig.count(Counter.FRAMES_SOFTWARE)).isPositive();
    assertThat(rig.count(Counter.FRAMES_NVDEC)).isEqualTo(GOP);
  }

  @ParameterizedTest
  @CsvSource({"EMULATED, 2", "CUDA, 40"})
  void damageGetsTheSameVerdict(TestDevice device, int copies) {
    openWithBusyEngines(device, FramesConf.DEFAULTS);
    PacketTable packets = rig.open(clip).index().packets();
    assertSameVerdicts(copies, seed -> overwritten(clip, packets.position(40 + seed) + 20, seed));
  }

  @ParameterizedTest
  @CsvSource({"EMULATED, 3", "CUDA, 30"})
  void damageAtTheEndOfARangeGetsTheSameVerdict(TestDevice device, int copies) {
    Path sound = withBFrames(device + "-sound.mp4", "b-pyramid=normal");
    openWithBusyEngines(device, FramesConf.DEFAULTS);
    PacketTable packets = rig.open(sound).index().packets();
    assertSameVerdicts(
        copies,
        seed -> {
          int packet = GOP - 1 - seed % 5;
          return overwritten(sound, packets.position(packet) + packets.sizeBytes(packet) / 3, seed);
        });
  }

  @ParameterizedTest
  @CsvSource({
    "EMULATED, open-gop=1",
    "CUDA, open-gop=1",
    "CUDA, b-pyramid=normal",
    "CUDA, interlaced=1",
    "CUDA, bff=1"
  })
  void streamsWithBFramesGiveFfmpegsFrames(TestDevice device, String option) {
    Path file = withBFrames(device + option + ".mp4", option);
    openWithBusyEngines(device, FramesConf.DEFAULTS);
    assertThat(rig.read(rig.open(file)))
        .isEqualTo(new Result(PlainDecode.of(Rig.source(file)), List.of()));
    assertThat(rig.count(Counter.FRAMES_SOFTWARE)).isGreaterThanOrEqualTo(GOP);
  }

  private void openWithBusyEngines(TestDevice device, FramesConf conf) {
    device.runtime();
    rig =
        device == TestDevice.CUDA
            ? new Rig(owned.own(new FramesRuntime(new CudaDriver())), conf)
            : new Rig(device, conf);
    owned.own(rig::close);
    Gpu gpu = rig.workspace.stream().orElseThrow().gpu();
    AtomicLong nanos = new AtomicLong();
    SpareCores cores =
        new SpareCores(
            () -> {
              onMeasuring.run();
              return idleCores;
            },
            () -> nanos.addAndGet(1_000_000_000));
    gpu.shared(SpareCores.class, () -> cores);
    engines = EngineLoad.of(gpu);
    occupyEngines();
  }

  private void occupyEngines() {
    while (engines.room() > 0) {
      otherReaders.own(engines.enter());
    }
  }

  private void assertNvdecDecodesAlone(Path file) {
    assertThat(readFirstGop(file)).hasSize(GOP);
    assertThat(rig.count(Counter.FRAMES_SOFTWARE)).isZero();
  }

  private List<Seen> readFirstGop(Path file) {
    Video video = rig.open(file);
    return rig.read(video, video.all().within(0, GOP), Rig.AS_STORED).frames();
  }

  private void assertSameVerdicts(int copies, IntFunction<Path> damagedCopy) {
    int reports = 0;
    for (int seed = 0; seed < copies; seed++) {
      Video video = rig.open(damagedCopy.apply(seed));
      FrameSelection some = video.all().within(0, GOP).filter(it -> it == 0 || it >= GOP - 6);
      idleCores = 0;
      Result onNvdec = rig.read(video, some, Rig.AS_STORED);
      idleCores = 16;
      long uploadedBefore = rig.count(Counter.BYTES_UPLOADED);
      assertThat(rig.read(video, some, Rig.AS_STORED)).as("seed %d", seed).isEqualTo(onNvdec);
      assertThat(rig.count(Counter.BYTES_UPLOADED)).isGreaterThan(uploadedBefore);
      reports += onNvdec.damage().size();
    }
    assertThat(reports).isPositive();
  }

  private static Path withBFrames(String name, String option) {
    FfmpegProgram.assumePresent(folder);
    String parameters = "keyint=%d:scenecut=0:b-adapt=0:%s".formatted(GOP, option);
    FfmpegProgram.run(
        folder,
        "ff -i clip.mp4 -c:v libx264 -preset veryfast -crf 12 -x264-params %s %s"
            .formatted(parameters, name));
    return folder.resolve(name);
  }

  private static Path overwritten(Path sound, long position, int seed) {
    byte[] noise = new byte[32];
    new Random(seed).nextBytes(noise);
    try {
      byte[] bytes = Files.readAllBytes(sound);
      System.arraycopy(noise, 0, bytes, (int) position, noise.length);
      return Files.write(Files.createTempFile(folder, "damaged-", ".mp4"), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
