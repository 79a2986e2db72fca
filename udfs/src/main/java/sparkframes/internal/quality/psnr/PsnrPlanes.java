package sparkframes.internal.quality.psnr;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Signature;
import sparkframes.internal.function.ValueType;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.quality.FramePairs;

/** The PSNR columns of {@code video_quality}, from one pass. It has no name in SQL. */
public record PsnrPlanes() implements FrameFunction {
  private static final List<ValueType.Field> FIELDS =
      Stream.of("psnr_y", "psnr_cb", "psnr_cr")
          .map(name -> new ValueType.Field(name, ValueType.Simple.DOUBLE))
          .toList();
  private static final Signature SIGNATURE =
      new Signature(
          "psnr_planes",
          FramePairs.PARAMETERS,
          new ValueType.Struct(FIELDS),
          "The PSNR of each plane. Gray frames have null for chroma.",
          "psnr_planes(frame, frame_blur(frame, 1.5))");

  @Override
  public Signature signature() {
    return SIGNATURE;
  }

  @Override
  public Pending<List<Object[]>> apply(Batch batch, List<Arguments> rows) {
    return Psnr.planes(batch, FramePairs.of(batch, rows))
        .map(scores -> scores.stream().map(PsnrPlanes::struct).toList());
  }

  @Override
  public double cpuNanosPerByte(Arguments constants) {
    return 0.6;
  }

  private static Object[] struct(double[] planes) {
    return Arrays.copyOf(Arrays.stream(planes).boxed().toArray(), FIELDS.size());
  }
}
