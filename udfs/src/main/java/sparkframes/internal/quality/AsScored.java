package sparkframes.internal.quality;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import sparkframes.internal.frame.ColorTags;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Parameter;
import sparkframes.internal.function.Signature;
import sparkframes.internal.function.ValueType;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.ops.convert.FrameConversions;
import sparkframes.internal.ops.pixel.ColorMix;

/**
 * Brings a frame to the format in which {@code video_quality} scores it: the reference's, at this
 * size if one is given. A picture that several rows or columns share is converted once.
 *
 * @param width 0 for the reference's size
 */
public record AsScored(int width, int height) implements FrameFunction {
  private static final Signature SIGNATURE =
      new Signature(
          "as_scored",
          List.of(Parameter.frame("f"), Parameter.frame("reference"), Parameter.frame("distorted")),
          ValueType.Simple.FRAME,
          "The frame in the size and format in which it is scored against the reference.",
          "as_scored(frame, frame, frame)");

  private record Wanted(Frame.Key source, FrameFormat target) {}

  private record Converted(Map<Wanted, Frame> frames) implements Resource {
    @Override
    public void close() {
      frames.values().forEach(Frame::close);
    }
  }

  /**
   * The metrics are defined on YUV, so an RGB reference becomes 4:4:4 in the other side's matrix.
   */
  public FrameFormat formatFor(FrameFormat reference, FrameFormat distorted) {
    FrameFormat sized = width == 0 ? reference : reference.withSize(width, height);
    PixelFormat pixels = reference.pixelFormat();
    if (pixels.family() != PixelFormat.Family.RGB) {
      return sized;
    }
    String name =
        pixels.bitDepth() == 8
            ? "yuv444p"
            : pixels.bitDepth() <= 10 ? "yuv444p10le" : "yuv444p12le";
    ColorTags tags = reference.color();
    boolean hasMatrix = distorted.pixelFormat().family() == PixelFormat.Family.YUV;
    String matrix = hasMatrix ? distorted.color().space() : ColorTags.UNKNOWN;
    return new FrameFormat(
        sized.width(),
        sized.height(),
        PixelFormat.of(name),
        new ColorTags(matrix, "tv", tags.transfer(), tags.primaries()));
  }

  /** Throws if one side needs a matrix that cannot be converted. */
  public void requireConvertible(FrameFormat reference, FrameFormat distorted) {
    FrameFormat target = formatFor(reference, distorted);
    ColorMix.between(reference, target);
    ColorMix.between(distorted, target);
  }

  @Override
  public Signature signature() {
    return SIGNATURE;
  }

  @Override
  public Pending<List<Frame>> apply(Batch batch, List<Arguments> rows) {
    Map<Wanted, Frame> known =
        batch.memo(Converted.class, () -> new Converted(new HashMap<>())).frames;
    // A ladder's rows alternate between sizes, and one launch serves only frames of one format.
    Map<List<FrameFormat>, Map<Wanted, Frame>> missing = new LinkedHashMap<>();
    List<Wanted> wanted = new ArrayList<>();
    for (Arguments row : rows) {
      Frame frame = row.frame("f");
      FrameFormat target =
          formatFor(row.frame("reference").format(), row.frame("distorted").format());
      Wanted one = new Wanted(frame.key(), target);
      wanted.add(one);
      if (!known.containsKey(one)) {
        missing
            .computeIfAbsent(List.of(frame.format(), one.target), unused -> new LinkedHashMap<>())
            .put(one, frame);
      }
    }
    missing.forEach(
        (formats, sources) -> {
          List<Frame> converted =
              FrameConversions.bringToWithMatrix(
                  batch, List.copyOf(sources.values()), formats.get(1));
          int position = 0;
          for (Wanted one : sources.keySet()) {
            known.put(one, converted.get(position++));
          }
        });
    return Pending.ready(
        wanted.stream().map(one -> Objects.requireNonNull(known.get(one)).share()).toList());
  }

  @Override
  public double cpuNanosPerByte(Arguments constants) {
    return width == 0 ? 0 : 3;
  }
}
