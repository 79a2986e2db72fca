package sparkframes.internal.decode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sparkframes.internal.bitstream.Bitstream;
import sparkframes.internal.decode.Rig.Video;
import sparkframes.internal.index.PacketCursor;
import sparkframes.internal.index.PacketTable;
import sparkframes.internal.index.VideoIndex;
import sparkframes.internal.io.RangedInput;
import sparkframes.testing.TestDevice;

/** FFmpeg's threads report errors late, and race to mark a repaired picture. */
class ThreadedDamageTest {
  private static final int FRAMES = 16;
  private static final int COPIES = 60;

  private static final FrameSink DISCARD =
      new FrameSink() {
        @Override
        public void frame(int number, DecodedPicture picture) {
          picture.close();
        }

        @Override
        public void damage(int frame, String cause) {}

        @Override
        public void throwIfClosed() {}
      };

  @TempDir Path folder;

  @Test
  void threadsPassNoFrameThatOneThreadWithholds() throws IOException {
    FfmpegProgram.assumePresent(folder);
    FfmpegProgram.run(
        folder,
        "ff -f lavfi -i testsrc2=s=320x180,noise=alls=8:allf=t -frames:v %d".formatted(FRAMES)
            + " -c:v libx264 -crf 12 -x264-params b-adapt=0 a.mp4");
    int noticed = 0;
    try (Rig rig = new Rig(TestDevice.CPU)) {
      PacketTable packets = rig.open(folder.resolve("a.mp4")).index().packets();
      for (int seed = 0; seed < COPIES; seed++) {
        Video video = rig.open(damagedCopy(packets, seed));
        int sound = framesPassed(rig, video, 1);
        assertThat(framesPassed(rig, video, 4)).as("seed %d", seed).isLessThanOrEqualTo(sound);
        noticed += sound < FRAMES ? 1 : 0;
      }
    }
    assertThat(noticed).isGreaterThan(COPIES / 2);
  }

  private Path damagedCopy(PacketTable packets, int seed) throws IOException {
    Random random = new Random(seed);
    byte[] noise = new byte[32];
    random.nextBytes(noise);
    int packet = FRAMES - 1 - random.nextInt(8);
    long position = packets.position(packet) + 20 + random.nextInt(packets.sizeBytes(packet) - 60);
    byte[] bytes = Files.readAllBytes(folder.resolve("a.mp4"));
    System.arraycopy(noise, 0, bytes, (int) position, noise.length);
    return Files.write(folder.resolve(seed + ".mp4"), bytes);
  }

  private static int framesPassed(Rig rig, Video video, int threads) {
    VideoIndex index = video.index();
    ReadContext context = rig.contextOf(video);
    DecodeRange all = new DecodeRange(0, index.frameCount() - 1);
    try (RangedInput input = video.source().open(context.counters());
        PacketCursor cursor = index.openCursor(input);
        SoftwarePictures decoder = new SoftwarePictures(context, threads);
        DecodeAttempt attempt = new DecodeAttempt(context, DISCARD, 0, all, decoder)) {
      boolean isFaulty =
          attempt.decode(cursor, Bitstream.of(index.decoderParameters())).isPresent();
      return isFaulty ? attempt.undeliveredFrame() : FRAMES;
    }
  }
}
