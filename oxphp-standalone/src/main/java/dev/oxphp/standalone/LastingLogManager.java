package dev.oxphp.standalone;

import java.util.logging.LogManager;

/**
 * Keeps logging alive through the drain: the JDK's manager closes all handlers as shutdown begins.
 */
public final class LastingLogManager extends LogManager {
  @Override
  public void reset() {}
}
