package sparkframes.internal.scan.files;

import java.io.Serializable;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A session's Hadoop configuration, sent once to each executor and not with each task. */
public final class HadoopConf implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Broadcast<SerializableConfiguration> broadcast;
  private final Map<String, String> settings;

  private HadoopConf(Broadcast<SerializableConfiguration> broadcast, Map<String, String> settings) {
    this.settings = Map.copyOf(settings);
    this.broadcast = broadcast;
  }

  /** The session's configuration with the query's own settings on top, for use on the driver. */
  public static Configuration of(SparkSession spark, Map<String, String> settings) {
    Configuration conf = spark.sessionState().newHadoopConf();
    settings.forEach(conf::set);
    return conf;
  }

  public static HadoopConf broadcast(SparkSession spark, Map<String, String> settings) {
    return new HadoopConf(
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(new SerializableConfiguration(of(spark, settings))),
        settings);
  }

  public Configuration get() {
    return broadcast.value().value();
  }

  /** Two plans that differ only in their broadcasts are the same plan. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HadoopConf conf && settings.equals(conf.settings);
  }

  @Override
  public int hashCode() {
    return settings.hashCode();
  }
}
