package sparkframes.internal.decode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sparkframes.internal.bitstream.FrameNumbers;
import sparkframes.internal.clip.SyntheticClip;
import sparkframes.internal.clip.SyntheticClip.Codec;
import sparkframes.internal.decode.Rig.Seen;
import sparkframes.internal.decode.Rig.Video;
import sparkframes.internal.index.PacketTable;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.io.VideoSource;
import sparkframes.testing.EachDevice;
import sparkframes.testing.TestDevice;

/** Losses that FFmpeg's decoders pass over without a word. */
class LossTest {
  private static final int TRANSPORT_BYTES = 188;
  private static final String SOURCE = "ff -f lavfi -i testsrc2=s=160x144:r=25:d=2 ";
  private static final String ENDS_EARLY = "the file ends before its video does";

  @TempDir Path folder;

  @EachDevice
  void aLostReferencePictureSpoilsTheRestOfItsGop(TestDevice device) throws IOException {
    List<String> sound = hashes(encode("-c:v libx264 -g 10 -bf 0 -sc_threshold 0", "sound.mp4"));
    try (Rig rig = new Rig(device)) {
      for (String name : List.of("lost.mp4", "lost.mkv", "lost.ts", "lost.h264")) {
        FfmpegProgram.run(folder, "ff -i sound.mp4 -c copy -bsf:v 'noise=drop=eq(n\\,24)' " + name);
        Path file = folder.resolve(name);
        for (Path copy : name.endsWith("mp4") ? List.of(file, Rig.padded(file)) : List.of(file)) {
          Video video = rig.open(copy);
          Rig.Result result = rig.read(video);
          assertThat(result.damage())
              .containsExactly(new Damage(video.source().name(), 24, FrameNumbers.GAP));
          assertThat(hashes(result)).isEqualTo(without(sound, 24, 30));
          assertThat(rig.readInSplits(video)).isEqualTo(result);
        }
      }
    }
  }

