package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.trace.Origin;
import java.time.Duration;

/**
 * How much one call may log. It is renewed each minute, so that a stream can log for hours, and
 * errors have their own, so that a flood of warnings doesn't hide why a request failed.
 */
final class LogAllowance {
  private static final Duration PERIOD = Duration.ofMinutes(1);
  private static final long ERROR_CHARACTERS = 1 << 20;
  private static final long OTHER_CHARACTERS = 4 << 20;

  /** About what a line takes besides its text: the time, the level and the fields. */
  static final int LINE_OVERHEAD = 128;

  private final int worker;
  private final Origin origin;
  private final Clock clock;
  private long renewAt;
  private long errorsLeft;
  private long othersLeft;
  private long dropped;

  LogAllowance(int worker, Origin origin, Clock clock) {
    this.worker = worker;
    this.origin = origin;
    this.clock = clock;
    renewAt = clock.now();
  }

  boolean admits(boolean isError, String text) {
    if (clock.now() >= renewAt) {
      reportDropped();
      renewAt = clock.after(PERIOD);
      errorsLeft = ERROR_CHARACTERS;
      othersLeft = OTHER_CHARACTERS;
    }
    long cost = text.length() + (long) LINE_OVERHEAD;
    if (isError) {
      errorsLeft -= cost;
    } else {
      othersLeft -= cost;
    }
    boolean admitted = (isError ? errorsLeft : othersLeft) >= 0;
    if (!admitted && dropped++ == 0) {
      Log.warn("A request logs too much", "worker", worker, "request_id", origin);
    }
    return admitted;
  }

  void reportDropped() {
    if (dropped > 0) {
      Log.warn(
          "Dropped a request's messages",
          "worker",
          worker,
          "request_id",
          origin,
          "messages",
          dropped);
      dropped = 0;
    }
  }
}
