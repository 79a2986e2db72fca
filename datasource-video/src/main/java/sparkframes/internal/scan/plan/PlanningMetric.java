package sparkframes.internal.scan.plan;

import java.util.List;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** What planning did, as metrics of the scan. */
public final class PlanningMetric extends CustomSumMetric {
  public static final String FILES = "files";
  public static final String FILES_INDEXED = "filesIndexedInPlanning";
  public static final String BYTES_READ = "bytesReadInPlanning";

  private record Value(String name, long value) implements CustomTaskMetric {}

  private final String name;
  private final String description;

  /** Spark makes one by reflection to add values up. */
  public PlanningMetric() {
    this("", "");
  }

  private PlanningMetric(String name, String description) {
    this.name = name;
    this.description = description;
  }

  public static List<CustomMetric> supported() {
    return List.of(
        new PlanningMetric(FILES, "files left after filters"),
        new PlanningMetric(FILES_INDEXED, "files indexed in planning"),
        new PlanningMetric(BYTES_READ, "bytes read in planning"));
  }

  public static CustomTaskMetric[] valuesOf(ScanPlan plan) {
    return new CustomTaskMetric[] {
      new Value(FILES, plan.fileCount()),
      new Value(FILES_INDEXED, plan.indexedFileCount()),
      new Value(BYTES_READ, plan.indexBytesRead())
    };
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return description;
  }
}
