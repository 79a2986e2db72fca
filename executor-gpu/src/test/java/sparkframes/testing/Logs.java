package sparkframes.testing;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.config.Configurator;
import sparkframes.internal.memory.Resource;

/** For tests that cause thousands of failures on purpose. */
public final class Logs {
  private Logs() {}

  /** Switches a logger and those below it off until the result is closed. */
  public static Resource silence(String logger) {
    Level before = LogManager.getLogger(logger).getLevel();
    Configurator.setLevel(logger, Level.OFF);
    return () -> Configurator.setLevel(logger, before);
  }
}
