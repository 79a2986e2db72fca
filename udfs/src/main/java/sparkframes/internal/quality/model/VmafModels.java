package sparkframes.internal.quality.model;

import java.io.Serializable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.quality.motion.MotionOptions;

/** The parsed models of one query, as they travel to executors. */
public final class VmafModels implements Serializable {
  public static final String DEFAULT = "vmaf_v0.6.1";

  private static final long serialVersionUID = 1L;

  private final List<String> names;
  private final List<VmafModel> models;
  private final List<FeatureSet> featureSets;
  private final List<List<String>> featureNames;

  private VmafModels(Map<String, VmafModel> byName) {
    names = List.copyOf(byName.keySet());
    models = List.copyOf(byName.values());
    featureSets =
        models.stream()
            .flatMap(model -> model.inputs().stream())
            .map(VmafModel.Input::set)
            .distinct()
            .toList();
    featureNames = featureSets.stream().map(FeatureSet::featureNames).toList();
  }

  /** Finds, reads and checks the models. It may download a published one. */
  public static VmafModels resolve(String commaSeparatedSpecs, FramesConf conf) {
    return resolve(commaSeparatedSpecs, ModelFiles.of(conf));
  }

  static VmafModels resolve(String commaSeparatedSpecs, ModelFiles files) {
    List<ModelSpec> specs =
        Arrays.stream(commaSeparatedSpecs.split(",", -1))
            .map(String::strip)
            .distinct()
            .map(ModelSpec::parse)
            .toList();
    Map<String, VmafModel> byName = new LinkedHashMap<>();
    for (ModelSpec spec : specs) {
      VmafModel model = ModelParser.parse(spec, files.json(spec));
      try {
        model.inputs().forEach(input -> ExtractorOptions.check(input.set()));
      } catch (IllegalArgumentException e) {
        throw spec.invalid(String.valueOf(e.getMessage()));
      }
      boolean isNameShared = specs.stream().filter(it -> it.name().equals(spec.name())).count() > 1;
      byName.put(isNameShared ? spec.text() : spec.name(), model);
    }
    return new VmafModels(byName);
  }

  /** What the models' scores are called, in the order in which they were asked for. */
  public List<String> names() {
    return names;
  }

  /** All that the models need computed, each once. */
  public List<FeatureSet> featureSets() {
    return featureSets;
  }

  /** How many reference frames before a frame its scores depend on: 0 to 4. */
  public int framesBefore() {
    return reach(MotionOptions::framesBefore);
  }

  /** How many reference frames after a frame its scores can depend on: 0 to 2. */
  public int framesAfter() {
    return reach(MotionOptions::framesAfter);
  }

  /** The sets of {@link #featureSets()} that depend on neighbouring frames. */
  public Map<FeatureSet, MotionOptions> motionSets() {
    Map<FeatureSet, MotionOptions> sets = new LinkedHashMap<>();
    featureSets.stream()
        .filter(set -> set.extractor() == Extractor.MOTION)
        .forEach(set -> sets.put(set, ExtractorOptions.motion(set)));
    return sets;
  }

  /** The first model's score. */
  public double score(Function<FeatureSet, double[]> features) {
    return models.get(0).score(features);
  }

  /** Each model's score, by name and in order. */
  public Map<String, Double> scores(Function<FeatureSet, double[]> features) {
    Map<String, Double> scores = new LinkedHashMap<>();
    for (int position = 0; position < models.size(); position++) {
      scores.put(names.get(position), models.get(position).score(features));
    }
    return scores;
  }

  /** Every feature under libvmaf's name for it. */
  public Map<String, Double> named(Function<FeatureSet, double[]> features) {
    Map<String, Double> named = new LinkedHashMap<>();
    for (int set = 0; set < featureSets.size(); set++) {
      double[] values = features.apply(featureSets.get(set));
      for (int position = 0; position < values.length; position++) {
        named.putIfAbsent(featureNames.get(set).get(position), values[position]);
      }
    }
    return named;
  }

  private int reach(ToIntFunction<MotionOptions> frames) {
    return motionSets().values().stream().mapToInt(frames).max().orElse(0);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VmafModels that
        && names.equals(that.names)
        && models.equals(that.models);
  }

  @Override
  public int hashCode() {
    return names.hashCode();
  }

  @Override
  public String toString() {
    return String.join(",", names);
  }
}
