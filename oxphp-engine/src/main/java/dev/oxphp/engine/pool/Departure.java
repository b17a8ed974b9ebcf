package dev.oxphp.engine.pool;

/** Why a worker takes no more requests. */
public enum Departure {
  RECYCLED,
  /** Recycled for its failures, or ended without being asked. */
  FAILED,
  /** A dynamic pool shrinks. */
  RETIRED,
  SHUTDOWN
}
