package dev.oxphp.engine.worker;

import dev.oxphp.engine.pool.Job;
import dev.oxphp.engine.pool.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * PHP code in flight on a worker: a request, or the bootstrap and teardown, which have no client.
 */
final class Call {
  final int slot;
  final @Nullable Job job;
  final @Nullable Reply reply;
  final Deadlines deadlines;
  final long startedAt = Time.now();

  /** What it is suspended for. */
  @Nullable Wait wait;

  /** Whether its code has shown that it can share the worker with new requests. */
  boolean optedIn;

  /** Whether it called {@code scheduleExit()}. */
  boolean askedForExit;

  /** Whether the server ended it, or its stream's client left. */
  boolean cancelled;

  SessionLocks.@Nullable Turn session;

  /** The supervisor's own note. */
  boolean reportedStuck;

  Call(int slot, @Nullable Job job, long limitSeconds, Runnable wake) {
    this.slot = slot;
    this.job = job;
    reply = job == null ? null : new Reply(job, wake);
    deadlines = new Deadlines(limitSeconds);
  }

  String id() {
    return job == null ? "" : job.request().id();
  }

  /** A drain ends streams at once, since they may never end by themselves. Any thread may ask. */
  long cancelAt(long drainDeadline) {
    boolean endsNow = drainDeadline != Time.NEVER && reply != null && reply.isStreaming();
    return deadlines.cancelAt(endsNow ? 0 : drainDeadline);
  }

  void fail(Reply.Failure failure) {
    if (reply != null) {
      reply.fail(failure);
    }
  }

  void clientLeft(Refusal refusal) {
    cancelled = true;
    if (reply != null) {
      reply.giveUp(refusal);
    }
  }

  void unlockSession() {
    if (session != null) {
      session.abandon();
      session = null;
    }
  }

  /** Lets go of all that it holds. */
  void release() {
    unlockSession();
    if (wait != null) {
      wait.abandon();
    }
    if (job != null) {
      job.request().body().close();
    }
  }
}
