package sparkframes.internal.quality;

import java.util.List;
import sparkframes.internal.frame.Frame;
import sparkframes.internal.function.Arguments;
import sparkframes.internal.function.Batch;
import sparkframes.internal.function.Parameter;

/** Turns the {@code ref} and {@code dist} arguments of a metric into pairs that can be scored. */
public final class FramePairs {
  public static final List<Parameter> PARAMETERS =
      List.of(Parameter.frame("ref"), Parameter.frame("dist"));

  private FramePairs() {}

  /** One pair for each row, valid while the batch is open. */
  public static List<FramePair> of(Batch batch, List<Arguments> rows) {
    return rows.stream().map(FramePairs::pair).toList();
  }

  private static FramePair pair(Arguments row) {
    Frame reference = row.frame("ref");
    Frame distorted = row.frame("dist");
    if (!MetricFormats.haveSameLayout(reference.format(), distorted.format())) {
      throw row.invalid(
          "dist", "is %s, but ref is %s".formatted(distorted.format(), reference.format()));
    }
    return new FramePair(reference, distorted);
  }
}
