package sparkframes.internal.reading;

import org.apache.spark.sql.SparkSessionExtensions;

/** The rules that reading needs. */
public final class ReadingRules {
  private ReadingRules() {}

  public static void injectInto(SparkSessionExtensions extensions) {
    extensions.injectHintResolutionRule(ResolveVideoPaths::new);
  }
}
