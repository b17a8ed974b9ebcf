package dev.oxphp.engine.pool;

/** Where a worker is in its life. */
public enum WorkerState {
  BOOTING,
  /** Waits for a request, with none in flight. */
  IDLE,
  /** Carries suspended requests, and would take another. */
  OPEN,
  BUSY,
  /** Takes no more requests: it finishes those that it has, and runs the teardown code. */
  LEAVING,
  ENDED;

  boolean isServing() {
    return this == IDLE || this == OPEN || this == BUSY;
  }

  boolean canBecome(WorkerState next) {
    return switch (this) {
      case BOOTING -> next == BUSY || next == ENDED;
      case IDLE, OPEN -> next == BUSY || next == LEAVING || next == ENDED;
      case BUSY -> next != BOOTING;
      case LEAVING -> next == ENDED;
      case ENDED -> false;
    };
  }
}
