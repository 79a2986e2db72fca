package sparkframes.internal.ops.pixel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import sparkframes.internal.ops.convert.FrameConversions;
import sparkframes.internal.ops.convert.FrameConvert;
import sparkframes.internal.ops.geometry.FrameCrop;
import sparkframes.internal.ops.resize.FrameResize;
import sparkframes.internal.ops.resize.FrameResizing;
import sparkframes.internal.ops.resize.ResizeFilter;
import sparkframes.internal.value.ColorTags;
import sparkframes.internal.value.PixelFormat;
import sparkframes.internal.workspace.Counter;
import sparkframes.testing.EachDevice;
import sparkframes.testing.TestDevice;
import sparkframes.testing.TestFrames;

/** Each way to run a pipeline against the plain Java loops, bit for bit even for floats. */
class PipelineTest {
  @EachDevice
  void givesThePlainLoopsBytes(TestDevice device) {
    SplittableRandom random = new SplittableRandom(8);
    List<String> mismatches = new ArrayList<>();
    try (Calls calls = new Calls(device)) {
      for (int round = 0; round < Trials.count(device, 1500); round++) {
        RandomChain chain = RandomChain.next(random, 1 + round % 3);
        List<Picture> inputs =
            List.of(chain.input(), Picture.random(chain.input().format(), round));
        PixelPipeline pipeline = chain.pipeline();
        List<Object> results = calls.run(inputs, pipeline::run);
        for (int row = 0; row < inputs.size(); row++) {
          ((Picture) results.get(row))
              .differenceFrom(runPlainly(pipeline, inputs.get(row)))
              .ifPresent(difference -> mismatches.add(chain + ": " + difference + "\n"));
        }
      }
    }
    assertThat(mismatches).isEmpty();
  }

  @Test
  void convertsYuvWhileScalingFromAnyCorner() {
    try (Calls calls = new Calls(TestDevice.CPU)) {
      for (String format :
          List.of("yuv420p", "yuv422p", "yuv444p", "yuv411p", "yuv410p", "yuv440p", "yuva420p")) {
        for (String space : List.of("bt709", "bt2020nc", "ycgco")) {
          for (int corner = 0; corner < 8 * 3; corner++) {
            int left = corner % 8;
            int top = corner / 8;
            Picture input =
                Picture.random(141, 35, format)
                    .tagged(new ColorTags(space, left < 4 ? "tv" : "pc", "bt709", "bt709"));
            PixelPipeline cropped =
                FrameConversions.convert(PixelPipeline.of(input.format()), PixelFormat.RGB24)
                    .crop(left, top, 127 + left / 2, 33);
            PixelPipeline pipeline = FrameResizing.resize(cropped, 150, 34, ResizeFilter.BICUBIC);
            Picture result = (Picture) calls.run(List.of(input), pipeline::run).get(0);
            assertThat(result.differenceFrom(runPlainly(pipeline, input)))
                .as("%s in %s from %d, %d", format, space, left, top)
                .isEmpty();
          }
        }
      }
    }
  }

  @EachDevice
  void shrinksLongRowsInSegments(TestDevice device) {
    try (Calls calls = new Calls(device)) {
      for (String format : List.of("rgb24", "gbrapf32le", "gray16le")) {
        Picture input = Picture.random(1920, device == TestDevice.EMULATED ? 20 : 1080, "yuv420p");
        PixelPipeline converted =
            FrameConversions.convert(PixelPipeline.of(input.format()), PixelFormat.of(format));
        PixelPipeline pipeline = FrameResizing.resize(converted, 40, 3, ResizeFilter.LANCZOS);
        Picture result = (Picture) calls.run(List.of(input), pipeline::run).get(0);
        assertThat(result.differenceFrom(runPlainly(pipeline, input))).as(format).isEmpty();
      }
    }
  }

