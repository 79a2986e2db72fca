package sparkframes.internal.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.spark.sql.SparkSession;
import sparkframes.internal.clip.SyntheticClip;

/**
 * Times listing and planning a folder of small files against Spark's {@code binaryFile}. The
 * argument is the number of files.
 */
public final class PlanningBenchmark {
  private static final int ROUNDS = 3;

  private PlanningBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    int files = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100_000;
    try (ScanBench bench = new ScanBench()) {
      Path clip = SyntheticClip.of(64, 48).writeTo(bench.folder().resolve("clip.mp4"));
      Path folder = bench.links(clip, files, "clips");
      System.out.printf(
          Locale.ROOT,
          "%,d files, heap of %d MiB%n",
          files,
          Runtime.getRuntime().maxMemory() >> 20);
      // Whichever ran first would otherwise pay for starting Spark SQL.
      secondsToPlan(bench.spark(), "binaryFile", clip);
      secondsToPlan(bench.spark(), "video", clip);
      for (int round = 1; round <= ROUNDS; round++) {
        double video = secondsToPlan(bench.spark(), "video", folder);
        double binary = secondsToPlan(bench.spark(), "binaryFile", folder);
        System.out.printf(
            Locale.ROOT,
            "round %d: video %.2f s, binaryFile %.2f s, ratio %.2f%n",
            round,
            video,
            binary,
            video / binary);
      }
    }
  }

  private static double secondsToPlan(SparkSession spark, String format, Path folder) {
    long start = System.nanoTime();
    spark.read().format(format).load(folder.toString()).queryExecution().toRdd().getNumPartitions();
    return (System.nanoTime() - start) / 1e9;
  }
}
