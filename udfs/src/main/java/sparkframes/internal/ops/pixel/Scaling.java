package sparkframes.internal.ops.pixel;

import java.nio.ByteBuffer;
import java.util.List;
import sparkframes.internal.gpu.Addresses;
import sparkframes.internal.gpu.GpuStream;

/**
 * Resamples frames with separable filters, reading and converting the source as it goes.
 *
 * @param passes one for all channels of a gray or RGB frame, or one for each plane of a YUV frame
 */
public record Scaling(List<Pass> passes) implements Stage {
  /**
   * Channels that are scaled alike.
   *
   * @param padding for each channel, the sample that stands where a filter has no weights
   */
  public record Pass(
      PixelSource source,
      Taps across,
      Taps down,
      Arithmetic arithmetic,
      List<Integer> padding,
      PixelTarget target) {
    /** Whether the scaled samples reach the target as floats. */
    boolean givesFloats() {
      return arithmetic instanceof Arithmetic.Floating floating && !floating.rounds();
    }
  }

  /** The same scaling of an RGB frame, written to another target of its size. */
  public Scaling into(PixelTarget target) {
    Pass pass = passes.get(0);
    return new Scaling(
        List.of(
            new Pass(
                pass.source(),
                pass.across(),
                pass.down(),
                pass.arithmetic(),
                pass.padding(),
                target)));
  }

  @Override
  public void runOnHost(ByteBuffer source, ByteBuffer target, SampleLoops loops) {
    for (Pass pass : passes) {
      HostScaler.run(pass, source, target, loops);
    }
  }

  @Override
  public void launch(GpuStream stream, Addresses sources, Addresses targets) {
    DeviceScaler.launch(passes, stream, sources, targets);
  }
}
