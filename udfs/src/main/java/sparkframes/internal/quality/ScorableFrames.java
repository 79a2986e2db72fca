package sparkframes.internal.quality;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import sparkframes.internal.frame.ColorTags;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.function.Batch;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.ops.convert.FrameConversions;
import sparkframes.internal.ops.pixel.ColorMatrices;

/** Converts frames for the metrics, once for all of a batch. The results close with the batch. */
public final class ScorableFrames implements Resource {
  private record Conversion(Frame.Key source, FrameFormat target) {}

  private final Map<Conversion, Frame> converted = new HashMap<>();
  private final Scope scope = new Scope();

  private ScorableFrames() {}

  /** Each frame as it is if it has integer luma, else as YUV or gray. */
  public static List<Frame> of(Batch batch, List<Frame> frames) {
    return bringTo(batch, frames, frames.stream().map(frame -> formatFor(frame.format())).toList());
  }

  static FrameFormat formatFor(FrameFormat format) {
    PixelFormat pixels = format.pixelFormat();
    if (MetricFormats.isScorable(pixels)) {
      return format;
    }
    ColorTags color = format.color();
    if (pixels.family() == PixelFormat.Family.GRAY) {
      return new FrameFormat(format.width(), format.height(), PixelFormat.of("gray12le"), color);
    }
    return new FrameFormat(
        format.width(),
        format.height(),
        PixelFormat.of(pixels.bitDepth() == 8 ? "yuv444p" : "yuv444p12le"),
        new ColorTags("bt470bg", "tv", color.transfer(), color.primaries()));
  }

  /** Each frame with the samples that it has in the format at the same position. */
  static List<Frame> bringTo(Batch batch, List<Frame> frames, List<FrameFormat> targets) {
    return batch.memo(ScorableFrames.class, ScorableFrames::new).convert(batch, frames, targets);
  }

  @Override
  public void close() {
    scope.close();
  }

  private List<Frame> convert(Batch batch, List<Frame> frames, List<FrameFormat> targets) {
    Map<FrameFormat, Map<Frame.Key, Frame>> missing = new LinkedHashMap<>();
    for (int row = 0; row < frames.size(); row++) {
      Frame frame = frames.get(row);
      FrameFormat target = targets.get(row);
      boolean fits =
          MetricFormats.haveSameLayout(frame.format(), target)
              && frame.format().isFullRange() == target.isFullRange()
              && !ColorMatrices.differ(frame.format(), target);
      if (!fits && !converted.containsKey(new Conversion(frame.key(), target))) {
        missing.computeIfAbsent(target, unused -> new LinkedHashMap<>()).put(frame.key(), frame);
      }
    }
    missing.forEach(
        (target, sources) -> {
          List<Frame> inputs = List.copyOf(sources.values());
          List<Frame> outputs = FrameConversions.bringToWithMatrix(batch, inputs, target);
          for (int index = 0; index < inputs.size(); index++) {
            converted.put(
                new Conversion(inputs.get(index).key(), target), scope.own(outputs.get(index)));
          }
        });
    return IntStream.range(0, frames.size())
        .mapToObj(
            row ->
                converted.getOrDefault(
                    new Conversion(frames.get(row).key(), targets.get(row)), frames.get(row)))
        .toList();
  }
}
