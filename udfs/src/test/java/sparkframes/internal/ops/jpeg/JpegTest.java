package sparkframes.internal.ops.jpeg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.conf.Settings;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.gpu.Addresses;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.ops.image.FrameDecode;
import sparkframes.internal.ops.image.FrameEncode;
import sparkframes.internal.ops.samples.Calls;
import sparkframes.internal.ops.samples.Picture;
import sparkframes.internal.workspace.Counter;
import sparkframes.internal.workspace.Workspace;
import sparkframes.testing.EachDevice;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestFrames;

/** FFmpeg's decoder is the reference for the CPU's files, and those for the kernels'. */
class JpegTest {
  private static final FrameFunction ENCODE = new FrameEncode();
  private static final String FORMAT = "yuvj420p";

  @Test
  void theFinestQualityKeepsEveryKindOfPicture() {
    for (Picture picture : picturesOfEveryKind()) {
      Picture decoded =
          Calls.onCpu(new FrameDecode(), Calls.<byte[]>onCpu(ENCODE, picture, "jpeg", 100));
      assertThat(new Picture(picture.format(), decoded.data()).largestDifference(picture))
          .as("%s", picture.format())
          .isLessThanOrEqualTo(2);
    }
  }

  @EachDevice
  void kernelsGiveTheBytesOfTheCpu(TestDevice device) {
    List<List<Object>> rows = new ArrayList<>();
    for (int quality : new int[] {1, 90, 100}) {
      picturesOfEveryKind().forEach(picture -> rows.add(List.of(picture, "jpeg", quality)));
    }
    assertSameAsCpu(device, rows);
  }

  /** These take several turns, and have more chunks and groups of blocks than threads. */
  @EachDevice
  void largeFramesGiveTheBytesOfTheCpu(TestDevice device) {
    assumeTrue(device == TestDevice.CUDA, "Only a GPU is quick enough.");
    List<List<Object>> rows = new ArrayList<>();
    for (int quality : new int[] {90, 100}) {
      rows.add(List.of(Picture.pattern(3841, 2161, FORMAT, 1), "jpeg", quality));
      for (int seed = 0; seed < 4; seed++) {
        rows.add(List.of(Picture.random(3841, 2161, FORMAT, seed), "jpeg", quality));
      }
    }
    assertSameAsCpu(device, rows);
  }

  @EachDevice
  void withoutPinnedMemoryTheWholeBufferComesDown(TestDevice device) {
    assumeTrue(device != TestDevice.CPU, "Nothing comes down from the CPU.");
    Picture picture = Picture.pattern(160, 96, FORMAT, 1);
    try (Workspace workspace = device.open(FramesConf.DEFAULTS.with(Settings.PINNED_MEMORY, "1"))) {
      assertThat(Calls.<byte[]>call(workspace, ENCODE, picture))
          .isEqualTo(Calls.<byte[]>onCpu(ENCODE, picture));
      assertThat(workspace.counters().get(Counter.BYTES_DOWNLOADED))
          .isGreaterThan(picture.data().length);
    }
  }

  @EachDevice
  void onlyTheFileComesDownUnlessThePixelsAreSmaller(TestDevice device) {
    assumeTrue(device != TestDevice.CPU, "Nothing comes down from the CPU.");
    Picture noise = Picture.random(128, 128, FORMAT, 1);
    for (int quality : new int[] {20, 100}) {
      try (Workspace workspace = device.open()) {
        byte[] file = Calls.call(workspace, ENCODE, noise, "jpeg", quality);
        assertThat(file.length > noise.data().length).isEqualTo(quality == 100);
        long smaller = Math.min(file.length, noise.data().length);
        assertThat(workspace.counters().get(Counter.BYTES_DOWNLOADED))
            .isBetween(smaller, smaller + 1200);
      }
    }
  }

