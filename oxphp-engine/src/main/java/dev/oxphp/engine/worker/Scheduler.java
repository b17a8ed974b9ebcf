package dev.oxphp.engine.worker;

import dev.oxphp.config.Mode;
import dev.oxphp.config.Settings;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.pool.Departure;
import dev.oxphp.engine.pool.Job;
import dev.oxphp.engine.pool.Refusal;
import dev.oxphp.engine.pool.Worker;
import dev.oxphp.engine.pool.WorkerPool;
import dev.oxphp.engine.pool.WorkerState;
import dev.oxphp.engine.recycling.Outcome;
import dev.oxphp.engine.recycling.RecyclePolicy;
import dev.oxphp.engine.recycling.RecycleReason;
import dev.oxphp.engine.runtime.Coroutine;
import dev.oxphp.engine.runtime.FrameReader;
import dev.oxphp.engine.runtime.FrameWriter;
import dev.oxphp.engine.runtime.Protocol.Command;
import dev.oxphp.engine.runtime.Protocol.Event;
import dev.oxphp.engine.runtime.Protocol.Verdict;
import java.nio.BufferOverflowException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A worker's thread, from the bootstrap to the teardown.
 *
 * <p>It resumes PHP, takes its notes and answers its question, over and over. When the question is
 * what to run next, suspended requests whose wait is over and new ones from the pool take turns.
 * The supervisor calls {@link #supervise} and {@link #abandon}, and anyone {@link #wake}.
 */
final class Scheduler {
  /** The limit for the bootstrap, and again for the teardown. */
  private static final long OUTER_SCOPE_SECONDS = 120;

  /** What suspended requests get at least when it is OPcache that needs their worker gone. */
  private static final Duration OPCACHE_GRACE = Duration.ofSeconds(2);

  final Thread thread;
  final WorkerMeter meter;

  private final Worker worker;
  private final WorkerPool pool;
  private final WorkerThreads shared;
  private final Settings settings;
  private final boolean workerMode;
  private final RecyclePolicy recycling;
  private final Calls calls;
  private final Sleeper sleeper;
  private final PhpLog log;

  private volatile @Nullable Coroutine coroutine;

  /** What PHP is running: a request, the outer scope, or nothing. */
  private volatile @Nullable Call running;

  private @Nullable Call outerScope;
  private volatile int opcacheRound;
  private long timeLimitSeconds;
  private long requestCount;
  private boolean newRequestsTurn = true;
  private @Nullable String lastFault;

  Scheduler(Worker worker, WorkerPool pool, WorkerThreads shared) {
    this.worker = worker;
    this.pool = pool;
    this.shared = shared;
    settings = shared.settings;
    workerMode = settings.application().mode() == Mode.WORKER;
    recycling =
        new RecyclePolicy(
            worker.id(), workerMode, settings.recycling(), ThreadLocalRandom.current());
    calls = new Calls(workerMode ? settings.overlap().maxFibers() : 1);
    log = new PhpLog(worker.id());
    meter = new WorkerMeter(worker, calls, shared.counters(), workerMode);
    // A thread started during a request must not inherit that request's identity.
    thread = new Thread(null, this::run, "oxphp-worker-" + worker.id(), 0, false);
    thread.setContextClassLoader(Scheduler.class.getClassLoader());
    thread.setDaemon(true);
    sleeper = new Sleeper(thread, shared.runtime::newPoller);
  }

  void wake() {
    sleeper.wake();
  }

  private void run() {
    try (sleeper;
        Coroutine php = shared.runtime.newCoroutine()) {
      coroutine = php;
      boot(php);
      converse(php);
    } catch (RuntimeException | Error e) {
      lastFault = e.toString();
      meter.recycled(RecycleReason.ERROR);
      Log.error("A worker's thread failed", "worker", worker.id(), "error", e);
    } finally {
      running = null;
      log.flush();
      leaveOuterScope();
      failAll();
      pool.ended(worker, worker.state() == WorkerState.BOOTING ? bootFailure() : null);
    }
  }

  private void boot(Coroutine php) {
    shared.frames.writeBootstrap(shared.boot(php, worker.id(), false));
    running = outerScope();
  }

  private Call outerScope() {
    outerScope = new Call(0, null, OUTER_SCOPE_SECONDS, sleeper::wake);
    return outerScope;
  }

  /** The tasks that it dispatched end with it. */
  private void leaveOuterScope() {
    if (outerScope != null) {
      outerScope.release();
    }
  }

  boolean isOutdated() {
    return worker.isOutdated();
  }

  private String bootFailure() {
    String script = "The worker script " + settings.application().entryFile();
    return lastFault != null
        ? script + " failed: " + lastFault
        : script + " ended without entering the loop. It must call oxphp_worker() with a handler";
  }

  private void converse(Coroutine php) {
    Conversation conversation = new Conversation(php, shared, calls, sleeper, log);
    FrameReader payload = php.payload();
    while (true) {
      php.resume();
      Event event = php.next();
      for (; !event.isQuestion(); event = php.next()) {
        note(conversation, event, payload);
      }
      switch (event) {
        case NEXT -> chooseNext(php);
        case SYNC -> php.answer(Verdict.GO);
        case EXIT_REASON -> {
          RecycleReason reason = recycling.reason();
          php.answer(Verdict.GO).text(reason == null ? "" : reason.label());
        }
        case CHANGED_FILE -> php.answer(Verdict.GO).text(worker.nextChangedFile());
        case ENDED -> {
          return;
        }
        default -> conversation.answer(current(), event, payload);
      }
    }
  }

  private Call current() {
    return Objects.requireNonNull(running, "PHP spoke for a request while it had none");
  }

  private void note(Conversation conversation, Event kind, FrameReader event) {
    Call call = running;
    switch (kind) {
      case READY -> {
        timeLimitSeconds = event.i64();
        opcacheRound = event.u32();
        calls.allowOverlap(event.flag());
        meter.booted(event.i64());
        log.flush();
        leaveOuterScope();
        pool.ready(worker);
      }
      case END -> end(current(), event);
      case LOG -> log.message(event.u32(), event.text(), call == null ? "" : call.id());
      case FAULT -> {
        lastFault = event.text();
        current().fail(Reply.Failure.ERROR);
      }
      case SCHEDULE_EXIT -> {
        recycling.schedule();
        current().askedForExit = true;
      }
      case DYING -> die(event.text(), call == null ? "" : call.id());
      default -> conversation.note(current(), kind, event);
    }
  }

  private void end(Call call, FrameReader event) {
    running = null;
    calls.remove(call);
    call.release();
    Outcome outcome = new Outcome(event.u32(), call.cancelled, event.i64(), event.i64());
    noteOpcacheRound(event.u32());
    meter.ended(call, outcome.heapBytes());
    if (!shared.isDraining()) {
      recycling.requestEnded(outcome, calls.isEmpty());
    }
    Objects.requireNonNull(call.reply).finish();
  }

  private void die(String why, String requestId) {
    lastFault = why;
    running = null;
    Log.error(why + "; replacing the worker", "worker", worker.id(), "request_id", requestId);
    meter.recycled(RecycleReason.ERROR);
    pool.leave(worker, Departure.FAILED, false);
    failAll();
  }

  private void failAll() {
    for (Call call : calls.all()) {
      calls.remove(call);
      call.release();
      Objects.requireNonNull(call.reply).giveUp(Refusal.FAILED);
    }
  }

  /** Writes the command that tells PHP what to run, sleeping until there is something. */
  private void chooseNext(Coroutine php) {
    running = null;
    while (true) {
      leaveIfRecycled();
      Call resumed = calls.nextRunnable();
      if (resumed != null) {
        running = resumed;
        php.command(Command.RESUME).u32(resumed.slot);
        return;
      }
      if (worker.departure() != null && calls.isEmpty()) {
        running = outerScope();
        php.command(Command.STOP);
        return;
      }
      Job job = nextJob();
      if (job != null && start(php, job)) {
        return;
      }
    }
  }

  /** Returns a new request, or null once a suspended one can run or something else has changed. */
  private @Nullable Job nextJob() {
    if (!newRequestsTurn) {
      newRequestsTurn = true;
      sleeper.checkSockets();
      calls.wakeDue(shared.drainDeadline);
      if (calls.hasRunnable()) {
        return null;
      }
    }
    newRequestsTurn = false;
    boolean offered = worker.departure() == null && calls.acceptsAnother();
    Job job = offered ? pool.poll(worker, !calls.isEmpty()) : null;
    while (job == null) {
      long wakeAt = calls.wakeDue(shared.drainDeadline);
      boolean mustLeave = worker.departure() == null ? worker.isOutdated() : calls.isEmpty();
      if (calls.hasRunnable() || mustLeave) {
        newRequestsTurn = true;
        return offered ? pool.withdraw(worker) : null;
      }
      sleeper.sleepUntil(wakeAt);
      job = offered ? pool.poll(worker, !calls.isEmpty()) : null;
    }
    return job;
  }

  private boolean start(Coroutine php, Job job) {
    if (job.responder().abandoned()) {
      meter.skippedAbandoned();
      job.refuse(Refusal.CLIENT_LEFT);
      return false;
    }
    int slot = calls.freeSlot();
    try {
      FrameWriter frame = php.command(Command.START).u32(slot).i64(requestCount + 1);
      shared.frames.write(frame, job.request());
    } catch (BufferOverflowException e) {
      job.refuse(Refusal.HEADERS_TOO_LARGE);
      return false;
    }
    requestCount++;
    meter.started(job);
    Call call = new Call(slot, job, timeLimitSeconds, sleeper::wake);
    calls.add(call);
    running = call;
    return true;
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
    List<Call> carried = calls.all();
    boolean awaited = carried.stream().anyMatch(call -> call.askedForExit);
    if (worker.departure() == null) {
      recycling.logRecycle();
      meter.recycled(reason);
      Departure why = reason == RecycleReason.ERROR ? Departure.FAILED : Departure.RECYCLED;
      pool.leave(worker, why, awaited || (!carried.isEmpty() && !grace.isZero()));
    }
    if (!awaited && !shared.isDraining()) {
      long cancelAt = Time.after(grace);
      carried.forEach(call -> call.deadlines.cancelBy(cancelAt));
    }
  }

  private void noteOpcacheRound(int round) {
    if (workerMode && round - opcacheRound > 0 && !worker.isOutdated()) {
      worker.markOutdated();
      wake();
    }
  }

  void supervise(int round) {
    long now = Time.now();
    Call call = running;
    Coroutine php = coroutine;
    if (call != null && php != null && now >= shared.overdueAt(call)) {
      php.interrupt();
    }
    if (worker.state() != WorkerState.BOOTING) {
      noteOpcacheRound(round);
    }
    for (Call old : calls.all()) {
      Duration age = Duration.ofNanos(now - old.startedAt);
      if (!old.reportedStuck && age.compareTo(settings.pool().stuckTime()) >= 0) {
        old.reportedStuck = true;
        meter.stuck();
        Log.warn(
            "Request is stuck",
            "worker",
            worker.id(),
            "request_id",
            old.id(),
            "age_seconds",
            age.toSeconds());
      }
    }
  }

  void abandon() {
    Log.error("A worker is stuck in a system call; going on without it", "worker", worker.id());
    for (Call call : calls.all()) {
      Objects.requireNonNull(call.reply).cutOff(Refusal.SHUTTING_DOWN);
    }
  }
}
