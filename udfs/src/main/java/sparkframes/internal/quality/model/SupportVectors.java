package sparkframes.internal.quality.model;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Support vector regression with a radial basis kernel.
 *
 * @param rows for each vector its coefficient, then its coordinates
 */
record SupportVectors(double gamma, double rho, double[][] rows) implements Serializable {

  /** Reads LIBSVM's text format. Throws IllegalArgumentException with what is wrong. */
  static SupportVectors parse(String text, int featureCount) {
    List<String> lines = text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    int headerEnd = lines.indexOf("SV");
    if (headerEnd < 0) {
      throw new IllegalArgumentException("it has no support vectors");
    }
    Map<String, String> header = new HashMap<>();
    for (String line : lines.subList(0, headerEnd)) {
      String[] words = line.split("\\s+", 2);
      header.put(words[0], words.length > 1 ? words[1] : "");
    }
    String type = header.get("svm_type") + " " + header.get("kernel_type");
    if (!type.equals("nu_svr rbf") && !type.equals("epsilon_svr rbf")) {
      throw new IllegalArgumentException(
          "its SVM is '%s', and only regression with the rbf kernel is supported".formatted(type));
    }
    double[][] rows =
        lines.stream()
            .skip(headerEnd + 1)
            .map(line -> parseVector(line, featureCount))
            .toArray(double[][]::new);
    if (number(header.getOrDefault("total_sv", "")) != rows.length) {
      throw new IllegalArgumentException(
          "it lists %d support vectors but promises %s"
              .formatted(rows.length, header.get("total_sv")));
    }
    return new SupportVectors(
        number(header.getOrDefault("gamma", "")), number(header.getOrDefault("rho", "")), rows);
  }

  double predict(double[] point) {
    double sum = 0;
    for (double[] row : rows) {
      double squaredDistance = 0;
      for (int axis = 0; axis < point.length; axis++) {
        double difference = point[axis] - row[axis + 1];
        squaredDistance += difference * difference;
      }
      // Math.exp may differ in the last bit between machines, and between compiler tiers.
      sum += row[0] * StrictMath.exp(-gamma * squaredDistance);
    }
    return sum - rho;
  }

  /** A coefficient, then {@code axis:value} for each coordinate that is not zero. */
  private static double[] parseVector(String line, int featureCount) {
    String[] words = line.split("\\s+");
    double[] row = new double[featureCount + 1];
    row[0] = number(words[0]);
    for (int word = 1; word < words.length; word++) {
      String[] parts = words[word].split(":", 2);
      double axis = number(parts[0]);
      if (parts.length < 2 || axis < 1 || axis > featureCount) {
        throw new IllegalArgumentException(
            "the coordinate '%s' fits none of its %d features"
                .formatted(words[word], featureCount));
      }
      row[(int) axis] = number(parts[1]);
    }
    return row;
  }

  private static double number(String text) {
    String problem = "its SVM has '%s' where a number belongs";
    try {
      double value = Double.parseDouble(text);
      if (!Double.isFinite(value)) {
        throw new IllegalArgumentException(problem.formatted(text));
      }
      return value;
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(problem.formatted(text), e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SupportVectors that
        && Double.compare(gamma, that.gamma) == 0
        && Double.compare(rho, that.rho) == 0
        && Arrays.deepEquals(rows, that.rows);
  }

  @Override
  public int hashCode() {
    return Objects.hash(gamma, rho, rows.length);
  }
}
