package sparkframes.internal.bench.suite;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sparkframes.internal.command.CommandSession;
import sparkframes.internal.command.SparkOptions;
import sparkframes.internal.runtime.Counter;
import sparkframes.internal.sql.Seqs;

/** A process that times queries whose last two columns are a count of frames and their mean. */
public final class QueryWorker implements Callable<Integer> {
  @Option(names = "--warm-runs")
  private int warmRuns = 3;

  @Option(names = "--counters", description = "Print the last run's metrics.")
  private boolean showsCounters;

  @Parameters private List<String> queries = new ArrayList<>();

  @Mixin private SparkOptions sparkOptions = new SparkOptions();

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new QueryWorker()).execute(arguments));
  }

  @Override
  public Integer call() {
    Map<String, Long> counters = new TreeMap<>();
    try (CommandSession session = sparkOptions.start()) {
      for (int run = 0; run <= warmRuns; run++) {
        counters.clear();
        long start = System.nanoTime();
        long frames = 0;
        double total = 0;
        for (String query : queries) {
          Dataset<Row> result = session.spark().sql(query);
          for (Row row : result.collectAsList()) {
            frames += row.getLong(row.length() - 2);
            total += row.getLong(row.length() - 2) * row.getDouble(row.length() - 1);
          }
          addCounters(result.queryExecution().executedPlan(), counters);
        }
        System.out.println(
            Trial.resultLine((System.nanoTime() - start) / 1e9, frames, total / frames));
      }
    }
    if (showsCounters) {
      counters.values().removeIf(value -> value == 0);
      System.err.println(counters);
    }
    return 0;
  }

  private static void addCounters(SparkPlan node, Map<String, Long> totals) {
    for (Counter counter : Counter.values()) {
      var metric = node.metrics().get(counter.metricName());
      totals.merge(counter.metricName(), metric.isDefined() ? metric.get().value() : 0, Long::sum);
    }
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      addCounters(adaptive.executedPlan(), totals);
    } else if (node instanceof QueryStageExec stage) {
      addCounters(stage.plan(), totals);
    }
    Seqs.<SparkPlan>list(node.children()).forEach(child -> addCounters(child, totals));
  }
}
