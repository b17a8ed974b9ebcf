package dev.oxphp.engine.worker;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Monotonic nanoseconds that start near zero, so that moments can be compared directly. */
final class Time {
  static final long NEVER = Long.MAX_VALUE;

  private static final long ORIGIN = System.nanoTime();

  private Time() {}

  static long now() {
    return System.nanoTime() - ORIGIN;
  }

  static long after(Duration duration) {
    return afterNanos(TimeUnit.NANOSECONDS.convert(duration));
  }

  static long afterNanos(long nanos) {
    return nanos > NEVER / 2 ? NEVER : now() + nanos;
  }

  /** For PHP's limits, where zero or less is none. */
  static long afterLimit(long seconds) {
    return seconds > 0 ? afterNanos(TimeUnit.SECONDS.toNanos(seconds)) : NEVER;
  }
}
