package sparkframes.internal.nvdec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.decode.FfmpegProgram;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.nvdec.FakeCuvid.Call;
import sparkframes.internal.workspace.Counter;
import sparkframes.internal.workspace.Workspace;
import sparkframes.testing.TestFrames;

/** Every test also ends with the fake library's check for misuse and leaks. */
class NvdecDecoderTest {
  /** A decoder of these tiny clips counts as about 8.5 MiB, so two fit and three do not. */
  private static final FramesConf ROOM_FOR_TWO =
      FramesConf.DEFAULTS.with(Settings.GPU_MEMORY, "22m");

  @TempDir static Path folder;
  private static ClipPackets small;
  private static ClipPackets wide;
  private static ClipPackets tall;

  private final Scope owned = new Scope();
  private final EmulatedNvdec emulated = owned.own(new EmulatedNvdec());
  private final FakeCuvid cuvid = emulated.cuvid();
  private final Workspace workspace = owned.own(emulated.open(ROOM_FOR_TWO));
  private final GpuStream stream = workspace.stream().orElseThrow();
  private final Nvdec nvdec = Nvdec.of(stream.gpu()).orElseThrow();

  private final List<NvdecDecoder.Picture> pictures = new ArrayList<>();
  private LongPredicate wanted = frame -> true;

  @BeforeAll
  static void encode() {
    small = ClipPackets.read(clip(64, 40, "small.ts"));
    wide = ClipPackets.read(clip(96, 48, "wide.ts"));
    tall = ClipPackets.read(clip(48, 80, "tall.ts"));
  }

  @AfterEach
  void closeAll() {
    pictures.forEach(picture -> picture.pixels().close());
    owned.close();
  }

  @ParameterizedTest
  @CsvSource({
    "a.ts, libx264 -x264-params bframes=3:b-adapt=0, yuv420p",
    "b.ts, libx265 -x265-params log-level=none:bframes=3:b-adapt=0, yuv420p10le",
    "c.ts, libx265 -x265-params log-level=none, yuv444p",
    "d.ts, libx265 -x265-params log-level=none, yuv444p12le"
  })
  void reorderedPicturesAreFfmpegsInEveryLayout(String name, String encoder, String pixels) {
    FfmpegProgram.assumePresent(folder);
    FfmpegProgram.run(
        folder,
        "ff -f lavfi -i testsrc2=s=100x66:r=25:d=1.2 -pix_fmt %s -c:v %s %s"
            .formatted(pixels, encoder, name));
    ClipPackets clip = ClipPackets.read(folder.resolve(name));
    cuvid.margin = 6;
    assertThat(decode(clip)).isEqualTo(clip.frames());
    cuvid.reusesSurfacesAtOnce = true;
    assertThat(decode(clip)).isEqualTo(clip.frames());
  }

  @Test
  void vp9OfAnOddSizeIsCropped() {
    ClipPackets clip = ClipPackets.read(vp9(65, 33, "odd.webm"));
    assertThat(decode(clip)).isEqualTo(clip.frames());
  }

  @Test
  void twoFieldsMakeOnePicture() {
    cuvid.decodesFields = true;
    cuvid.reportsDamage = picture -> picture == 20;
    assertThat(decode(small)).isEqualTo(small.frames());
    assertThat(cuvid.count(Call.DECODE)).isEqualTo(50);
    assertThat(concealedFrames()).containsExactly(20L, 21L, 22L, 23L, 24L);
  }

  @Test
  void aPictureIsMappedOnlyOnceFourLaterOnesAreSubmitted() {
    try (NvdecDecoder decoder = open(small)) {
      small.send(decoder, 10);
      assertThat(digests()).isEqualTo(small.frames().subList(0, 6));
    }
  }

  @Test
  void aPictureIsCopiedEarlyWhenItsSurfaceIsNeeded() {
    cuvid.reusesSurfacesAtOnce = true;
    try (NvdecDecoder decoder = open(small)) {
      small.send(decoder, 10);
      assertThat(digests()).isEqualTo(small.frames().subList(0, 9));
    }
  }

