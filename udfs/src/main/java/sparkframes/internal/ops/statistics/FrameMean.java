package sparkframes.internal.ops.statistics;

import java.util.List;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Parameter;
import sparkframes.internal.function.Signature;
import sparkframes.internal.function.ValueType;
import sparkframes.internal.gpu.Pending;

/** {@code frame_mean}. */
public record FrameMean() implements FrameFunction {
  private static final Signature SIGNATURE =
      new Signature(
          "frame_mean",
          List.of(Parameter.frame("f"), Channel.PARAMETER),
          ValueType.Simple.DOUBLE,
          "The mean of a channel, in the frame's own sample values: 0 to 1023 for 10 bits."
              + Channel.USAGE,
          "frame_mean(frame)");

  @Override
  public Signature signature() {
    return SIGNATURE;
  }

  @Override
  public FrameFunction prepare(Arguments constants, FramesConf conf) {
    Channel.checkConstant(constants);
    return this;
  }

  @Override
  public Pending<List<Double>> apply(Batch batch, List<Arguments> rows) {
    return Moments.ofRows(batch, rows).map(all -> all.stream().map(Moments::mean).toList());
  }

  @Override
  public double cpuNanosPerByte(Arguments constants) {
    return 0.25;
  }
}
