package sparkframes.internal.ops.pixel;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import sparkframes.internal.gpu.Addresses;
import sparkframes.internal.gpu.GpuStream;
import sparkframes.internal.gpu.Grid;
import sparkframes.internal.gpu.Kernel;
import sparkframes.internal.memory.Buffer;

/**
 * The device's short cut for the usual conversions of video: from planar integers, in rows that
 * allow loads of sixteen pixels. The general kernel spends too many instructions on its choices to
 * keep up with memory.
 */
final class WideConversion {
  private static final int THREADS = 128;
  private static final int GROUP = 16;

  /** The targets that convert_wide.cu has, by inputs, outputs and bytes in a sample. */
  private static final Set<String> SHAPES =
      Set.of(
          "3_to_3x1_packed",
          "3_to_4x1_packed",
          "3_to_3x2_packed",
          "3_to_3x4_planar",
          "1_to_1x1_planar");

  private WideConversion() {}

  /** Queues the conversion and says so, if it is one of these. */
  static boolean tryLaunch(
      Conversion conversion, GpuStream stream, Addresses sources, Addresses targets) {
    PixelSource source = conversion.source();
    PixelTarget target = conversion.target();
    Layout from = source.layout();
    Layout to = target.layout();
    ColorMix mix = source.mix();
    String shape =
        from.count()
            + "_to_"
            + to.count()
            + "x"
            + to.type().bytes()
            + (to.isPacked() ? "_packed" : "_planar");
    int chromaShift = from.channels().get(from.count() - 1).shiftX();
    boolean fits =
        SHAPES.contains(shape)
            && source.mixesIntegers()
            && !from.isPacked()
            && chromaShift <= 1
            && target.normalization() == null
            && (source.left() | target.width()) % GROUP == 0
            && from.channels().stream().allMatch(channel -> isAligned(channel, from.type()))
            && isAligned(sources)
            && isAligned(targets);
    if (mix == null || !fits) {
      return false;
    }
    Words job = new Words();
    from.writeTo(job);
    job.add(source.left(), source.top());
    inStoredOrder(mix, to).writeTo(job);
    job.add(target.width(), target.width() * target.height());
    String entry = "wide_" + from.type().bytes() + "_" + chromaShift + "_" + shape;
    int blocks = Grid.blocks((long) target.width() * target.height(), THREADS * GROUP);
    stream.launch(
        Kernel.of(WideConversion.class, "convert_wide", entry),
        Grid.of(blocks, sources.buffers().size(), 1, THREADS, 1),
        sources,
        targets,
        job.toArray());
    return true;
  }

  private static ColorMix inStoredOrder(ColorMix mix, Layout layout) {
    List<ColorMix.Row> rows =
        IntStream.range(0, layout.count())
            .boxed()
            .sorted(Comparator.comparing(channel -> layout.channels().get(channel).offset()))
            .map(mix.rows()::get)
            .toList();
    return new ColorMix(mix.inputs(), rows, mix.finish(), mix.maxSample());
  }

  private static boolean isAligned(Layout.Channel channel, SampleType type) {
    int loadBytes = Math.min(16, (GROUP >> channel.shiftX()) * type.bytes());
    return (channel.offset() | channel.pitch()) % loadBytes == 0;
  }

  private static boolean isAligned(Addresses frames) {
    for (Buffer frame : frames.buffers()) {
      if (frame.address() % 16 != 0) {
        return false;
      }
    }
    return true;
  }
}
