package sparkframes.internal.ops.scene;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Parameter;
import sparkframes.internal.function.Rows;
import sparkframes.internal.function.Signature;
import sparkframes.internal.function.ValueType;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.ops.arithmetic.FrameArithmetic;
import sparkframes.internal.ops.arithmetic.Operation;
import sparkframes.internal.ops.samples.FrameRuns;
import sparkframes.internal.ops.statistics.Moments;
import sparkframes.internal.value.Frame;

/** How much a frame differs from the one before: the column {@code scene_score}. */
public record SceneScore() implements FrameFunction {
  private static final Signature SIGNATURE =
      new Signature(
          "scene_score",
          List.of(Parameter.frame("previous").acceptingNull(), Parameter.frame("current")),
          ValueType.Simple.DOUBLE,
          """
          The `content_val` of PySceneDetect's content detector: the mean absolute difference in \
          hue, saturation and value between two frames, scaled down to 256 on the longer side. It \
          is 0 for equal frames and without a previous one; a cut usually scores above 27. The \
          frames may differ in size and format.""",
          "scene_score(frame, frame_flip(frame, 'vertical'))");

  private static final FrameArithmetic DIFFERENCE = new FrameArithmetic(Operation.ABSDIFF);

  @Override
  public Signature signature() {
    return SIGNATURE;
  }

  @Override
  public Pending<List<Double>> apply(Batch batch, List<Arguments> rows) {
    return FrameRuns.mapValues(rows, "current", row -> true, run -> scores(batch, run));
  }

  @Override
  public double cpuNanosPerByte(Arguments constants) {
    return 0.4;
  }

  private static Pending<List<Double>> scores(Batch batch, List<Arguments> run) {
    ThumbnailSize size = ThumbnailSize.of(run.get(0).frame("current").format());
    return batch.stream().isPresent()
        ? onDevice(batch, run, size)
        : Pending.ready(onHost(run, size));
  }

  private static List<Double> onHost(List<Arguments> run, ThumbnailSize size) {
    HostThumbnail before = new HostThumbnail(size);
    HostThumbnail after = new HostThumbnail(size);
    List<Double> scores = new ArrayList<>(run.size());
    for (Arguments row : run) {
      // A row's previous frame is usually the current one of the row before.
      if (after.shows(previous(row))) {
        HostThumbnail spare = before;
        before = after;
        after = spare;
      }
      before.show(previous(row));
      after.show(row.frame("current"));
      scores.add(after.meanDifferenceFrom(before));
    }
    return scores;
  }

  private static Pending<List<Double>> onDevice(
      Batch batch, List<Arguments> run, ThumbnailSize size) {
    // Most frames are in two rows, and get one thumbnail.
    Map<Frame.Key, Frame> distinct = new LinkedHashMap<>();
    for (Arguments row : run) {
      distinct.putIfAbsent(previous(row).key(), previous(row));
      distinct.putIfAbsent(row.frame("current").key(), row.frame("current"));
    }
    try (Scope scope = new Scope()) {
      Map<Frame.Key, Frame> thumbnails = new HashMap<>();
      for (List<Frame> frames : Rows.runs(List.copyOf(distinct.values()), Frame::format)) {
        List<Frame> made = SceneThumbnails.inHsv(batch, frames, size);
        for (int i = 0; i < made.size(); i++) {
          thumbnails.put(frames.get(i).key(), scope.own(made.get(i)));
        }
      }
      List<Arguments> pairs =
          run.stream()
              .map(
                  row ->
                      new Arguments(
                          DIFFERENCE.signature(),
                          Arrays.asList(
                              thumbnails.get(previous(row).key()),
                              thumbnails.get(row.frame("current").key()))))
              .toList();
      List<Frame> differences = DIFFERENCE.apply(batch, pairs).get();
      differences.forEach(scope::own);
      return Moments.of(batch, differences).map(all -> all.stream().map(Moments::mean).toList());
    }
  }

  private static Frame previous(Arguments row) {
    return row.frame(row.has("previous") ? "previous" : "current");
  }
}