  @EachDevice
  void shrinksTallPlanesInTwoLaunches(TestDevice device) {
    try (Calls calls = new Calls(device)) {
      for (String format : List.of("yuv420p", "yuva444p10le", "rgba", "gbrpf32le", "gray")) {
        List<Picture> inputs =
            List.of(
                Picture.random(390, 531, format),
                Picture.random(TestFrames.format(390, 531, format), 1));
        FrameResize resize = new FrameResize();
        PixelPipeline pipeline =
            resize.extend(
                PixelPipeline.of(inputs.get(0).format()),
                Calls.arguments(resize, null, 37, 34, "bicubic", "contain"));
        long launches = calls.workspace().counters().get(Counter.KERNEL_LAUNCHES);
        Picture last = (Picture) calls.run(inputs, pipeline::run).get(1);
        assertThat(last.differenceFrom(runPlainly(pipeline, inputs.get(1)))).as(format).isEmpty();
        assertThat(calls.workspace().counters().get(Counter.KERNEL_LAUNCHES) - launches)
            .isEqualTo(device == TestDevice.CPU ? 0 : 2);
      }
    }
  }

  @EachDevice
  void convertsAlignedPlanesWithTheWideKernels(TestDevice device) {
    try (Calls calls = new Calls(device)) {
      for (String from : List.of("yuv420p", "yuv444p", "yuv422p10le", "yuv444p12le", "gbrp10le")) {
        for (String to : List.of("rgb24", "bgr24", "abgr", "rgb48le", "gbrpf32le", "gray")) {
          Picture input = Picture.random(112, 26, from);
          PixelPipeline cropped = PixelPipeline.of(input.format()).crop(16, 2, 96, 23);
          PixelPipeline pipeline = FrameConversions.convert(cropped, PixelFormat.of(to));
          Picture result = (Picture) calls.run(List.of(input), pipeline::run).get(0);
          assertThat(result.differenceFrom(runPlainly(pipeline, input)))
              .as("%s to %s", from, to)
              .isEmpty();
        }
      }
    }
  }

  @EachDevice
  void keepsTheOrderOfMoreRowsThanALaunchTakesAndOfMixedFormats(TestDevice device) {
    List<Picture> inputs = new ArrayList<>();
    for (int row = 0; row < 80; row++) {
      inputs.add(
          Picture.random(
              TestFrames.format(row < 70 ? 5 : row - 69, 3, row % 75 == 74 ? "gray" : "yuv420p"),
              row));
    }
    try (Calls calls = new Calls(device)) {
      List<Object> results = calls.batch(new FrameConvert(), inputs, "rgb24");
      assertThat(results).hasSameSizeAs(inputs);
      for (int row = 0; row < inputs.size(); row++) {
        PixelPipeline alone =
            FrameConversions.convert(PixelPipeline.of(inputs.get(row).format()), PixelFormat.RGB24);
        assertThat(((Picture) results.get(row)).differenceFrom(runPlainly(alone, inputs.get(row))))
            .isEmpty();
      }
    }
  }

  @EachDevice
  void freesEarlierRowsWhenALaterOneFails(TestDevice device) {
    // Closing the workspace fails the test if a buffer has leaked.
    try (Calls calls = new Calls(device)) {
      List<Picture> inputs = List.of(Picture.random(8, 8, "gray"), Picture.random(2, 2, "gray"));
      assertThatThrownBy(() -> calls.batch(new FrameCrop(), inputs, 0, 0, 4, 4))
          .hasMessageContaining("outside the 2 x 2 gray frame");
    }
  }

  private static Picture runPlainly(PixelPipeline pipeline, Picture input) {
    byte[] data = input.data();
    for (Passes.Step step : pipeline.toFrame().steps()) {
      byte[] next = new byte[step.output().sizeBytes()];
      Arrays.fill(next, (byte) 0xa5);
      step.stage()
          .runOnHost(
              ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN),
              ByteBuffer.wrap(next).order(ByteOrder.LITTLE_ENDIAN),
              new SampleLoops());
      data = next;
    }
    return new Picture(pipeline.format(), data);
  }
}
