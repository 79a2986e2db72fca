package sparkframes.internal.ops.pixel;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sparkframes.internal.ops.convert.FrameConversions;
import sparkframes.internal.value.FrameFormat;
import sparkframes.internal.value.PixelFormat;

class PixelPairsTest {
  @ParameterizedTest
  @ValueSource(strings = {"yuv420p", "yuv422p", "yuv444p", "yuv410p", "yuv440p", "yuva420p"})
  void theFastestLoopsGiveThePlainLoopsPairs(String pixelFormat) {
    for (int width : new int[] {1, 2, 3, 32, 37}) {
      for (int corner = 0; corner < 3; corner++) {
        FrameFormat format = Picture.random(corner + width, corner + 5, pixelFormat).format();
        assertThat(pairs(format, corner, SampleLoops.FASTEST))
            .as("%s from %d", format, corner)
            .containsExactlyElementsOf(pairs(format, corner, new SampleLoops()));
      }
    }
  }

  /** Every pair of two frames, with their rows read out of order. */
  private static List<int[]> pairs(FrameFormat format, int corner, SampleLoops loops) {
    int width = format.width() - corner;
    PixelSource source =
        FrameConversions.convert(PixelPipeline.of(format), PixelFormat.RGB24)
            .crop(corner, corner, width, format.height() - corner)
            .source();
    PixelPairs pairs = PixelPairs.at(IntStream.range(0, width).toArray(), source, width, loops);
    int[] left = new int[SampleLoops.padded(width)];
    int[] right = new int[left.length];
    List<int[]> rows = new ArrayList<>();
    for (int seed = 0; seed < 2; seed++) {
      byte[] pixels = Picture.random(format, seed).data();
      PixelPairs.Rows frame = pairs.of(ByteBuffer.wrap(pixels).order(ByteOrder.LITTLE_ENDIAN));
      for (int y : new int[] {0, 1, 4, 3, 2, 0}) {
        frame.read(y, left, right);
        rows.add(Arrays.copyOf(left, width));
        rows.add(Arrays.copyOf(right, width));
      }
    }
    return rows;
  }
}
