import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static sparkframes.functions.frame_blur;
import static sparkframes.functions.frame_convert;
import static sparkframes.functions.frame_mean;
import static sparkframes.functions.frame_resize;

import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import sparkframes.Videos;

/** Prints what the main queries give for a reference and a distorted file. */
public final class MainQueries {
  public static void main(String[] paths) {
    SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", "sparkframes.FramesPlugin")
            .getOrCreate();
    Column small = frame_resize(frame_convert(col("frame"), "rgb24"), 224, 224);
    List<Row> means =
        Videos.read(spark, paths)
            .groupBy("path")
            .agg(avg(frame_mean(frame_blur(small, 1.5))))
            .orderBy("path")
            .collectAsList();
    Row scores =
        Videos.quality(spark, paths[0], paths[1])
            .agg(count("*"), avg("vmaf"), avg("psnr_y"))
            .first();
    System.out.printf(
        "ANSWER {\"means\": %s, \"scores\": %s}%n",
        means.stream().map(row -> row.get(1)).toList(), scores);
    spark.stop();
  }
}
