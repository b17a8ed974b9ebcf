package dev.oxphp.engine.pool;

import org.jspecify.annotations.Nullable;

/** A worker as the pool knows it. The pool's lock guards what changes. */
public final class Worker {
  private final int id;
  private volatile WorkerState state = WorkerState.BOOTING;
  private volatile @Nullable Departure departure;
  private volatile boolean outdated;

  Runnable wake = () -> {};

  /** A request that the pool gave it while it was waiting for one. */
  @Nullable Job mailbox;

  /** When it became idle, or began to leave. */
  long sinceNanos;

  /** Until this is false, no replacement starts. */
  boolean holdsSlot = true;

  Worker(int id) {
    this.id = id;
  }

  /** Its slot, from 0. */
  public int id() {
    return id;
  }

  public WorkerState state() {
    return state;
  }

  public @Nullable Departure departure() {
    return departure;
  }

  /** Says that it will leave after the request that it runs, so nobody is waiting for its sake. */
  public void markOutdated() {
    outdated = true;
  }

  public boolean isOutdated() {
    return outdated;
  }

  void become(WorkerState next) {
    if (!state.canBecome(next)) {
      throw new IllegalStateException("worker " + id + " can't go from " + state + " to " + next);
    }
    state = next;
  }

  void depart(Departure why, long nowNanos) {
    become(WorkerState.LEAVING);
    departure = why;
    sinceNanos = nowNanos;
  }
}
