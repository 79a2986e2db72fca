package sparkframes.internal.command.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sparkframes.internal.conf.FramesConf;

/**
 * The service that a second jar, built in {@code integration-tests}, provides to the command. No
 * picocli or Gson type may pass between the two, since the plugin jar renames those packages.
 */
public interface Benchmarks {
  /**
   * The flags of {@code spark-frames bench}.
   *
   * @param settings the user's Spark settings, for the processes that run queries
   * @param conf the plugin's settings among them, checked
   */
  record Request(
      List<String> names,
      @Nullable Path footage,
      @Nullable Path clips,
      @Nullable Path earlier,
      double seconds,
      int runs,
      boolean showsCounters,
      Map<String, String> settings,
      FramesConf conf) {}

  /** In the order in which they run when the user names none. */
  List<String> names();

  void run(Request request, PrintWriter out) throws IOException;
}