  @Test
  void aLostPictureThatNoneRefersToSpoilsNothing() {
    String options = "-c:v libx264 -x264-params bframes=1:b-adapt=0:scenecut=0";
    List<String> sound = hashes(encode(options, "sound.mp4"));
    FfmpegProgram.run(folder, "ff -i sound.mp4 -c copy -bsf:v 'noise=drop=eq(n\\,4)' thinned.mp4");
    try (Rig rig = new Rig(TestDevice.CPU)) {
      Rig.Result result = rig.read(rig.open(folder.resolve("thinned.mp4")));
      assertThat(result.damage()).isEmpty();
      assertThat(hashes(result)).isEqualTo(without(sound, 3, 4));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"libx264", "libx265 -x265-params scenecut=0:bframes=0", "mpeg2video"})
  void anyTransportPacketLostAroundAKeyframeIsDamage(String codec) throws IOException {
    Path file = encode("-c:v " + codec + " -g 10 -bf 0 -sc_threshold 0", "sound.ts");
    List<String> sound = hashes(file);
    byte[] bytes = Files.readAllBytes(file);
    try (Rig rig = new Rig(TestDevice.CPU)) {
      PacketTable packets = rig.open(file).index().packets();
      for (int at = (int) packets.position(18); at < packets.position(21); at += TRANSPORT_BYTES) {
        boolean isVideo = (ByteBuffer.wrap(bytes).getShort(at + 1) & 0x1FFF) == 0x100;
        Rig.Result result = rig.read(rig.open(withoutPacketAt(bytes, at)));
        assertThat(result.damage()).as("byte %d", at).hasSize(isVideo ? 1 : 0);
        assertThat(hashes(result))
            .as("byte %d", at)
            .isSubsetOf(sound)
            .containsAll(without(sound, 17, at < packets.position(20) ? 20 : 30));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "cut.ts, -c:v libx265 -x265-params bframes=0",
    "cut.ts, -c:v libx265",
    "cut.m2ts, -c:v libx265",
    "cut.ts, -c:v libx264",
    "cut.wmv, -c:v wmv2",
    "cut.y4m, -pix_fmt yuv420p",
    "cut.dv, -s 720x576 -pix_fmt yuv420p"
  })
  void aFileThatIsCutShortSaysSo(String name, String options) throws IOException {
    Path file = encode(options, name);
    List<String> sound = hashes(file);
    byte[] bytes = Files.readAllBytes(file);
    try (Rig rig = new Rig(TestDevice.CPU)) {
      for (int percent = 61; percent < 70; percent++) {
        // An odd length is never the end of a transport packet.
        byte[] cut = Arrays.copyOf(bytes, bytes.length * percent / 100 / 8 * 8 + 7);
        Rig.Result result = rig.read(rig.open(VideoSource.bytes(cut, "cut")));
        int count = result.frames().size();
        assertThat(count).isBetween(15, 40);
        assertThat(result.damage()).containsExactly(new Damage("cut", count, ENDS_EARLY));
        assertThat(hashes(result)).isEqualTo(sound.subList(0, count));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"frag_keyframe", "frag_keyframe+empty_moov", "frag_keyframe+dash+global_sidx"})
  void aBrokenFragmentHeaderIsDamage(String layout) throws IOException {
    SyntheticClip clip = SyntheticClip.of(64, 48).codec(Codec.MPEG4).frames(50).gop(10);
    byte[] sound =
        Files.readAllBytes(
            clip.containerOption("movflags", layout).writeTo(folder.resolve("sound.mp4")));
    try (Rig rig = new Rig(TestDevice.CPU)) {
      Video video = rig.open(VideoSource.bytes(sound, "sound"));
      List<String> all = hashes(rig.read(video));
      int picture = (int) video.index().packets().position(20);
      int tag = new String(sound, ISO_8859_1).lastIndexOf("moof", picture);
      byte[] flipped = sound.clone();
      flipped[tag] ^= 1;
      byte[] zeroed = sound.clone();
      Arrays.fill(zeroed, tag - 4, tag + 40, (byte) 0);
      for (byte[] broken : List.of(flipped, zeroed)) {
        Path file = Files.write(Files.createTempFile(folder, "", ".mp4"), broken);
        for (Path copy : List.of(file, Rig.padded(file))) {
          Rig.Result result = rig.read(rig.open(copy));
          assertThat(result.damage()).extracting(Damage::frameIndex).containsExactly(20);
          assertThat(hashes(result)).isIn(without(all, 20, 30), all.subList(0, 20));
        }
      }
      Video cut = rig.open(VideoSource.bytes(Arrays.copyOf(sound, tag + 6), "cut"));
      assertThat(rig.read(cut).damage()).extracting(Damage::frameIndex).containsExactly(20);
      for (byte filler : new byte[] {0, 'x'}) {
        byte[] longer = Arrays.copyOf(sound, sound.length + 128);
        Arrays.fill(longer, sound.length, longer.length, filler);
        Rig.Result result = rig.read(rig.open(VideoSource.bytes(longer, "longer")));
        assertThat(result.damage()).isEmpty();
        assertThat(hashes(result)).hasSize(50).isEqualTo(all);
      }
    }
  }

  @Test
  void anMp4KeepsItsNumbersWhenAKeyframeIsOverwritten() throws IOException {
    Path file = encode("-c:v libx264 -g 10 -sc_threshold 0", "sound.mp4");
    byte[] bytes = Files.readAllBytes(file);
    try (Rig rig = new Rig(TestDevice.CPU)) {
      Video sound = rig.open(file);
      PacketTable packets = sound.index().packets();
      Arrays.fill(bytes, (int) packets.position(17), (int) packets.position(23), (byte) 0);
      Path holed = Files.write(folder.resolve("holed.mp4"), bytes);
      List<Seen> all = rig.read(sound).frames();
      for (Path copy : List.of(holed, Rig.padded(holed))) {
        Rig.Result result = rig.read(rig.open(copy));
        assertThat(result.damage()).isNotEmpty();
        assertThat(result.frames()).isSubsetOf(all).containsAll(all.subList(30, 50));
      }
    }
  }

  @Test
  void anEncryptedFileIsCalledThat() throws IOException {
    String key = "0123456789abcdef".repeat(2);
    Path file =
        SyntheticClip.of(64, 48)
            .containerOption("encryption_scheme", "cenc-aes-ctr")
            .containerOption("encryption_key", key)
            .containerOption("encryption_kid", key)
            .writeTo(folder.resolve("locked.mp4"));
    try (Rig rig = new Rig(TestDevice.CPU)) {
      for (Path copy : List.of(file, Rig.padded(file))) {
        assertThatThrownBy(() -> rig.open(copy)).hasMessageEndingWith("mp4: it is encrypted.");
      }
    }
  }

  @Test
  void theLastBoundaryOfMultipartJpegIsNoDamage() throws IOException {
    Path file = encode("-f mpjpeg", "camera.mjpg");
    byte[] bytes = Files.readAllBytes(file);
    try (Rig rig = new Rig(TestDevice.CPU)) {
      Video whole = rig.open(file);
      assertThat(whole.index().header().container()).isEqualTo("mpjpeg");
      assertThat(rig.read(whole).damage()).isEmpty();
      Video cut = rig.open(VideoSource.bytes(Arrays.copyOf(bytes, bytes.length - 100), "cut"));
      assertThat(rig.read(cut).damage()).containsExactly(new Damage("cut", 49, ENDS_EARLY));
    }
  }

  @Test
  void framesOfJoinedRecordingsLastAsLongAsTheOthers() throws IOException {
    byte[] once = Files.readAllBytes(SyntheticClip.of(64, 48).writeTo(folder.resolve("once.ts")));
    byte[] twice = ByteBuffer.allocate(2 * once.length).put(once).put(once).array();
    try (Rig rig = new Rig(TestDevice.CPU)) {
      VideoIndex index = rig.open(VideoSource.bytes(twice, "twice")).index();
      assertThat(IntStream.range(0, index.frameCount()).mapToObj(index::durationSeconds))
          .hasSize(50)
          .allSatisfy(seconds -> assertThat(seconds).isCloseTo(0.04, within(1e-9)));
    }
  }

  private Path encode(String options, String name) {
    FfmpegProgram.assumePresent(folder);
    FfmpegProgram.run(folder, SOURCE + options + " " + name);
    return folder.resolve(name);
  }

  private static VideoSource withoutPacketAt(byte[] bytes, int at) {
    byte[] rest = Arrays.copyOf(bytes, bytes.length - TRANSPORT_BYTES);
    System.arraycopy(bytes, at + TRANSPORT_BYTES, rest, at, rest.length - at);
    return VideoSource.bytes(rest, "lossy");
  }

  private static List<String> hashes(Path file) {
    return FfmpegProgram.frameHashes(file);
  }

  private static List<String> hashes(Rig.Result result) {
    return result.frames().stream().map(Seen::md5).toList();
  }

  private static List<String> without(List<String> all, int start, int end) {
    return IntStream.range(0, all.size())
        .filter(frame -> frame < start || frame >= end)
        .mapToObj(all::get)
        .toList();
  }
}
