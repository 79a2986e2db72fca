package sparkframes.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import sparkframes.internal.columnar.FrameSchema;

/**
 * The view {@code pictures(id, frame)}: flat gray frames whose sizes and samples follow from their
 * ids, so that plain SQL can say what a function must give. It is a row-based source that the
 * optimizer cannot see into.
 */
public final class Pictures {
  public static final int COUNT = 12;
  public static final int HEIGHT = 4;
  public static final StructType SCHEMA =
      new StructType().add("id", DataTypes.IntegerType).add("frame", FrameSchema.TYPE);

  private Pictures() {}

  /**
   * Picture {@code id} is {@code 2 + id} wide and all its samples are {@code 10 * id}; 7 is null.
   */
  public static TestSpark createIn(TestSpark spark) {
    List<Row> rows = new ArrayList<>();
    for (int id = 0; id < COUNT; id++) {
      rows.add(RowFactory.create(id, id == 7 ? null : gray(2 + id, HEIGHT, 10 * id)));
    }
    return create(spark, "pictures", rows);
  }

  public static TestSpark create(TestSpark spark, String view, List<Row> rows) {
    org.apache.spark.api.java.JavaSparkContext context =
        org.apache.spark.api.java.JavaSparkContext.fromSparkContext(spark.session().sparkContext());
    spark
        .session()
        .createDataFrame(context.parallelize(rows, 2), SCHEMA)
        .createOrReplaceTempView(view);
    return spark;
  }

  public static Row gray(int width, int height, int sample) {
    byte[] data = new byte[width * height];
    Arrays.fill(data, (byte) sample);
    return RowFactory.create(width, height, "gray", "unknown", "pc", "unknown", "unknown", data);
  }

  /**
   * Runs a query twice and asserts the same rows: with {@code MEAN(x)} as {@code frame_mean} of the
   * table x's frame, and with it as the arithmetic that gives that mean.
   */
  public static QueryRun assertMeans(TestSpark spark, String query) {
    String mean = "MEAN\\((\\w+)\\)";
    QueryRun run = spark.run(query.replaceAll(mean, "frame_mean($1.frame)"));
    QueryRun expected = spark.run(query.replaceAll(mean, "(nullif($1.id, 7) * 10D)"));
    assertThat(expected.rows()).isNotEmpty();
    assertThat(run.rows()).as(query).containsExactlyInAnyOrderElementsOf(expected.rows());
    return run;
  }
}
