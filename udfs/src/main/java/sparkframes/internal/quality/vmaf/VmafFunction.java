package sparkframes.internal.quality.vmaf;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.FrameFunction;
import sparkframes.internal.function.Parameter;
import sparkframes.internal.function.Signature;
import sparkframes.internal.function.ValueType;
import sparkframes.internal.gpu.Pending;
import sparkframes.internal.quality.FramePairs;
import sparkframes.internal.quality.model.FeatureSet;
import sparkframes.internal.quality.model.VmafModels;
import sparkframes.internal.quality.motion.MotionOptions;

/**
 * {@code vmaf(ref, dist, motion, model)}.
 *
 * @param model null until the call is prepared
 */
public record VmafFunction(@Nullable VmafModels model) implements FrameFunction {
  private static final Signature SIGNATURE =
      new Signature(
          "vmaf",
          List.of(
              Parameter.frame("ref"),
              Parameter.frame("dist"),
              Parameter.required("motion", ValueType.Simple.DOUBLE),
              Parameter.optional("model", ValueType.Simple.STRING, VmafModels.DEFAULT).constant()),
          ValueType.Simple.DOUBLE,
          "The VMAF score of one pair of frames. `motion` is `vmaf_motion` of the reference, or 0"
              + " for a still. `model` is a name or a JSON file's path; one that needs more"
              + " neighbours than `vmaf_motion` sees is refused. For videos, use `video_quality`.",
          "vmaf(frame, frame_blur(frame, 1.5), 0)");

  public VmafFunction() {
    this(null);
  }

  @Override
  public Signature signature() {
    return SIGNATURE;
  }

  @Override
  public FrameFunction prepare(Arguments constants, FramesConf conf) {
    if (constants.has("motion")) {
      motion(constants);
    }
    if (!constants.has("model")) {
      return this;
    }
    VmafModels resolved = VmafModels.resolve(constants.text("model"), conf);
    if (resolved.names().size() > 1) {
      throw constants.invalid("model", "must be one model, not " + resolved);
    }
    if (resolved.framesBefore() > 1) {
      throw constants.invalid(
          "model",
          "%s needs more neighbouring frames than motion stands for; use video_quality"
              .formatted(resolved));
    }
    return new VmafFunction(resolved);
  }

  @Override
  public Pending<List<Double>> apply(Batch batch, List<Arguments> rows) {
    VmafModels models = Objects.requireNonNull(model, "the call was not prepared");
    List<Double> motions = rows.stream().map(VmafFunction::motion).toList();
    Features features = new Features(batch);
    List<Map<FeatureSet, Pending<double[]>>> byRow =
        features.ofPictures(models, FramePairs.of(batch, rows));
    features.queue();
    Map<FeatureSet, MotionOptions> motionSets = models.motionSets();
    List<Pending<Double>> results = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      Map<FeatureSet, Pending<double[]>> values = byRow.get(row);
      double motion = motions.get(row);
      motionSets.forEach(
          (set, options) -> values.put(set, Pending.ready(options.featuresFrom(motion))));
      results.add(() -> models.score(Features.awaiting(values)));
    }
    return Pending.all(results);
  }

  @Override
  public double cpuNanosPerByte(Arguments constants) {
    return VmafScores.CPU_NANOS_PER_BYTE;
  }

  private static double motion(Arguments row) {
    double motion = row.number("motion");
    if (!Double.isFinite(motion) || motion < 0) {
      throw row.invalid("motion", "must be a number of at least 0, not " + motion);
    }
    return motion;
  }
}
