package sparkframes.internal.startup;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.jar.JarEntry;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads and verifies Spark SQL's classes and ours on several cores. A first query would take them
 * one by one, which is most of its planning time. No class is initialized, so no code of theirs
 * runs early.
 */
public final class ClassPreloading {
  private static final Logger LOG = LoggerFactory.getLogger(ClassPreloading.class);

  /** With fewer cores, the classes that a query never needs would cost more than the rest save. */
  private static final int LEAST_CORES = 8;

  private static final int MOST_THREADS = 8;

  /** A class from each jar, in the order in which a query needs the jars. */
  private static final List<String> LANDMARKS =
      List.of(
          "org/apache/spark/sql/catalyst/analysis/Analyzer.class",
          "org/apache/spark/sql/catalyst/parser/SqlBaseParser.class",
          "sparkframes/FramesPlugin.class",
          "org/apache/spark/sql/execution/SparkPlan.class",
          "com/fasterxml/jackson/databind/ObjectMapper.class",
          "org/codehaus/janino/UnitCompiler.class",
          "org/apache/spark/rdd/RDD.class",
          "org/apache/arrow/vector/ValueVector.class");

  private static final Pattern WANTED =
      Pattern.compile(
          String.join(
                  "|",
                  "(org/apache/spark/sql/(catalyst|types|classic|internal|vectorized)/.*",
                  "org/apache/spark/sql/execution/((adaptive|aggregate|exchange|metric|ui|datasources|datasources/v2)/)?[^/]*",
                  "org/apache/spark/(broadcast|executor|rdd|scheduler|shuffle|storage|util)/.*",
                  "com/fasterxml/jackson/databind/.*",
                  "sparkframes/internal/.*",
                  "org/codehaus/janino/.*",
                  "org/apache/arrow/vector/.*)")
              + "\\.class");

  private ClassPreloading() {}

  /** Returns at once. A JVM with a class-data archive, as the command's is, has no need of it. */
  public static void start() {
    int cores = Runtime.getRuntime().availableProcessors();
    boolean hasArchive =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(flag -> flag.matches("-XX:(SharedArchiveFile|ArchiveClassesAtExit)=.*"));
    if (cores < LEAST_CORES || hasArchive) {
      return;
    }
    inBackground(
        () -> {
          Queue<String> names = new ConcurrentLinkedQueue<>(classNames());
          for (int thread = 0; thread < Math.min(MOST_THREADS, cores / 2); thread++) {
            inBackground(() -> link(names));
          }
        });
  }

  static List<String> classNames() {
    return LANDMARKS.stream()
        .flatMap(landmark -> entriesBeside(landmark).stream())
        .filter(WANTED.asMatchPredicate())
        .map(entry -> entry.substring(0, entry.lastIndexOf('.')).replace('/', '.'))
        .distinct()
        .toList();
  }

  private static List<String> entriesBeside(String landmark) {
    URL location = ClassPreloading.class.getClassLoader().getResource(landmark);
    try {
      return location != null && location.openConnection() instanceof JarURLConnection jar
          ? jar.getJarFile().stream().map(JarEntry::getName).toList()
          : List.of();
    } catch (IOException e) {
      LOG.debug("Cannot list the classes beside {}.", location, e);
      return List.of();
    }
  }

  static void link(Queue<String> names) {
    for (String name = names.poll(); name != null; name = names.poll()) {
      try {
        // Asking for its members makes the JVM verify a class.
        var unused =
            Class.forName(name, false, ClassPreloading.class.getClassLoader()).getDeclaredFields();
      } catch (ClassNotFoundException | LinkageError e) {
        LOG.debug("{} needs a library that is absent.", name, e);
      }
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "spark-frames-preload");
    thread.setDaemon(true);
    thread.start();
  }
}
