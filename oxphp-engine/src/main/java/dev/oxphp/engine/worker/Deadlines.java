package dev.oxphp.engine.worker;

import java.time.Duration;

/**
 * When a request's time limit passes, and when the server cancels it. Its worker's thread writes
 * these, and the supervisor reads them.
 */
final class Deadlines {
  /** What shutdown functions get once the request has been ended, each time. */
  private static final Duration WIND_DOWN = Duration.ofSeconds(3);

  private long limitSeconds;
  private volatile long timeoutAt;
  private volatile long cancelAt = Time.NEVER;
  private volatile boolean cancelled;

  Deadlines(long limitSeconds) {
    restart(limitSeconds);
  }

  void restart(long seconds) {
    limitSeconds = seconds;
    timeoutAt = cancelled ? Time.NEVER : Time.afterLimit(seconds);
  }

  long limitSeconds() {
    return limitSeconds;
  }

  long timeoutAt() {
    return timeoutAt;
  }

  /** After the first time, a drain or a recycle no longer moves this. */
  long cancelAt(long serverDeadline) {
    return cancelled ? cancelAt : Math.min(cancelAt, serverDeadline);
  }

  void cancelBy(long moment) {
    cancelAt = cancelAt(moment);
  }

  /** The shutdown functions get the limit again, so that one that never ends is ended too. */
  void timedOut() {
    timeoutAt = Math.max(Time.afterLimit(limitSeconds), Time.after(WIND_DOWN));
  }

  void cancelled() {
    cancelAt = Time.after(WIND_DOWN);
    cancelled = true;
    timeoutAt = Time.NEVER;
  }
}
