package sparkframes.internal.quality.model;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/**
 * A parsed model: how features become a score.
 *
 * @param scoreScale from a score to the regression's range
 * @param chromaCorrection what stands in for a chroma SpEED of zero, per unit of lost ADM; 0 for
 *     none
 */
record VmafModel(
    List<Input> inputs,
    SupportVectors regression,
    Rescale scoreScale,
    double chromaCorrection,
    ScoreMapping mapping)
    implements Serializable {

  record Rescale(double slope, double intercept) implements Serializable {
    double apply(double value) {
      return slope * value + intercept;
    }

    double undo(double value) {
      return (value - intercept) / slope;
    }
  }

  /** One feature: the output at {@code position} of a set. */
  record Input(FeatureSet set, int position, Rescale scale) implements Serializable {
    boolean isChromaSpeed() {
      return set.extractor() == Extractor.SPEED_CHROMA;
    }

    boolean isAdm3() {
      return set.extractor().outputs().get(position).inLog().equals("integer_adm3");
    }

    double valueIn(Function<FeatureSet, double[]> features) {
      return features.apply(set)[position];
    }
  }

  double score(Function<FeatureSet, double[]> features) {
    double[] point = new double[inputs.size()];
    for (int axis = 0; axis < point.length; axis++) {
      Input input = inputs.get(axis);
      double value = input.valueIn(features);
      if (chromaCorrection != 0 && input.isChromaSpeed() && value == 0) {
        Input adm3 = inputs.stream().filter(Input::isAdm3).findFirst().orElseThrow();
        value = chromaCorrection - chromaCorrection * adm3.valueIn(features);
      }
      point[axis] = input.scale().apply(value);
    }
    return mapping.apply(scoreScale.undo(regression.predict(point)));
  }
}
