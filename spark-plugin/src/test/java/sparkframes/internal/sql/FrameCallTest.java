package sparkframes.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sparkframes.internal.error.FramesException;
import sparkframes.testing.Pictures;
import sparkframes.testing.QueryRun;
import sparkframes.testing.TestSpark;

class FrameCallTest {
  private final TestSpark spark = Pictures.createIn(TestSpark.onCpu());

  @AfterEach
  void close() {
    spark.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          frame_blur(id, 1)                   | frame_blur: f must be of type frame, but pictures.id is of type int.
          frame_blur(frame, 'x')              | frame_blur: sigma must be of type double, but 'x' is of type string.
          frame_blur(frame)                   | frame_blur: sigma is missing from frame_blur(f, sigma).
          frame_blur(frame, 1, 2)             | frame_blur: too many arguments without a name; it takes f, sigma.
          frame_blur(frame, radius => 1)      | frame_blur: there is no argument named radius; it takes f, sigma.
          frame_blur(frame, 1, SIGMA => 1)    | frame_blur: sigma is given twice.
          frame_blur(f => frame, 1)           | frame_blur: an argument without a name follows a named one.
          frame_blur(frame, -1)               | frame_blur: sigma must be
          frame_blur(frame, nvl(NULL, -1))    | frame_blur: sigma must be
          frame_resize(frame, 1.5, 2)         | frame_resize: width must be a whole number of type int, not 1.5.
          frame_resize(frame, 2, 3000000000)  | frame_resize: height must be a whole number of type int, not 3000000000.
          frame_add(frame, 'x')               | frame_add: b must be of type frame or number
          frame_convolve(frame, array(1))     | frame_convolve: kernel must be of type array<array<double>>
          frame_convolve(frame, array(array(1, NULL))) | frame_convolve: kernel cannot hold a null.
          vmaf(frame, frame, 0, string(id))   | vmaf: model must be a constant
          harmonic_mean('x')                  | harmonic_mean: x must be of type double
          bd_rate(1, 2)                       | bd_rate: is_anchor is missing.
          """)
  void aWrongCallFailsAtAnalysis(String call, String sentence) {
    assertThatThrownBy(() -> spark.sql("SELECT " + call + " FROM pictures"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("[FRAMES_INVALID_ARGUMENT] " + sentence)
        .hasCauseInstanceOf(FramesException.class);
  }

  @Test
  void pysparkCanRebuildTheMessage() {
    AnalysisException error =
        org.assertj.core.api.Assertions.catchThrowableOfType(
            AnalysisException.class, () -> spark.sql("SELECT frame_blur(frame) FROM pictures"));
    assertThat(
            org.apache.spark.SparkThrowableHelper.getMessage(
                error.getCondition(), error.messageParameters()))
        .contains("frame_blur: sigma is missing");
  }

  @Test
  void argumentsGoByNameAndAreCast() {
    QueryRun run =
        spark.run(
            """
            SELECT frame_resize(height => 2L, f => frame, Width => frame.width / 2),
              frame_convolve(frame, array(array(id - 2))),
              frame_mean(named_struct('width', 1L, 'height', 1L, 'pix_fmt', 'gray', 'color_space', NULL,
                'color_range', NULL, 'color_transfer', NULL, 'color_primaries', NULL, 'data', X'07'))
            FROM pictures WHERE id = 4""");
    assertThat(run.rows())
        .containsExactly(
            RowFactory.create(Pictures.gray(3, 2, 40), Pictures.gray(6, Pictures.HEIGHT, 80), 7.0));
  }

  @Test
  void nullGivesNull() {
    QueryRun run =
        spark.run(
            """
            SELECT frame_mean(NULL), frame_blur(frame, NULL), frame_mean(frame, nullif(id, 1))
            FROM pictures WHERE id = 1""");
    assertThat(run.rows()).containsExactly(RowFactory.create(null, null, null));
  }

  @Test
  void aCallOnLocalRowsIsEvaluatedOnTheDriver() {
    Dataset<Row> local =
        spark
            .session()
            .createDataFrame(
                List.of(RowFactory.create(0, Pictures.gray(2, 2, 5))), Pictures.SCHEMA);
    assertThat(QueryRun.of(local.selectExpr("frame_add(frame, frame_mean(frame))")).<Row>value())
        .isEqualTo(Pictures.gray(2, 2, 10));
  }

  @Test
  void describeFunctionShowsUsageAndAnExample() {
    assertThat(spark.run("DESCRIBE FUNCTION EXTENDED frame_mean").rows().toString())
        .contains("Usage: frame_mean(f, channel => 0) - ", "> SELECT frame_mean(");
  }

  @Test
  void noBuiltInFunctionIsShadowed() {
    assertThat(sparkframes.internal.registry.FunctionRegistry.all())
        .extracting(function -> function.signature().name())
        .doesNotHaveDuplicates()
        .noneMatch(org.apache.spark.sql.catalyst.analysis.FunctionRegistry.expressions()::contains);
  }
}