  /** Counts that double make the deepest tree. */
  @EachDevice
  void codesAreAtMost16BitsAndNeverAllOnes(TestDevice device) {
    int[] counts = new int[JpegHuffman.SYMBOLS];
    IntStream.range(0, 162).forEach(symbol -> counts[symbol] = 1 << Math.max(0, symbol - 134));
    int[] codes = new int[counts.length];
    JpegHuffman.forCounts(counts, 0).putCodes(codes, 0);

    int[] starts =
        Arrays.stream(codes, 0, 162).map(code -> (code >> 8) << (16 - (code & 255))).toArray();
    assertThat(starts).doesNotHaveDuplicates().doesNotContain(0xffff);
    assertThat(Arrays.stream(codes, 0, 162).map(code -> 1 << (16 - (code & 255))).sum())
        .isEqualTo(0xffff);
    try (Workspace workspace = device.open()) {
      workspace.stream()
          .ifPresent(stream -> assertThat(codesOfKernel(stream, counts)).isEqualTo(codes));
    }
  }

  private static int[] codesOfKernel(GpuStream stream, int[] counts) {
    ByteBuffer bytes =
        ByteBuffer.allocate(Integer.BYTES * counts.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(counts);
    try (Buffer uploaded = stream.upload(bytes);
        Buffer codes = stream.allocate(bytes.capacity());
        Buffer result = stream.allocate(2048)) {
      Kernel kernel = Kernel.of(DeviceJpeg.class, "jpeg", "jpeg_build_table");
      stream.launch(
          kernel,
          Grid.of(1, 1, 1, counts.length, 1),
          uploaded,
          codes,
          new Addresses(List.of(result)));
      return stream
          .read(
              codes,
              read -> IntStream.range(0, counts.length).map(unused -> read.getInt()).toArray())
          .get();
    }
  }

  private static void assertSameAsCpu(TestDevice device, List<List<Object>> rows) {
    List<byte[]> files;
    try (Workspace workspace = device.open()) {
      files = Calls.batch(workspace, ENCODE, rows);
    }
    assertSoftly(
        softly -> {
          for (int row = 0; row < rows.size(); row++) {
            byte[] expected = Calls.onCpu(ENCODE, rows.get(row).toArray());
            softly
                .assertThat(Arrays.mismatch(files.get(row), expected))
                .as("row %d: the first wrong byte of %d", row, expected.length)
                .isEqualTo(-1);
          }
        });
  }

  /** Neighbours of one size share their launches. */
  private static List<Picture> picturesOfEveryKind() {
    List<Picture> pictures = new ArrayList<>();
    for (int[] size : new int[][] {{1, 1}, {2, 35}, {35, 2}, {16, 16}, {17, 15}, {275, 243}}) {
      pictures.add(Picture.random(size[0], size[1], FORMAT, 1));
      pictures.add(Picture.pattern(size[0], size[1], FORMAT, 2));
    }
    // The CPU codes the first a row of units at a time, and the second in two unequal rounds.
    pictures.add(Picture.pattern(4113, 17, FORMAT, 3));
    pictures.add(Picture.pattern(275, 259, FORMAT, 4));
    pictures.add(
        Picture.of(TestFrames.format(48, 32, FORMAT), (c, x, y) -> 255 * ((x / 8 + y / 8) % 2)));
    pictures.add(Picture.of(TestFrames.format(48, 32, FORMAT), (c, x, y) -> 128));
    // Each block makes one coefficient as large as it can be, or holds that one alone.
    pictures.add(
        Picture.of(
            TestFrames.format(128, 128, FORMAT), (c, x, y) -> wave(x) * wave(y) > 0 ? 255 : 0));
    pictures.add(
        Picture.of(
            TestFrames.format(128, 128, FORMAT), (c, x, y) -> 128 + 100 * wave(x) * wave(y)));
    return pictures;
  }

  private static double wave(int at) {
    int frequency = at / 8 % 8;
    return Math.cos((2 * (at % 8) + 1) * frequency * Math.PI / 16);
  }
}
