package sparkframes.internal.quality.vmaf;

import static sparkframes.internal.function.ValueType.Simple.DOUBLE;
import static sparkframes.internal.function.ValueType.Simple.DOUBLE_MAP;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Parameter;
import sparkframes.internal.function.Signature;
import sparkframes.internal.function.ValueType;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.quality.FramePair;
import sparkframes.internal.quality.model.FeatureSet;
import sparkframes.internal.quality.model.VmafModels;
import sparkframes.internal.quality.motion.MotionOptions;

/**
 * All that {@code video_quality} gives of VMAF. The neighbours are reference frames: null beyond
 * the video's ends, and where the models do not reach. The distorted frame already has the
 * reference's size and format.
 */
public record VmafScores(VmafModels models) implements FrameFunction {
  public static final List<String> BEFORE =
      List.of("previous", "previous2", "previous3", "previous4");
  public static final List<String> AFTER = List.of("next", "next2");

  static final double CPU_NANOS_PER_BYTE = 11;

  private static final Signature SIGNATURE =
      new Signature(
          "vmaf_scores",
          Stream.concat(
                  Stream.of("reference", "distorted").map(Parameter::frame),
                  Stream.concat(BEFORE.stream(), AFTER.stream())
                      .map(name -> Parameter.frame(name).acceptingNull()))
              .toList(),
          new ValueType.Struct(
              List.of(
                  new ValueType.Field("vmaf", DOUBLE),
                  new ValueType.Field("vmaf_by_model", DOUBLE_MAP),
                  new ValueType.Field("features", DOUBLE_MAP))),
          "The first model's score, each model's, and their features.",
          "");

  @Override
  public Signature signature() {
    return SIGNATURE;
  }

  @Override
  public Pending<List<Object[]>> apply(Batch batch, List<Arguments> rows) {
    Features features = new Features(batch);
    List<FramePair> pairs =
        rows.stream()
            .map(row -> new FramePair(row.frame("reference"), row.frame("distorted")))
            .toList();
    List<Map<FeatureSet, Pending<double[]>>> byRow = features.ofPictures(models, pairs);
    Map<FeatureSet, MotionOptions> motionSets = models.motionSets();
    List<Pending<Object[]>> results = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      Map<FeatureSet, Pending<double[]>> values = byRow.get(row);
      Neighbours neighbours =
          new Neighbours(rows.get(row), pairs.get(row).reference(), BEFORE, AFTER);
      motionSets.forEach((set, options) -> values.put(set, neighbours.motion(options, features)));
      results.add(() -> result(Features.awaiting(values)));
    }
    features.queue();
    return Pending.all(results);
  }

  @Override
  public double cpuNanosPerByte(Arguments constants) {
    return CPU_NANOS_PER_BYTE;
  }

  private Object[] result(Function<FeatureSet, double[]> features) {
    Map<String, Double> scores = models.scores(features);
    Double first = Objects.requireNonNull(scores.get(models.names().get(0)));
    return new Object[] {first, scores, models.named(features)};
  }
}
