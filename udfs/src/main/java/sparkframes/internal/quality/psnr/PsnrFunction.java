package sparkframes.internal.quality.psnr;

import java.util.List;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Signature;
import sparkframes.internal.function.ValueType;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.quality.FramePairs;

/** {@code psnr(ref, dist)}. */
public record PsnrFunction() implements FrameFunction {
  private static final Signature SIGNATURE =
      new Signature(
          "psnr",
          FramePairs.PARAMETERS,
          ValueType.Simple.DOUBLE,
          "The peak signal-to-noise ratio of luma in decibels, as libvmaf's `psnr_y`. It is"
              + " capped at 60 for 8 bits, 72 for 10 and 84 for 12.",
          "psnr(frame, frame_blur(frame, 1.5))");

  @Override
  public Signature signature() {
    return SIGNATURE;
  }

  @Override
  public Pending<List<Double>> apply(Batch batch, List<Arguments> rows) {
    return Psnr.luma(batch, FramePairs.of(batch, rows));
  }

  @Override
  public double cpuNanosPerByte(Arguments constants) {
    return 0.4;
  }
}
