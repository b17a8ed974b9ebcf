package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.trace.Origin;

/** A worker's bootstrap, or its teardown. */
final class OuterCall extends Call {
  static final long LIMIT_SECONDS = 120;

  /** False on an async worker, which would wait for the pool that it is a part of. */
  final boolean mayDispatch;

  OuterCall(boolean mayDispatch, Clock clock) {
    super(0, LIMIT_SECONDS, clock);
    this.mayDispatch = mayDispatch;
  }

  @Override
  Origin origin() {
    return Origin.NONE;
  }
}
