package sparkframes.internal.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.clip.SyntheticClip.Codec;
import sparkframes.internal.codec.FormatProbe;
import sparkframes.internal.codec.PictureHeader;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.decode.Rig.Seen;
import sparkframes.internal.decode.Rig.Video;
import sparkframes.internal.demux.CodecParameters;
import sparkframes.internal.demux.Packet;
import sparkframes.internal.device.CudaDriver;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.memory.Waits;
import sparkframes.internal.nvdec.FakeCuvid;
import sparkframes.internal.nvdec.FakeCuvid.Call;
import sparkframes.internal.runtime.FramesRuntime;
import sparkframes.internal.runtime.Runtimes;
import sparkframes.internal.value.FrameFormat;
import sparkframes.internal.workspace.Counter;
import sparkframes.testing.EachDevice;
import sparkframes.testing.TestDevice;

/** The choice of decoder, and the threads that decode ahead. */
@Timeout(60)
class DecodeThreadsTest {
  private static final FramesConf NVDEC = FramesConf.DEFAULTS.with(Settings.DECODER, "nvdec");

  @TempDir static Path folder;
  private static Path clip;
  private static List<Seen> frames;

  @BeforeAll
  static void encode() {
    clip = SyntheticClip.of(64, 48).frames(300).gop(25).writeTo(folder.resolve("clip.mp4"));
    frames = PlainDecode.of(Rig.source(clip));
  }

  @Test
  void idleEnginesGetThreadsAndFramesStayInOrder() {
    try (Rig rig = new Rig(TestDevice.EMULATED, NVDEC)) {
      // A range is 50 frames. None of the first four can end until each has a thread of its own.
      CountDownLatch allRunning = new CountDownLatch(4);
      rig.nvdec.cuvid().beforePacket =
          packet -> {
            if (packet == 10) {
              allRunning.countDown();
              await(allRunning);
            }
          };
      assertThat(rig.read(rig.open(clip)).frames()).isEqualTo(frames);
      assertThat(rig.count(Counter.DECODERS_CREATED)).isEqualTo(4);
      assertThat(rig.nvdec.cuvid().openParsers()).isZero();
      assertThat(rig.count(Counter.FRAMES_NVDEC)).isEqualTo(300);
    }
  }

  @Test
  void readersRunSideBySideAndGetNoMoreThreadsWhileEnginesAreBusy() {
    try (Rig rig = new Rig(TestDevice.EMULATED, NVDEC);
        Scope others = new Scope()) {
      CountDownLatch allRunning = new CountDownLatch(4);
      rig.nvdec.cuvid().beforePacket =
          packet -> {
            if (packet == 0 && allRunning.getCount() > 0) {
              allRunning.countDown();
              await(allRunning);
              Waits.pause(100);
            }
          };
      Video video = rig.open(clip);
      for (int other = 0; other < 3; other++) {
        others.own(rig.reader(video, video.all(), Rig.AS_STORED));
      }
      assertThat(rig.read(video).frames()).isEqualTo(frames);
      assertThat(rig.count(Counter.DECODERS_CREATED)).isEqualTo(4);
    }
  }

  @EachDevice
  void aReaderThatIsNotTakenFromStopsWithinALongGop(TestDevice device) {
    Path file =
        SyntheticClip.of(128, 128)
            .codec(SyntheticClip.Codec.VP9)
            .frames(200)
            .gop(200)
            .writeTo(folder.resolve(device + ".mp4"));
    FramesConf conf = FramesConf.DEFAULTS.with(Settings.BATCH_BYTES, "100k");
    try (Rig rig = new Rig(device, conf)) {
      Video video = rig.open(file);
      assertThat(video.index().splitPoints()).hasSize(1);
      try (VideoReader reader = rig.reader(video, video.all(), Rig.AS_STORED)) {
        assertThat(rig.see((DecodedFrame) reader.next()).index()).isZero();
        while (decodeThreads().anyMatch(thread -> thread.getState() != Thread.State.WAITING)) {
          Waits.pause(5);
        }
        assertThat(rig.framesDecoded()).isBetween(5L, 16L);
      }
      assertThat(decodeThreads()).isEmpty();
    }
  }

