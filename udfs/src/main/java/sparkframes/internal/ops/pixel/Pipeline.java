package sparkframes.internal.ops.pixel;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import sparkframes.internal.frame.ColorTags;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.frame.FrameFormat;
import sparkframes.internal.frame.PixelFormat;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.Rows;
import sparkframes.internal.memory.Buffer;
import sparkframes.internal.memory.Scope;

/**
 * What is to be done to frames of one format, built step by step. Crops and conversions only change
 * the view of the last stored frame, so that the next stage does them as it reads.
 *
 * @param stages the passes so far
 * @param stored the format of the frame that the last of them writes, or of the input
 * @param format the format of the view, whose corner is at {@code left} and {@code top}
 */
public record Pipeline(
    List<Step> stages, FrameFormat stored, int left, int top, FrameFormat format) {
  /** A stage and the format that it writes. */
  public record Step(Stage stage, FrameFormat output) {}

  public static Pipeline of(FrameFormat input) {
    return new Pipeline(List.of(), input, 0, 0, input);
  }

  /** The caller has checked that the window lies in the frame and cuts no chroma sample. */
  public Pipeline crop(int x, int y, int width, int height) {
    return new Pipeline(stages, stored, left + x, top + y, format.withSize(width, height));
  }

  /** Converts each pixel on its own, to a format of the same size that is not subsampled. */
  public Pipeline convert(FrameFormat target) {
    // A second conversion starts from the rounded result of the first.
    Pipeline from = withoutConversion();
    return new Pipeline(from.stages, from.stored, from.left, from.top, target);
  }

  /** Gives the same samples another name or other tags. */
  public Pipeline relabel(PixelFormat pixelFormat, ColorTags color) {
    Pipeline from = withoutConversion();
    FrameFormat whole =
        new FrameFormat(from.stored.width(), from.stored.height(), pixelFormat, color);
    return new Pipeline(
        from.stages, whole, from.left, from.top, whole.withSize(format.width(), format.height()));
  }

  /** Adds a stage that reads {@link #source()} or {@link #plane}. */
  public Pipeline then(Stage stage, FrameFormat output) {
    List<Step> longer = new ArrayList<>(stages);
    longer.add(new Step(stage, output));
    return new Pipeline(longer, output, 0, 0, output);
  }

  /** The view's pixels, with all channels at the full size. */
  public PixelSource source() {
    return sourceAs(format);
  }

  /** The view's window of the stored frame, in the colours and depth of another format. */
  public PixelSource sourceAs(FrameFormat coding) {
    return PixelSource.of(stored, left, top, coding);
  }

  /** One plane of a planar view that does not convert. */
  public PixelSource plane(int plane) {
    return PixelSource.ofPlane(stored, plane, left, top);
  }

  /** A pipeline with the same result whose view does not convert, though it may crop. */
  public Pipeline withoutConversion() {
    return converts() ? store() : this;
  }

  /** A pipeline with the same result whose view is all of a stored frame. */
  public Pipeline store() {
    if (converts()) {
      return then(new Conversion(source(), PixelTarget.of(format)), format);
    }
    return stored.equals(format) ? this : then(PlaneCopy.crop(stored, left, top, format), format);
  }

  /** Ends an RGB pipeline in a tensor, which the result holds in place of its samples. */
  public Pipeline toTensor(PixelTarget tensor, FrameFormat container) {
    int last = stages.size() - 1;
    if (last >= 0 && stored.equals(format) && stages.get(last).stage() instanceof Scaling scaling) {
      Pipeline before = new Pipeline(stages.subList(0, last), stored, 0, 0, format);
      return before.then(scaling.into(tensor), container);
    }
    return then(new Conversion(source(), tensor), container);
  }

  /**
   * Runs frames through the pipelines that {@code plan} gives for their formats. The caller owns
   * the results.
   */
  public static List<Frame> run(Batch batch, List<Frame> frames, UnaryOperator<Pipeline> plan) {
    List<Frame> results = new ArrayList<>(frames.size());
    try (Scope made = new Scope()) {
      for (List<Frame> run : Rows.runs(frames, Frame::format)) {
        Pipeline pipeline = plan.apply(of(run.get(0).format()));
        pipeline.run(batch, run).forEach(frame -> results.add(made.own(frame)));
      }
      made.keepAll();
    }
    return results;
  }

  /**
   * Runs as many frames as one launch takes, all of the input format. The caller owns the results.
   */
  public List<Frame> run(Batch batch, List<Frame> frames) {
    try (Scope intermediates = new Scope()) {
      List<Buffer> current = frames.stream().map(Frame::pixels).toList();
      List<Buffer> spent = List.of();
      for (Step step : store().stages()) {
        List<Buffer> next = new ArrayList<>();
        for (Frame frame : batch.newFrames(step.output(), frames.size())) {
          next.add(intermediates.own(frame.pixels()));
        }
        step.stage().run(batch, current, next);
        spent.forEach(Buffer::close);
        spent = next;
        current = next;
      }
      return current.stream().map(pixels -> new Frame(format, pixels.share())).toList();
    }
  }

  private boolean converts() {
    return !stored.pixelFormat().equals(format.pixelFormat())
        || !stored.color().equals(format.color());
  }
}
