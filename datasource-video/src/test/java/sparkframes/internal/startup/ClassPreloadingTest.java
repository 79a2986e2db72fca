package sparkframes.internal.startup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class ClassPreloadingTest {
  private static boolean hasRun;

  static final class WithInitializer {
    static {
      hasRun = true;
    }
  }

  @Test
  void itFindsWhatAQueryNeedsInEachOfSparksJars() {
    assertThat(ClassPreloading.classNames())
        .contains(
            "org.apache.spark.sql.catalyst.optimizer.Optimizer",
            "org.apache.spark.sql.catalyst.parser.SqlBaseLexer",
            "org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec",
            "org.apache.spark.scheduler.ShuffleMapTask",
            "com.fasterxml.jackson.databind.ObjectWriter",
            "org.codehaus.janino.Parser",
            "org.apache.arrow.vector.Float8Vector")
        .noneMatch(name -> name.startsWith("org.apache.spark.sql.execution.streaming."));
  }

  @Test
  void itRunsNoInitializerAndGoesOnPastAnAbsentClass() {
    Queue<String> names = new ArrayDeque<>(List.of("no.Such", WithInitializer.class.getName()));
    ClassPreloading.link(names);
    assertThat(names).isEmpty();
    assertThat(hasRun).isFalse();
  }
}
