package dev.oxphp.spring;

import dev.oxphp.engine.log.Log;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.logging.LogFactory;

/**
 * Sends our lines straight to Spring's log. Boot's own bridge is a handler, and the JVM removes all
 * of those as soon as it begins to shut down, which would hide what goes wrong in the drain.
 */
final class SpringLog {
  /** Held, or it could be collected with its filter. */
  private static final Logger LOGGER = Logger.getLogger(Log.NAME);

  private SpringLog() {}

  static void install() {
    var log = LogFactory.getLog(Log.NAME);
    LOGGER.setFilter(
        line -> {
          int level = line.getLevel().intValue();
          if (level >= Level.SEVERE.intValue()) {
            log.error(line.getMessage());
          } else if (level >= Level.WARNING.intValue()) {
            log.warn(line.getMessage());
          } else if (level >= Level.INFO.intValue()) {
            log.info(line.getMessage());
          } else {
            log.debug(line.getMessage());
          }
          return false;
        });
  }
}
