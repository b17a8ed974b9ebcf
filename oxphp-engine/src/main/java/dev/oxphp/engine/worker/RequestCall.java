package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.pool.ErrorResponse;
import dev.oxphp.engine.pool.Job;
import dev.oxphp.engine.stats.Cancellation;
import dev.oxphp.engine.trace.Origin;
import org.jspecify.annotations.Nullable;

/** A client's request. */
final class RequestCall extends Call {
  private static final int LONGEST_PATH = 300;

  final Job job;
  final ResponseBuilder response;

  /** Whether it called {@code scheduleExit()}. */
  boolean askedForExit;

  /** The first cause for which the server ended it. */
  @Nullable Cancellation cancellation;

  /** Set by the supervisor when the event streams of an old release have had their time. */
  volatile boolean outlastedRelease;

  /** The supervisor's own note. */
  boolean reportedStuck;

  /** The slow log's own note. */
  boolean reportedSlow;

  RequestCall(int slot, Job job, ResponseBuilder response, long limitSeconds, Clock clock) {
    super(slot, limitSeconds, clock);
    this.job = job;
    this.response = response;
  }

  @Override
  Origin origin() {
    return job.request();
  }

  /** For the log, and so without the query, which may hold a secret. */
  String methodAndPath() {
    String path = job.request().uri().split("\\?", 2)[0];
    return job.request().method() + " " + path.substring(0, Math.min(path.length(), LONGEST_PATH));
  }

  /** A drain ends event streams at once, since they may never end by themselves. */
  @Override
  long cancelAt(long drainDeadline) {
    boolean endsNow =
        (drainDeadline != Clock.NEVER || outlastedRelease) && response.isOpenEventStream();
    return deadlines.cancelAt(endsNow ? 0 : drainDeadline);
  }

  /** Killing a stream's worker early would take the drain's time from its neighbours. */
  @Override
  long answerDueAt(long drainDeadline) {
    return Math.min(deadlines.cancelAt(drainDeadline), deadlines.timeoutAt());
  }

  @Override
  void fail(Failure failure) {
    if (failure != Failure.ERROR) {
      noteCause(failure == Failure.TIMED_OUT ? Cancellation.TIMEOUT : Cancellation.SHUTDOWN);
    }
    job.noteFailed(failure);
    response.fail(failure);
  }

  void clientLeft() {
    cancelled = true;
    noteCause(Cancellation.CLIENT_ABORT);
    response.giveUp(ErrorResponse.CLIENT_LEFT);
  }

  void noteCause(Cancellation cause) {
    if (cancellation == null) {
      cancellation = cause;
    }
  }

  @Override
  void release() {
    super.release();
    job.request().body().close();
    job.noteEnded();
  }
}
