package sparkframes.internal.ops.pixel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Rows;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.memory.Scope;

/** A function of the frame {@code f} that adds to a {@link Pipeline}, and so can be fused. */
public interface PipelineFunction extends FrameFunction {
  /** The name of the first parameter, which is the only frame. */
  String FRAME = "f";

  /** Adds this call, whose other arguments it checks, to the work on its frame. */
  Pipeline extend(Pipeline pipeline, Arguments arguments);

  /** Turns the pipeline's frames, which it takes over, into the function's results. */
  default Pending<? extends List<?>> results(Batch batch, List<Frame> frames) {
    return Pending.ready(frames);
  }

  /** Whether a later call cannot read this one's result without its being computed whole. */
  default boolean storesResult() {
    return true;
  }

  @Override
  default Pending<? extends List<?>> apply(Batch batch, List<Arguments> rows) {
    List<Frame> frames = new ArrayList<>(rows.size());
    try (Scope made = new Scope()) {
      for (List<Arguments> run : Rows.runs(rows, PipelineFunction::shape)) {
        Pipeline pipeline = extend(Pipeline.of(run.get(0).frame(FRAME).format()), run.get(0));
        List<Frame> inputs = run.stream().map(row -> row.frame(FRAME)).toList();
        pipeline.run(batch, inputs).forEach(frame -> frames.add(made.own(frame)));
      }
      Pending<? extends List<?>> results = results(batch, frames);
      made.keepAll();
      return results;
    }
  }

  /** Equal for rows that one pipeline serves. */
  private static List<@Nullable Object> shape(Arguments row) {
    List<@Nullable Object> shape = new ArrayList<>();
    for (Object value : row.values()) {
      if (value instanceof Frame frame) {
        shape.add(frame.format());
      } else if (value instanceof double[] numbers) {
        shape.add(Arrays.stream(numbers).boxed().toList());
      } else {
        shape.add(value);
      }
    }
    return shape;
  }
}
