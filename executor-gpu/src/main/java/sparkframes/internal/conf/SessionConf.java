package sparkframes.internal.conf;

import org.apache.spark.sql.internal.SQLConf;

/** Reads the settings from Spark. */
public final class SessionConf {
  private SessionConf() {}

  /** The settings of the active session on the driver, or of the running task's query. */
  public static FramesConf current() {
    SQLConf conf = SQLConf.get();
    return FramesConf.from(key -> conf.getConfString(key, null));
  }
}