  @Test
  void unwantedPicturesAreNeverMapped() {
    wanted = frame -> frame == 3 || frame == 17;
    assertThat(decode(small)).containsExactly(small.frames().get(3), small.frames().get(17));
    assertThat(cuvid.count(Call.MAP)).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anErrorInAnUnwantedPictureMarksTheLaterOnesUntilTheDrain(boolean reusesSurfacesAtOnce) {
    cuvid.reusesSurfacesAtOnce = reusesSurfacesAtOnce;
    cuvid.reportsDamage = picture -> picture == 5;
    wanted = frame -> frame == 4 || frame == 24;
    try (NvdecDecoder decoder = open(small)) {
      small.send(decoder, 25);
      decoder.drain();
      cuvid.reportsDamage = picture -> false;
      small.send(decoder, 25);
      decoder.drain();
    }
    assertThat(pictures)
        .extracting(NvdecDecoder.Picture::concealed)
        .containsExactly(false, true, false, false);
  }

  @Test
  void aCachedDecoderServesAnotherClipWithAnotherCrop() {
    ClipPackets uncropped = ClipPackets.read(clip(64, 48, "uncropped.ts"));
    assertThat(decode(small)).isEqualTo(small.frames());
    assertThat(decode(uncropped)).isEqualTo(uncropped.frames());
    assertThat(workspace.counters().get(Counter.DECODERS_CREATED)).isOne();
  }

  @Test
  void stockedDecodersServeReadersThatRunAtOnce() {
    decode(small);
    nvdec.stockLikeLatest(2);
    try (Scope readers = new Scope()) {
      for (int reader = 0; reader < 2; reader++) {
        small.send(readers.own(open(small)), 1);
      }
    }
    assertThat(cuvid.count(Call.CREATE_DECODER)).isEqualTo(2);
    assertThat(workspace.counters().get(Counter.DECODERS_CREATED)).isOne();
  }

  @Test
  void aCachedDecoderWithTooFewSurfacesIsPassedOver() {
    decode(small);
    cuvid.leastSurfaces = 30;
    assertThat(decode(small)).isEqualTo(small.frames());
    cuvid.leastSurfaces = 2;
    assertThat(decode(small)).isEqualTo(small.frames());
    assertThat(cuvid.count(Call.CREATE_DECODER)).isEqualTo(2);
  }

  @Test
  void theLongestIdleDecoderMakesRoomForANewOne() {
    List.of(small, wide, small, tall).forEach(this::decode);
    assertThat(cuvid.openDecoders()).isEqualTo(2);
    decode(small);
    assertThat(cuvid.count(Call.CREATE_DECODER)).isEqualTo(3);
    assertThat(decode(wide)).isEqualTo(wide.frames());
    assertThat(cuvid.count(Call.CREATE_DECODER)).isEqualTo(4);
  }

  @Test
  void anIdleDecoderMakesRoomForFrames() {
    decode(small);
    try (Buffer large = stream.allocate(16 << 20)) {
      assertThat(large.sizeBytes()).isEqualTo(16 << 20);
      assertThat(cuvid.openDecoders()).isZero();
    }
  }

  @Test
  void decodersInUseAreNotEvicted() {
    try (NvdecDecoder first = open(small);
        NvdecDecoder second = open(wide)) {
      small.send(first, 1);
      wide.send(second, 1);
      assertThatThrownBy(() -> decode(tall))
          .hasMessageContainingAll("OUT_OF_MEMORY", Settings.GPU_MEMORY.key());
      assertThat(cuvid.openDecoders()).isEqualTo(2);
    }
    assertThat(decode(tall)).isEqualTo(tall.frames());
  }

  @Test
  void aChangeOfSizeTakesAnotherDecoderAndLosesNoPicture() throws IOException {
    ClipPackets clip = joined("sizes.ts", "small.ts", "wide.ts", "small.ts");
    assertThat(decode(clip)).hasSize(75).isEqualTo(clip.frames());
    assertThat(cuvid.count(Call.CREATE_DECODER)).isEqualTo(2);
  }

  @Test
  void picturesInFlightKeepTheirCropWhenOnlyTheCropChanges() throws IOException {
    clip(64, 48, "whole.ts");
    ClipPackets clip = joined("crops.ts", "small.ts", "whole.ts");
    assertThat(decode(clip)).hasSize(50).isEqualTo(clip.frames());
    assertThat(cuvid.count(Call.CREATE_DECODER)).isOne();
  }

  @Test
  void vp9ThatChangesSizeIsRefused() {
    ClipPackets first = ClipPackets.read(vp9(64, 48, "first.webm"));
    ClipPackets second = ClipPackets.read(vp9(96, 48, "second.webm"));
    try (NvdecDecoder decoder = open(first)) {
      first.send(decoder, 5);
      assertThatThrownBy(() -> second.send(decoder, 1))
          .hasMessageContainingAll("UNSUPPORTED_FORMAT", "VP9 whose size changes");
    }
  }

  @Test
  void closingEarlyUnmapsAllAndLeavesTheDecoderFitForReuse() {
    try (NvdecDecoder decoder = open(small)) {
      small.send(decoder, 12);
      assertThat(cuvid.mappedSurfaces()).isEqualTo(2);
    }
    assertThat(cuvid.mappedSurfaces()).isZero();
    assertThat(digests()).isEqualTo(small.frames().subList(0, 8));
    assertThat(decode(small)).isEqualTo(small.frames());
    assertThat(cuvid.count(Call.CREATE_DECODER)).isOne();
  }

  /** The rounds would pass the cap if a failure kept a decoder's memory. */
  @ParameterizedTest
  @CsvSource({
    "CREATE_PARSER, 0, 2, OUT_OF_MEMORY, 0",
    "CREATE_DECODER, 0, 2, OUT_OF_MEMORY, 0",
    "CREATE_DECODER, 0, 1, UNSUPPORTED_FORMAT, 0",
    "PARSE, 9, 1, CORRUPT_INPUT, 0",
    "PARSE, 25, 1, CORRUPT_INPUT, 0",
    "DECODE, 9, 1, CORRUPT_INPUT, 0",
    "DECODE, 9, 719, DEVICE_FAILURE, 0",
    "DECODE, 9, 801, UNSUPPORTED_FORMAT, 1",
    "MAP, 5, 2, OUT_OF_MEMORY, 1",
    "MAP, 5, 1, CORRUPT_INPUT, 0",
    "MAP, 23, 1, CORRUPT_INPUT, 0",
    "UNMAP, 5, 1, DEVICE_FAILURE, 0",
    "UNMAP, 24, 1, DEVICE_FAILURE, 0"
  })
  void aFailedCallIsReportedAndADecoderThatMayBeBrokenIsNotCached(
      Call call, int callsBefore, int cudaError, ErrorCode code, int cached) {
    for (int round = 0; round < 3; round++) {
      cuvid.failOnce(call, callsBefore, cudaError);
      assertThatThrownBy(() -> decode(small))
          .isInstanceOfSatisfying(FramesException.class, e -> assertThat(e.code()).isEqualTo(code))
          .hasMessageContaining("CUDA error " + cudaError);
      assertThat(cuvid.openDecoders()).isEqualTo(cached);
    }
    assertThat(decode(small)).isEqualTo(small.frames());
  }

  @Test
  void aFailureOfTheReceiverCrossesTheCallbackUnchanged() {
    RuntimeException failure = new IllegalStateException("no more");
    wanted =
        frame -> {
          throw failure;
        };
    assertThatThrownBy(() -> decode(small)).isSameAs(failure);
  }

  private List<String> decode(ClipPackets clip) {
    pictures.forEach(picture -> picture.pixels().close());
    pictures.clear();
    try (NvdecDecoder decoder = open(clip)) {
      clip.send(decoder, clip.packets().size());
      decoder.drain();
    }
    return digests();
  }

  private NvdecDecoder open(ClipPackets clip) {
    NvdecDecoder.Output output =
        new NvdecDecoder.Output() {
          @Override
          public boolean wants(long frame) {
            return wanted.test(frame);
          }

          @Override
          public void accept(NvdecDecoder.Picture picture) {
            pictures.add(picture);
          }
        };
    return nvdec.open(clip.format(), stream, workspace.counters(), output);
  }

  private List<String> digests() {
    return pictures.stream()
        .map(it -> ClipPackets.digest(it.tag(), TestFrames.bytes(workspace, it.pixels())))
        .toList();
  }

  private List<Long> concealedFrames() {
    return pictures.stream().filter(it -> it.concealed()).map(it -> it.tag()).toList();
  }

  private static ClipPackets joined(String name, String... parts) throws IOException {
    Path file = Files.createFile(folder.resolve(name));
    for (String part : parts) {
      Files.write(file, Files.readAllBytes(folder.resolve(part)), StandardOpenOption.APPEND);
    }
    return ClipPackets.read(file);
  }

  private static Path clip(int width, int height, String name) {
    return SyntheticClip.of(width, height).frames(25).writeTo(folder.resolve(name));
  }

  private static Path vp9(int width, int height, String name) {
    return SyntheticClip.of(width, height)
        .codec(SyntheticClip.Codec.VP9)
        .writeTo(folder.resolve(name));
  }
}
