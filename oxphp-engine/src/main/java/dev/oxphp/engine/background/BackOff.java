package dev.oxphp.engine.background;

import java.time.Duration;

/** When to try again after failures in a row: each doubles the wait. Its owner's lock guards it. */
public final class BackOff {
  private final long firstNanos;
  private final long longestNanos;

  /** Zero unless the last try failed. */
  private long waitNanos;

  private long failedAtNanos;

  public BackOff(Duration first, Duration longest) {
    firstNanos = first.toNanos();
    longestNanos = longest.toNanos();
  }

  /** Returns the wait that begins now. */
  public Duration failed(long nowNanos) {
    failedAtNanos = nowNanos;
    waitNanos = Math.min(longestNanos, Math.max(firstNanos, 2 * waitNanos));
    return Duration.ofNanos(waitNanos);
  }

  public void succeeded() {
    waitNanos = 0;
  }

  public boolean isFailing() {
    return waitNanos > 0;
  }

  public boolean allowsTry(long nowNanos) {
    return !isFailing() || nowNanos - failedAtNanos >= waitNanos;
  }
}
