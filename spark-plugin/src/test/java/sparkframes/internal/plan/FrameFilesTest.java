package sparkframes.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sparkframes.testing.Pictures;
import sparkframes.testing.QueryRun;
import sparkframes.testing.TestSpark;

class FrameFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void framesComeBackFromFilesAFewAtATime(String format) {
    try (TestSpark spark = Pictures.createIn(TestSpark.onCpu())) {
      Path table = folder.resolve("frames");
      spark.sql("SELECT * FROM pictures").coalesce(1).write().format(format).save(table.toString());
      QueryRun run =
          Pictures.assertMeans(spark, "SELECT id, MEAN(p) FROM %s.`%s` p".formatted(format, table));
      assertThat(run.assertColumnar().rows()).hasSize(Pictures.COUNT);
      assertThat(batchesRead(spark.sql("SELECT frame FROM %s.`%s`", format, table)))
          .containsExactly(4, 4, 4);
      assertThat(batchesRead(spark.sql("SELECT frame.data FROM %s.`%s`", format, table)))
          .containsExactly(4, 4, 4);
      assertThat(batchesRead(spark.sql("SELECT frame.width FROM %s.`%s`", format, table)))
          .containsExactly(12);
    }
  }

  @Test
  void parquetClosesARowGroupAsSoonAsFramesFillIt() throws IOException {
    try (TestSpark spark = TestSpark.onCpu()) {
      // After a tiny first row, Parquet by itself would not look again for hundreds of rows.
      List<Row> rows = new ArrayList<>(List.of(RowFactory.create(0, null)));
      IntStream.range(1, 12)
          .forEach(id -> rows.add(RowFactory.create(id, Pictures.gray(300, 200, id))));
      Pictures.create(spark, "large", rows)
          .sql("SELECT * FROM large")
          .coalesce(1)
          .write()
          .option("parquet.block.size", 200_000)
          .option("compression", "none")
          .parquet(folder.resolve("frames").toString());
      String file = spark.session().read().parquet(folder + "/frames").inputFiles()[0];
      try (ParquetFileReader reader =
          ParquetFileReader.open(
              HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(file), new Configuration()))) {
        assertThat(reader.getRowGroups().stream().map(BlockMetaData::getRowCount))
            .allMatch(count -> count <= 5);
      }
    }
  }

  @Test
  void eachRowKeepsTheNameOfItsFile() {
    try (TestSpark spark = Pictures.createIn(TestSpark.onCpu())) {
      Path table = folder.resolve("frames");
      spark.sql("SELECT * FROM pictures").write().partitionBy("id").parquet(table.toString());
      QueryRun run =
          spark.run("SELECT id, input_file_name(), frame_mean(frame) FROM parquet.`%s`", table);
      assertThat(run.assertColumnar().rows())
          .hasSize(Pictures.COUNT)
          .allMatch(row -> row.getString(1).contains("/id=" + row.getInt(0) + "/"));
    }
  }

  private static List<Integer> batchesRead(Dataset<Row> query) {
    SparkPlan scan = query.queryExecution().executedPlan().collectLeaves().head();
    return scan.executeColumnar().toJavaRDD().map(ColumnarBatch::numRows).collect();
  }
}
