package sparkframes;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import sparkframes.internal.columnar.ArrowColumns;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.runtime.FramesExecutorPlugin;
import sparkframes.internal.startup.ClassPreloading;
import sparkframes.internal.startup.Preloading;

/** Switches Spark Frames on: {@code --conf spark.plugins=sparkframes.FramesPlugin}. */
public final class FramesPlugin implements SparkPlugin {
  private static final String EXTENSIONS = "spark.sql.extensions";

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {
      private final Set<Object> warnings = ConcurrentHashMap.newKeySet();
      private final Scope preloading = new Scope();

      /** Logs what executors warn of, each text once. */
      @Override
      public @Nullable Object receive(Object warning) {
        if (warnings.add(warning)) {
          LoggerFactory.getLogger(FramesPlugin.class).warn("{}", warning);
        }
        return null;
      }

      @Override
      public Map<String, String> init(SparkContext context, PluginContext plugin) {
        // Sessions read the context's own settings, of which getConf() gives only a copy.
        SparkConf conf = context.conf();
        FramesConf.from(key -> conf.get(key, null));
        conf.set(EXTENSIONS, withOurExtensions(conf.get(EXTENSIONS, "")));
        // A cache otherwise takes 16 batches before it looks at their size.
        conf.setIfMissing("spark.storage.unrollMemoryCheckPeriod", "1");
        // Parquet otherwise buffers 100 rows before it looks at their size. Batch writes of frames
        // get stricter options from the planner; this covers streaming sinks too.
        context.hadoopConfiguration().setIfUnset("parquet.page.size.row.check.min", "1");
        // A driver that the cluster starts has a tight container, whatever cores the machine has.
        if (context.deployMode().equals("client")
            && !conf.getBoolean("spark.kubernetes.submitInDriver", false)) {
          ClassPreloading.start();
        }
        if (context.isLocal() && context.resources().isEmpty()) {
          preloading.own(Preloading.startWithFirstQuery());
        }
        return Map.of();
      }

      @Override
      public void shutdown() {
        preloading.close();
      }
    };
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new FramesExecutorPlugin(ArrowColumns::allocatedBytes);
  }

  static String withOurExtensions(String configured) {
    return Stream.concat(
            Arrays.stream(configured.split(",")), Stream.of(FramesExtensions.class.getName()))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .distinct()
        .collect(Collectors.joining(","));
  }
}