  @EachDevice
  void theEndOfTheTaskStopsAnAbandonedReader(TestDevice device) {
    VideoReader abandoned;
    try (Rig rig = new Rig(device)) {
      Video video = rig.open(clip);
      abandoned = rig.reader(video, video.all(), Rig.AS_STORED);
      rig.see((DecodedFrame) abandoned.next());
    }
    assertThat(decodeThreads()).isEmpty();
    assertThatThrownBy(abandoned::next).isInstanceOf(CancellationException.class);
  }

  @Test
  void anInterruptEndsTheWaitForAStuckThread() {
    try (Rig rig = new Rig(TestDevice.EMULATED)) {
      Thread task = Thread.currentThread();
      rig.nvdec.cuvid().beforePacket =
          packet -> {
            task.interrupt();
            Waits.pause(50_000);
          };
      Video video = rig.open(clip);
      assertThatThrownBy(() -> rig.read(video)).isInstanceOf(CancellationException.class);
      assertThat(Thread.interrupted()).isTrue();
      assertThat(decodeThreads()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {FakeCuvid.NOT_SUPPORTED, FakeCuvid.OUT_OF_MEMORY, FakeCuvid.INVALID_VALUE})
  void softwareTakesOverWhereHardwareGivesUp(int cudaError) {
    try (Rig rig = new Rig(TestDevice.EMULATED)) {

      rig.nvdec.cuvid().failOnce(Call.DECODE, 60, cudaError);
      assertThat(rig.read(rig.open(clip))).isEqualTo(new Rig.Result(frames, List.of()));
      assertThat(rig.count(Counter.DECODER_FALLBACKS)).isOne();
      assertThat(rig.count(Counter.FRAMES_SOFTWARE)).isBetween(1L, 75L);
    }
  }

  @Test
  void anErrorStatusIsCheckedInSoftwareUnlessOnlyNvdecMayDecode() {
    try (Rig rig = new Rig(TestDevice.EMULATED)) {
      rig.nvdec.cuvid().reportsDamage = picture -> picture == 10;
      assertThat(readFiftyFrames(rig)).isEqualTo(new Rig.Result(frames.subList(0, 50), List.of()));
      assertThat(rig.count(Counter.DECODER_FALLBACKS)).isOne();
    }
    try (Rig rig = new Rig(TestDevice.EMULATED, NVDEC)) {
      rig.nvdec.cuvid().reportsDamage = picture -> picture == 30;
      Rig.Result result = readFiftyFrames(rig);
      Stream<Seen> fromNextKey = frames.subList(31, 50).stream().dropWhile(it -> !it.key());
      assertThat(result.frames())
          .isEqualTo(Stream.concat(frames.stream().limit(30), fromNextKey).toList());
      assertThat(result.damage()).extracting(Damage::frameIndex).containsExactly(30);
    }
  }

  @Test
  void aFrameForWhichTheDeviceHasNoRoomIsDecodedAgain() {
    List<Integer> delivered = new ArrayList<>();
    FrameSink sink =
        new FrameSink() {
          @Override
          public void frame(int number, DecodedPicture picture) {
            try (picture) {
              if (number == 7 && picture.frame().isOnDevice()) {
                throw new FramesException(ErrorCode.OUT_OF_MEMORY, "No room to turn a frame.");
              }
              delivered.add(number);
            }
          }

          @Override
          public void damage(int frame, String cause) {
            throw new AssertionError(cause);
          }

          @Override
          public void throwIfClosed() {}
        };
    try (Rig rig = new Rig(TestDevice.EMULATED)) {
      ReadContext context = rig.contextOf(rig.open(clip));
      try (RangeDecoder decoder = new RangeDecoder(context, sink, rig.workspace.stream().get())) {
        decoder.decode(new DecodeRange(0, 9));
      }
    }
    assertThat(delivered).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  }

  @Test
  void theFormatInAnMp4sHeaderIsProbedOnlyOnce() {
    Path file = SyntheticClip.of(80, 32).writeTo(folder.resolve("headers-apart.mp4"));
    try (Rig rig = new Rig(TestDevice.EMULATED);
        Packet undecodable = new Packet()) {
      Video video = rig.open(file);
      FrameFormat format = rig.read(video).frames().get(0).format();
      CodecParameters parameters = video.index().decoderParameters();
      assertThat(FormatProbe.headerOf("other", parameters, undecodable, parameters.extradata()))
          .map(PictureHeader::format)
          .contains(format);
    }
  }

  @Test
  void aSoftwareDecoderGetsOneThreadWhileEachCoreHasATask() {
    Path large = SyntheticClip.of(1280, 720).writeTo(folder.resolve("large.mp4"));
    int cores = Runtime.getRuntime().availableProcessors();
    try (Scope tasks = new Scope()) {
      FramesRuntime runtime = tasks.own(new FramesRuntime(new CudaDriver()));
      tasks.own(Runtimes.install(runtime));
      Rig rig = new Rig(TestDevice.CPU);
      tasks.own(rig::close);
      ReadContext context = rig.contextOf(rig.open(large));
      assertThat(SoftwarePictures.threadsFor(context) > 1).isEqualTo(cores > 1);
      for (int task = 0; task < cores; task++) {
        tasks.own(TestDevice.CPU.open(FramesConf.DEFAULTS, runtime));
      }
      assertThat(SoftwarePictures.threadsFor(context)).isOne();
    }
  }

  @Test
  void aDeviceFailureIsNotHidden() {
    try (Rig rig = new Rig(TestDevice.EMULATED)) {
      rig.nvdec.cuvid().failOnce(Call.DECODE, 60, FakeCuvid.ILLEGAL_ADDRESS);
      assertThatThrownBy(() -> rig.read(rig.open(clip))).hasMessageContaining("DEVICE_FAILURE");
    }
  }

  @Test
  void aStreamThatOutgrowsTheEnginesGoesOnInSoftware() throws IOException {
    Path joined = SyntheticClip.of(64, 48).writeTo(folder.resolve("joined.ts"));
    Path narrow = SyntheticClip.of(32, 48).writeTo(folder.resolve("narrow.ts"));
    Files.write(joined, Files.readAllBytes(narrow), StandardOpenOption.APPEND);
    try (Rig rig = new Rig(TestDevice.EMULATED)) {
      assertThat(rig.read(rig.open(joined)))
          .isEqualTo(new Rig.Result(PlainDecode.of(Rig.source(joined)), List.of()));
      assertThat(rig.count(Counter.DECODER_FALLBACKS)).isOne();
      assertThat(rig.count(Counter.FRAMES_NVDEC)).isPositive();
    }
    try (Rig rig = new Rig(TestDevice.EMULATED, NVDEC)) {
      assertThatThrownBy(() -> rig.read(rig.open(joined)))
          .hasMessageContainingAll("UNSUPPORTED_FORMAT", "joined.ts", "spark.frames.decoder");
    }
  }

  @EachDevice
  void theSettingChoosesTheDecoder(TestDevice device) {
    Path other =
        SyntheticClip.of(64, 48).codec(Codec.MPEG4).writeTo(folder.resolve(device + ".avi"));
    boolean hasEngines = device != TestDevice.CPU;
    try (Rig rig = new Rig(device)) {
      assertThat(rig.read(rig.open(other)).frames()).hasSize(25);
      assertThat(rig.count(Counter.DECODER_FALLBACKS)).isEqualTo(hasEngines ? 1 : 0);
    }
    try (Rig rig = new Rig(device, NVDEC)) {
      assertThatThrownBy(() -> rig.read(rig.open(other)))
          .hasMessageContainingAll(".avi", hasEngines ? "mpeg4" : "has no GPU");
    }
    try (Rig rig = new Rig(device, FramesConf.DEFAULTS.with(Settings.DECODER, "software"))) {
      Video video = rig.open(clip);
      assertThat(rig.read(video).frames()).isEqualTo(frames);
      assertThat(rig.count(Counter.FRAMES_SOFTWARE)).isEqualTo(300);
      assertThat(rig.count(Counter.DECODER_FALLBACKS)).isZero();
      assertThat(VideoReader.leastDeviceBytes(rig.workspace, video.index())).isZero();
    }
  }

  private static Rig.Result readFiftyFrames(Rig rig) {
    Video video = rig.open(clip);
    return rig.read(video, video.all().within(0, 50), Rig.AS_STORED);
  }

  private static Stream<Thread> decodeThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("spark-frames-decode"));
  }

  private static void await(CountDownLatch latch) {
    try {
      assertThat(latch.await(30, TimeUnit.SECONDS)).isTrue();
    } catch (InterruptedException e) {
      throw new CancellationException();
    }
  }
}
