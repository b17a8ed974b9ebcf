package dev.oxphp.engine.recycling;

import dev.oxphp.engine.recycling.Outcome.Flag;
import org.jspecify.annotations.Nullable;

/** Counts the failures in a row that speak against the worker, not just against one request. */
final class FailureCounter {
  static final int LIMIT = 3;

  private FailureCounter() {}

  /** What failed, if this outcome counts. */
  static @Nullable String source(Outcome outcome) {
    if (outcome.has(Flag.NO_FIBER)) {
      return "fiber would not start";
    }
    if (outcome.has(Flag.REFUSED_TO_PARK)) {
      return "fiber refused to park";
    }
    return outcome.has(Flag.FATAL) ? "fatal error" : null;
  }

  static int next(int count, Outcome outcome) {
    if (source(outcome) != null) {
      return count + 1;
    }
    boolean neutral =
        outcome.cancelled() || outcome.has(Flag.UNCAUGHT) || outcome.has(Flag.HANDLED);
    return neutral ? count : 0;
  }
}
