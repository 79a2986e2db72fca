package sparkframes.internal.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** A Spark session and a scratch folder, for the benchmarks of reading. */
final class ScanBench implements AutoCloseable {
  /** File systems limit the links to one file; ext4 allows 65,000. */
  private static final int LINKS_PER_COPY = 1000;

  private final Path folder;
  private final SparkSession spark;

  ScanBench() throws IOException {
    folder = Files.createTempDirectory("frames-bench");
    SparkConf conf =
        new SparkConf()
            .setIfMissing("spark.master", "local[*]")
            .set("spark.plugins", "sparkframes.FramesPlugin")
            .set("spark.log.level", "ERROR")
            .set("spark.ui.enabled", "false")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.sql.adaptive.enabled", "false");
    spark = SparkSession.builder().config(conf).getOrCreate();
  }

  SparkSession spark() {
    return spark;
  }

  Path folder() {
    return folder;
  }

  /** A new folder with so many names for the clip. */
  Path links(Path clip, int count, String name) throws IOException {
    Path target = Files.createDirectory(folder.resolve(name));
    Path copy = clip;
    for (int number = 0; number < count; number++) {
      Path file = target.resolve(number + ".mp4");
      if (number % LINKS_PER_COPY == 0) {
        copy = Files.copy(clip, file);
      } else {
        Files.createLink(file, copy);
      }
    }
    return target;
  }

  @Override
  public void close() throws IOException {
    spark.stop();
    FileUtils.deleteDirectory(folder.toFile());
  }
}
