package sparkframes.internal.bench.suite;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import sparkframes.internal.command.common.Programs;

/** Spark's own start-up: {@code SELECT 1} without the plugin, set up as the command sets it up. */
public final class PlainSpark {
  private PlainSpark() {}

  public static void main(String[] arguments) {
    SparkSession spark = builder().getOrCreate();
    System.out.println(spark.sql("SELECT 1").collectAsList());
    spark.stop();
  }

  static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[*]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1");
  }

  /** Spark ships without the class-data archive that the launcher gives this JVM. */
  static List<String> command(Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>(Programs.java(main, arguments));
    command.removeIf(flag -> flag.startsWith("-XX:SharedArchiveFile"));
    return command;
  }
}
