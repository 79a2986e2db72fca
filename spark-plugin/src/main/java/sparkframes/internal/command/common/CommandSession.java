package sparkframes.internal.command.common;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import sparkframes.internal.conf.FramesConf;
import sparkframes.internal.error.ErrorCode;
import sparkframes.internal.error.FramesException;
import sparkframes.internal.jobs.YarnApplication;
import sparkframes.internal.memory.Resource;
import sparkframes.internal.memory.Scope;
import sparkframes.internal.startup.Preloading;

/** The Spark session of one command. */
public final class CommandSession implements Resource {
  private static final String PLUGIN = "sparkframes.FramesPlugin";

  private final SparkSession spark;
  private final Resource ending;

  private CommandSession(SparkSession spark, Resource ending) {
    this.spark = spark;
    this.ending = ending;
    // Otherwise Spark would expand ${...} in file names.
    spark.conf().set("spark.sql.variable.substitute", false);
  }

  /**
   * Starts Spark with the plugin. Inside a program that already runs Spark, it opens a new session
   * of that Spark instead. The caller closes the result.
   */
  public static CommandSession start(Map<String, String> settings) {
    FramesConf framesConf = framesConf(settings);
    if (SparkSession.getDefaultSession().isDefined()) {
      SparkSession session = SparkSession.getDefaultSession().get().newSession();
      settings.forEach(session.conf()::set);
      SparkSession.setActiveSession(session);
      return new CommandSession(session, SparkSession::clearActiveSession);
    }
    // Preloading suits only tasks that run in this process, and that Spark assigns no GPU to.
    boolean runsTasks =
        isLocal(settings.getOrDefault("spark.master", System.getProperty("spark.master", "local")))
            && settings.keySet().stream().noneMatch(key -> key.contains(".resource."));
    try (Scope onFailure = new Scope()) {
      Scope owned = onFailure.own(new Scope());
      if (runsTasks) {
        owned.own(Preloading.start(framesConf));
      }
      SparkSession spark = SparkSession.builder().config(conf(settings)).getOrCreate();
      owned.own(spark::stop);
      CommandSession session = new CommandSession(spark, owned);
      onFailure.keepAll();
      return session;
    }
  }

  /** The plugin's settings, checked. Those not given come from the system properties. */
  static FramesConf framesConf(Map<String, String> settings) {
    return FramesConf.from(key -> settings.getOrDefault(key, System.getProperty(key)));
  }

  public SparkSession spark() {
    return spark;
  }

  /** Runs Spark jobs, and shows their progress on standard error. */
  public <T> T showingProgress(String label, Supplier<T> jobs) {
    try (Resource bar = ProgressBar.show(label, spark.sparkContext().statusTracker())) {
      return jobs.get();
    }
  }

  @Override
  public void close() {
    ending.close();
  }

  private static boolean isLocal(String master) {
    return master.matches("local(\\[.*])?");
  }

  private static SparkConf conf(Map<String, String> settings) {
    SparkConf conf = new SparkConf();
    settings.forEach(conf::set);
    conf.setIfMissing("spark.master", "local[*]");
    conf.setIfMissing("spark.app.name", "spark-frames");
    conf.setIfMissing("spark.ui.showConsoleProgress", "false");
    append(conf, "spark.plugins", PLUGIN);
    if (isLocal(conf.get("spark.master"))) {
      String cores = String.valueOf(Runtime.getRuntime().availableProcessors());
      conf.setIfMissing("spark.ui.enabled", "false");
      conf.setIfMissing("spark.driver.host", "127.0.0.1");
      conf.setIfMissing("spark.driver.bindAddress", "127.0.0.1");
      // A task that exhausts the heap then fails with its cause, and does not end the process.
      conf.setIfMissing("spark.executor.killOnFatalError.depth", "0");
      conf.setIfMissing("spark.sql.shuffle.partitions", cores);
      conf.setIfMissing("spark.sql.limit.initialNumPartitions", cores);
    } else if (YarnApplication.id().isEmpty()) {
      // YARN has already given the application's jar to every container.
      ownJar().ifPresent(jar -> append(conf, "spark.jars", jar));
    }
    return conf;
  }

  private static void append(SparkConf conf, String key, String item) {
    String list = conf.get(key, "");
    if (!list.contains(item)) {
      conf.set(key, list.isBlank() ? item : list + "," + item);
    }
  }

  private static Optional<String> ownJar() {
    try {
      Path location =
          Path.of(CommandSession.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      return Optional.of(location.toUri().toString()).filter(uri -> uri.endsWith(".jar"));
    } catch (URISyntaxException e) {
      throw new FramesException(ErrorCode.INTERNAL, "Cannot find the plugin's own jar.", e);
    }
  }
}
