package dev.oxphp.engine.worker;

import dev.oxphp.config.Mode;
import dev.oxphp.config.Settings;
import dev.oxphp.engine.exchange.Invocation;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.pool.Departure;
import dev.oxphp.engine.pool.ErrorResponse;
import dev.oxphp.engine.pool.Job;
import dev.oxphp.engine.pool.Worker;
import dev.oxphp.engine.pool.WorkerPool;
import dev.oxphp.engine.pool.WorkerState;
import dev.oxphp.engine.protocol.Command;
import dev.oxphp.engine.protocol.Event;
import dev.oxphp.engine.protocol.RequestDescription;
import dev.oxphp.engine.recycling.Outcome;
import dev.oxphp.engine.recycling.RecyclePolicy;
import dev.oxphp.engine.recycling.RecycleReason;
import dev.oxphp.engine.stats.Cancellation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A worker's thread: it takes requests from the pool, and leaves when it is to be recycled. The
 * supervisor calls {@link #supervise} and {@link #abandon}.
 */
final class RequestThread extends WorkerThread<RequestCall> {
  /** What suspended requests get at least when it is OPcache that needs their worker gone. */
  private static final Duration OPCACHE_GRACE = Duration.ofSeconds(2);

  /** Between tries to replace a worker whose parent is obsolete. */
  private static final Duration REPLACE_AGAIN = Duration.ofSeconds(5);

  final WorkerMeter meter;
  private final Worker worker;
  private final WorkerPool pool;
  private final Settings settings;
  private final boolean workerMode;
  private final RecyclePolicy recycling;
  private volatile int opcacheRound;

  /** When it last chose what to run, or waited for something to. */
  private volatile long choseAt;

  private Iterator<Path> changedFiles = Collections.emptyIterator();
  private long timeLimitSeconds;
  private long requestCount;

  /** The supervisor's own note. */
  private long replaceAt;

  RequestThread(Worker worker, WorkerPool pool, WorkerThreads shared) {
    super("oxphp-worker-" + worker.id(), worker.id(), capacity(shared.settings), shared);
    this.worker = worker;
    this.pool = pool;
    settings = shared.settings;
    workerMode = settings.application().mode() == Mode.WORKER;
    recycling =
        new RecyclePolicy(id, workerMode, settings.recycling(), ThreadLocalRandom.current());
    meter = new WorkerMeter(worker, calls, shared.counters(), workerMode, clock);
  }

  private static int capacity(Settings settings) {
    return settings.application().mode() == Mode.WORKER ? settings.overlap().maxFibers() : 1;
  }

  @Override
  Command.Boot boot() {
    changedFiles = (workerMode ? worker.changedFiles() : shared.scriptsToCheck).iterator();
    return shared.boot(id, false, shared.describer.bootstrap());
  }

  @Override
  OuterCall newOuterScope() {
    return new OuterCall(true, clock);
  }

  @Override
  String script() {
    return workerMode ? String.valueOf(settings.application().entryFile()) : "";
  }

  @Override
  void ready(Event.Ready directives) {
    timeLimitSeconds = directives.timeLimitSeconds();
    shared.memoryLimitBytes = directives.memoryLimitBytes();
    opcacheRound = directives.opcacheRound();
    calls.allowOverlap(directives.overlap());
    meter.booted(directives.heapBytes());
    pool.ready(worker);
  }

  @Override
  @Nullable Command answer(Event.Question question) {
    if (question instanceof Event.ExitReason) {
      RecycleReason reason = recycling.reason();
      return new Command.Text(reason == null ? "" : reason.label());
    } else if (question instanceof Event.ChangedFile) {
      return new Command.Text(changedFiles.hasNext() ? changedFiles.next().toString() : "");
    }
    return null;
  }

  @Override
  boolean note(Event.Note note) {
    if (note instanceof Event.Fault fault) {
      lastFault = fault.text();
      current(note).fail(Call.Failure.ERROR);
      if (running instanceof RequestCall call && call.job.responder() instanceof Invocation java) {
        java.faulted(fault.text());
      }
    } else if (note instanceof Event.ScheduleExit) {
      recycling.schedule();
      if (running instanceof RequestCall call) {
        call.askedForExit = true;
      }
    } else {
      return false;
    }
    return true;
  }

  @Override
  void finished(RequestCall call, Event.End end) {
    if (end.opcacheRound() - opcacheRound > 0) {
      leaveForOpcache();
    }
    meter.ended(call, end.heapBytes());
    if (!shared.isDraining()) {
      Outcome outcome =
          new Outcome(end.flags(), call.cancelled, end.heapBytes(), end.fiberStackBytes());
      recycling.requestEnded(outcome, calls.isEmpty());
    }
    call.response.finish();
  }

  @Override
  void died(Death death) {
    boolean failed = death.kind() == Death.Kind.FAILED;
    if (meter.recycled(failed ? RecycleReason.ERROR : RecycleReason.CRASH) && !failed) {
      Log.info("Worker mode thread recycled", "worker", id, "reason", RecycleReason.CRASH.label());
    }
    Job unopened = pool.withdraw(worker);
    pool.leave(worker, Departure.FAILED, false);
    for (RequestCall call : calls.clear()) {
      if (call.equals(death.untaken())) {
        pool.requeue(call.job);
      } else {
        giveUp(call, death);
      }
    }
    if (unopened != null) {
      pool.requeue(unopened);
    }
  }

  private void giveUp(RequestCall call, Death death) {
    ErrorResponse response =
        death.kind() == Death.Kind.FAILED ? ErrorResponse.FAILED : ErrorResponse.WORKER_DIED;
    boolean drained = clock.now() >= shared.drainDeadline;
    if (death.kind() == Death.Kind.KILLED && call.equals(death.running())) {
      call.noteCause(drained ? Cancellation.SHUTDOWN : Cancellation.TIMEOUT);
      response = ErrorResponse.NO_ANSWER;
    } else if (death.kind() == Death.Kind.KILLED && drained) {
      call.noteCause(Cancellation.SHUTDOWN);
      response = ErrorResponse.SHUTTING_DOWN;
    }
    meter.gaveUp(call);
    call.job.noteFailed(response);
    call.release();
    call.response.giveUp(response);
  }

  @Override
  void ended() {
    calls.clear().forEach(call -> giveUp(call, Death.failure("")));
    pool.ended(worker, worker.state() == WorkerState.BOOTING ? bootFailure() : null);
  }

  private String bootFailure() {
    if (!workerMode) {
      return "A worker can't start: "
          + Objects.requireNonNullElse(lastFault, "PHP may not read the site's script");
    }
    String script = "The worker script " + settings.application().entryFile();
    if (lastFault == null) {
      return script
          + " ended without entering the loop. It must call oxphp_worker() with a handler";
    }
    return (php != null ? script + " failed: " : "A worker can't start: ") + lastFault;
  }

  boolean isOutdated() {
    return worker.isOutdated();
  }

  @Override
  boolean decideToLeave() {
    leaveIfRecycled();
    choseAt = clock.now();
    return worker.departure() != null;
  }

  @Override
  @Nullable Command startNext() {
    Job job = nextJob();
    return job == null ? null : start(job);
  }

  private @Nullable Job nextJob() {
    newCallsTurn = false;
    boolean offered = worker.departure() == null && calls.acceptsAnother();
    Job job = offered ? pool.poll(worker, !calls.isEmpty()) : null;
    while (job == null) {
      long wakeAt = calls.wakeDue(shared.drainDeadline);
      boolean mustLeave = worker.departure() == null ? worker.isOutdated() : calls.isEmpty();
      if (calls.hasRunnable() || mustLeave) {
        newCallsTurn = true;
        return offered ? pool.withdraw(worker) : null;
      }
      sleeper.sleepUntil(wakeAt);
      job = offered ? pool.poll(worker, !calls.isEmpty()) : null;
    }
    return job;
  }

  private @Nullable Command start(Job job) {
    boolean invoked = job.responder() instanceof Invocation;
    if (invoked && !workerMode) {
      job.refuse(ErrorResponse.NO_BOOTSTRAP);
      return null;
    }
    job.noteStarted(id);
    RequestDescription description =
        invoked
            ? shared.describer.invocation(job.request())
            : shared.describer.request(job.request());
    if (!description.fits()) {
      job.refuse(ErrorResponse.HEADERS_TOO_LARGE);
      return null;
    }
    meter.started(job);
    ResponseBuilder response = new ResponseBuilder(job, shared.backlogs, this::wake);
    RequestCall call = new RequestCall(calls.freeSlot(), job, response, timeLimitSeconds, clock);
    Command.Start start = begin(call, ++requestCount, description);
    return invoked ? new Command.Invoke(start) : start;
  }

  /** The worker takes no more requests from now. Those that asked for this still run to the end. */
  private void leaveIfRecycled() {
    if (worker.isOutdated()) {
      recycling.schedule();
    }
    RecycleReason reason = recycling.reason();
    // A bootstrap that schedules its own exit would otherwise never serve anything.
    if (reason == null || (requestCount == 0 && !worker.isOutdated())) {
      return;
    }
    Duration grace = settings.overlap().recycleGrace();
    if (worker.isOutdated() && grace.compareTo(OPCACHE_GRACE) < 0) {
      grace = OPCACHE_GRACE;
    }
    if (worker.isSuperseded() && grace.compareTo(settings.pool().drainTimeout()) < 0) {
      grace = settings.pool().drainTimeout();
    }
    List<RequestCall> carried = calls.all();
    boolean awaited = carried.stream().anyMatch(call -> call.askedForExit);
    if (worker.departure() == null) {
      recycling.logRecycle();
      meter.recycled(reason);
      Departure why = reason == RecycleReason.ERROR ? Departure.FAILED : Departure.RECYCLED;
      pool.leave(worker, why, awaited || (!carried.isEmpty() && !grace.isZero()));
    }
    if (!awaited && !shared.isDraining()) {
      long cancelAt = clock.after(grace);
      carried.forEach(call -> call.deadlines.cancelBy(cancelAt));
    }
  }

  private void leaveForOpcache() {
    if (workerMode && !worker.isOutdated()) {
      worker.markOutdated();
      wake();
    }
  }

  void supervise() {
    enforceDeadlines();
    Call current = running;
    worker.setBlockedByJava(current != null && current.isBlockedByJava());
    if (worker.state() == WorkerState.BOOTING) {
      return;
    }
    if (hasOpcacheRoundAfter(opcacheRound)) {
      leaveForOpcache();
    }
    if (isObsolete() && clock.now() >= replaceAt) {
      replaceAt = clock.after(REPLACE_AGAIN);
      pool.replace(worker);
    }
    boolean blocked = watchdog.isUnresponsive();
    for (RequestCall call : calls.all()) {
      if (!call.outlastedRelease && shared.endsEventStreams()) {
        call.outlastedRelease = true;
        wake();
      }
      if (isOld(call.startedAt)) {
        reportStuck(call);
        blocked |= !call.optedIn || (call.equals(running) && isOld(choseAt));
      }
    }
    worker.setStuck(blocked);
  }

  private boolean isOld(long moment) {
    return clock.since(moment).compareTo(settings.pool().stuckTime()) >= 0;
  }

  private void reportStuck(RequestCall call) {
    if (!call.reportedStuck) {
      call.reportedStuck = true;
      meter.stuck();
      long age = clock.since(call.startedAt).toSeconds();
      Log.warn("Request is stuck", "worker", id, "request_id", call.origin(), "age_seconds", age);
    }
  }

  void abandon() {
    Log.error("A worker is stuck in a system call; going on without it", "worker", id);
    for (RequestCall call : calls.all()) {
      call.job.noteFailed(ErrorResponse.SHUTTING_DOWN);
      call.job.noteEnded();
      call.response.cutOff(ErrorResponse.SHUTTING_DOWN);
    }
  }
}
