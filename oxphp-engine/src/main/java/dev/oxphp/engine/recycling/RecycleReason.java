package dev.oxphp.engine.recycling;

import java.util.Locale;

/** Why a worker is replaced. */
public enum RecycleReason {
  SCHEDULED,
  MAX_MEMORY,
  ERROR;

  /** As logs, metrics and {@code Worker::exitReason()} spell it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
