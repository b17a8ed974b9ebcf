package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.tasks.Delivery;
import dev.oxphp.engine.tasks.Promises;
import dev.oxphp.engine.trace.Origin;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** PHP code in flight on a worker. */
abstract sealed class Call permits RequestCall, TaskCall, OuterCall {
  /** What code with no client gets at least during a drain, since requests may need it to end. */
  private static final Duration TEARDOWN_TIME = Duration.ofSeconds(3);

  /** Why a call didn't run to its end, and the status that a client gets for it. */
  enum Failure {
    ERROR(500),
    RECYCLED(503),
    DRAINED(503),
    TIMED_OUT(504);

    final int status;

    Failure(int status) {
      this.status = status;
    }
  }

  final int slot;
  final Deadlines deadlines;
  final long startedAt;

  /** What it is suspended for. */
  @Nullable Wait wait;

  /** Whether its code has shown that it can share the worker with new requests. */
  volatile boolean optedIn;

  /** Whether the server ended it, or its stream's client left. */
  boolean cancelled;

  SessionLocks.@Nullable Turn session;

  /** Made at its first task. */
  @Nullable Promises promises;

  /** What PHP has yet to fetch: a task's own work, or what an await got. */
  List<Delivery> deliveries = List.of();

  /** Made at its first use of {@code OxPHP\Jakarta}. */
  volatile @Nullable BridgeWait bridge;

  /** Made at its first message. */
  @Nullable LogAllowance logAllowance;

  Call(int slot, long limitSeconds, Clock clock) {
    this.slot = slot;
    startedAt = clock.now();
    deadlines = new Deadlines(limitSeconds, clock);
  }

  /** The request that it is or works for. */
  abstract Origin origin();

  void fail(Failure failure) {}

  /** When the server cancels it. Any thread may ask this and the next two. */
  long cancelAt(long drainDeadline) {
    return deadlines.cancelAt(
        drainDeadline == Clock.NEVER
            ? Clock.NEVER
            : Math.max(drainDeadline, startedAt) + TEARDOWN_TIME.toNanos());
  }

  /** From when it is interrupted. */
  final long overdueAt(long drainDeadline) {
    return Math.min(cancelAt(drainDeadline), deadlines.timeoutAt());
  }

  /** From when {@code hard_timeout} runs, if it doesn't answer an interrupt. */
  long answerDueAt(long drainDeadline) {
    return overdueAt(drainDeadline);
  }

  /** Any thread may ask this and the next. */
  final long waitsForJavaSince() {
    BridgeWait questions = bridge;
    return questions == null ? Clock.NEVER : questions.openSince;
  }

  final boolean isBlockedByJava() {
    BridgeWait questions = bridge;
    return questions != null && questions.openSince != Clock.NEVER && questions.blocks;
  }

  final void unlockSession() {
    if (session != null) {
      session.abandon();
      session = null;
    }
  }

  /** Lets go of all that it holds. */
  void release() {
    unlockSession();
    if (logAllowance != null) {
      logAllowance.reportDropped();
    }
    if (wait != null) {
      wait.abandon();
    }
    if (promises != null) {
      promises.close();
    }
    if (bridge != null) {
      bridge.abandon();
    }
  }
}
