package sparkframes.internal.ops.pixel;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import sparkframes.internal.gpu.Addresses;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;
import sparkframes.internal.memory.Buffer;

/**
 * Resamples frames with separable filters, reading and converting the source as it goes.
 *
 * @param passes one for all channels of a gray or RGB frame, or one for each plane of a YUV frame
 */
public record Scaling(List<Pass> passes) implements Stage {
  private static final int TILE = 32;
  private static final int WARPS = 8;
  private static final int DITHER_WORDS = 64;
  private static final Arithmetic.Dither NO_DITHER =
      new Arithmetic.Dither(Collections.nCopies(DITHER_WORDS, 0));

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
    Words job = new Words().add(passes.size());
    List<Buffer> tables = new ArrayList<>();
    for (int index = 0; index < Layout.MAX_CHANNELS; index++) {
      Pass pass = passes.get(index < passes.size() ? index : 0);
      write(pass, job);
      tables.add(pass.across().onDevice(stream, TILE));
      tables.add(pass.down().onDevice(stream, TILE));
      tables.add(ditherTable(stream, pass));
    }
    Pass largest = passes.get(0);
    PixelTarget target = largest.target();
    String sums = largest.arithmetic() instanceof Arithmetic.Fixed ? "fixed" : "float";
    stream.launch(
        Kernel.of(Scaling.class, "scale", "scale_" + sums + "_" + target.layout().count()),
        Grid.of(
            Grid.blocks(target.width(), TILE),
            Grid.blocks(target.height(), TILE),
            sources.buffers().size() * passes.size(),
            TILE,
            WARPS),
        sources,
        targets,
        new Addresses(tables),
        job.toArray());
  }

  private static Buffer ditherTable(GpuStream stream, Pass pass) {
    Arithmetic.Dither dither =
        pass.arithmetic() instanceof Arithmetic.Fixed fixed && fixed.dither() != null
            ? fixed.dither()
            : NO_DITHER;
    return stream.constant(
        dither,
        () -> {
          ByteBuffer table = ByteBuffer.allocate(Integer.BYTES * DITHER_WORDS);
          table.order(ByteOrder.LITTLE_ENDIAN);
          dither.pattern().forEach(table::putInt);
          return table.flip();
        });
  }

  private static void write(Pass pass, Words words) {
    pass.source().writeTo(words);
    pass.target().writeTo(words);
    pass.padding().forEach(words::add);
    words.addZeros(Layout.MAX_CHANNELS - pass.padding().size());
    words.add(pass.source().givesFloats() ? 1 : 0, pass.givesFloats() ? 1 : 0);
    Arithmetic.RangeChange range = null;
    if (pass.arithmetic() instanceof Arithmetic.Fixed fixed) {
      fixed.across().writeTo(words);
      fixed.down().writeTo(words);
      range = fixed.range();
    } else if (pass.arithmetic() instanceof Arithmetic.Floating floating) {
      Rounding.clampTo(0).writeTo(words);
      Rounding.clampTo(floating.maxSample()).writeTo(words);
    }
    if (range == null) {
      words.addZeros(4);
    } else {
      words.add(range.gain(), (int) range.offset(), (int) (range.offset() >> 32), range.shift());
    }
  }
}
