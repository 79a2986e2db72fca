package sparkframes.internal.runtime;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes to Spark's log, or to the JDK's where the scorer runs without Spark's jars. */
final class Log {
  private static final String NAME = "sparkframes.runtime";

  private static final class Slf4j {
    static final Logger LOGGER = LoggerFactory.getLogger(NAME);

    static void write(Level level, String message, @Nullable Throwable cause) {
      if (level == Level.ERROR) {
        LOGGER.error(message, cause);
      } else if (level == Level.WARNING) {
        LOGGER.warn(message, cause);
      } else {
        LOGGER.info(message, cause);
      }
    }
  }

  private Log() {}

  static void write(Level level, String message, @Nullable Throwable cause) {
    try {
      Slf4j.write(level, message, cause);
    } catch (NoClassDefFoundError e) {
      System.getLogger(NAME).log(level, message, cause);
    }
  }
}
