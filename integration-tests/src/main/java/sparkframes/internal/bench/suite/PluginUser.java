package sparkframes.internal.bench.suite;

import java.util.Arrays;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A program that starts Spark with the plugin and at once runs a query twice. It uses only Spark's
 * classes, so that it runs with the jar of any release.
 */
public final class PluginUser {
  private PluginUser() {}

  /** Takes a query for a count of frames and their mean, and then settings as KEY=VALUE. */
  public static void main(String[] arguments) {
    SparkSession.Builder builder =
        PlainSpark.builder().config("spark.plugins", "sparkframes.FramesPlugin");
    Arrays.stream(arguments)
        .skip(1)
        .map(setting -> setting.split("=", 2))
        .forEach(setting -> builder.config(setting[0], setting[1]));
    SparkSession spark = builder.getOrCreate();
    for (int run = 0; run < 2; run++) {
      long start = System.nanoTime();
      Row row = spark.sql(arguments[0]).collectAsList().get(0);
      double seconds = (System.nanoTime() - start) / 1e9;
      System.out.println(Trial.RESULT + " " + seconds + " " + row.mkString(" "));
    }
    spark.stop();
  }
}
