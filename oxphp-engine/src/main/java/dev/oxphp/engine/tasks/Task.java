package dev.oxphp.engine.tasks;

import dev.oxphp.engine.trace.Origin;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A dispatched closure, and its promise. The queue's lock guards what changes. */
public final class Task {
  private final long id;
  private final Origin origin;

  final Runnable wakeOwner;

  ByteBuffer work;

  /** What it counts for in the queue's budget. */
  long heldBytes;

  /** Written before the settlement: the lower, the earlier it settled. */
  long rank;

  volatile Settlement settlement = Settlement.NONE;
  volatile @Nullable AsyncWorker worker;
  volatile boolean cancelled;

  Task(long id, Origin origin, ByteBuffer work, Runnable wakeOwner) {
    this.id = id;
    this.origin = origin;
    this.work = work;
    this.wakeOwner = wakeOwner;
  }

  public long id() {
    return id;
  }

  /** The request that it works for. */
  public Origin origin() {
    return origin;
  }

  /** The closure and its arguments, until it has ended. */
  public ByteBuffer work() {
    return work;
  }

  public boolean isCancelled() {
    return cancelled;
  }

  boolean is(Settlement.State state) {
    return settlement.state() == state;
  }
}
