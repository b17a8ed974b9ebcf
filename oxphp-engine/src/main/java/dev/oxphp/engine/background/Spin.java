package dev.oxphp.engine.background;

import java.util.function.BooleanSupplier;

/** A short wait that stays awake, since waking a thread on an idle core costs more than that. */
public final class Spin {
  private static final long MOST_NANOS = 100_000;

  private Spin() {}

  /** Returns whether the condition came true in time. Other threads may use the core meanwhile. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
  public static boolean until(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start >= MOST_NANOS) {
        return false;
      }
      Thread.yield();
    }
    return true;
  }
}
