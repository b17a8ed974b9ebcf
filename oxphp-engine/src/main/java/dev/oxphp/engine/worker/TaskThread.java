package dev.oxphp.engine.worker;

import dev.oxphp.config.Recycling;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.recycling.Outcome;
import dev.oxphp.engine.recycling.RecyclePolicy;
import dev.oxphp.engine.recycling.RecycleReason;
import dev.oxphp.engine.runtime.Coroutine;
import dev.oxphp.engine.runtime.FrameReader;
import dev.oxphp.engine.runtime.Protocol.Command;
import dev.oxphp.engine.runtime.Protocol.Event;
import dev.oxphp.engine.runtime.Protocol.Verdict;
import dev.oxphp.engine.tasks.Carrier;
import dev.oxphp.engine.tasks.Delivery;
import dev.oxphp.engine.tasks.Settlement;
import dev.oxphp.engine.tasks.Task;
import dev.oxphp.engine.tasks.TaskQueue;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * An async thread: to tasks what {@link Scheduler} is to requests, with the same {@link
 * Conversation}. It boots, serves, and once it is leaving takes no new task and ends after the last
 * that it carries. Other threads call {@link #leave}, {@link #stop} and {@link #supervise}.
 */
final class TaskThread {
  private static final long OUTER_SCOPE_SECONDS = 120;

  final Thread thread;

  /** Completes when it takes tasks, or with why it never will. */
  final CompletableFuture<Optional<String>> booted = new CompletableFuture<>();

  private final int id;
  private final WorkerThreads shared;
  private final TaskQueue queue;
  private final RecyclePolicy recycling;
  private final Calls calls;
  private final Sleeper sleeper;
  private final Carrier carrier;
  private final PhpLog log;
  private final Call bootstrap;

  private volatile @Nullable Coroutine coroutine;
  private volatile @Nullable Call running;
  private volatile boolean leaving;
  private volatile int opcacheRound;
  private long taskCount;
  private boolean newTasksTurn;
  private String lastFault = "it called exit()";

  TaskThread(int index, WorkerThreads shared) {
    this.shared = shared;
    // Behind those of the workers, so that an id in the log names one thread.
    id = shared.settings.pool().maxWorkers() + index;
    queue = shared.tasks;
    recycling = new RecyclePolicy(id, true, new Recycling(0, 0), ThreadLocalRandom.current());
    calls = new Calls(shared.settings.async().maxFibers());
    log = new PhpLog(id);
    thread = new Thread(null, this::run, "oxphp-async-" + index, 0, false);
    thread.setContextClassLoader(TaskThread.class.getClassLoader());
    thread.setDaemon(true);
    sleeper = new Sleeper(thread, shared.runtime::newPoller);
    carrier = new Carrier(sleeper::wake);
    bootstrap = outerScope();
  }

  private Call outerScope() {
    Call call = new Call(0, null, OUTER_SCOPE_SECONDS, sleeper::wake);
    call.mayDispatch = false;
    return call;
  }

  private void run() {
    try (sleeper;
        Coroutine php = shared.runtime.newCoroutine()) {
      coroutine = php;
      running = bootstrap;
      shared.frames.writeTaskBootstrap(shared.boot(php, id, true), shared.settings.async());
      converse(php);
    } catch (RuntimeException | Error e) {
      lastFault = e.toString();
      Log.error("An async thread failed", "worker", id, "error", e);
    } finally {
      log.flush();
      giveUp();
      booted.complete(Optional.of(lastFault));
    }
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
        case ENDED -> {
          return;
        }
        default -> conversation.answer(current(), event, payload);
      }
    }
  }

  private Call current() {
    return Objects.requireNonNull(running, "PHP spoke for a task while it had none");
  }

  private void note(Conversation conversation, Event kind, FrameReader event) {
    Call call = running;
    String requestId = call == null ? "" : call.id();
    switch (kind) {
      case READY -> {
        event.i64();
        opcacheRound = event.u32();
        log.flush();
        booted.complete(Optional.empty());
      }
      case END -> end(current(), event);
      case LOG -> log.message(event.u32(), event.text(), requestId);
      case FAULT -> {
        lastFault = event.text();
        current().settle(Settlement.failure("Fatal error: " + lastFault));
      }
      case DYING -> {
        lastFault = event.text();
        Log.error(
            lastFault + "; replacing the async thread", "worker", id, "request_id", requestId);
        giveUp();
      }
      default -> conversation.note(current(), kind, event);
    }
  }

  private void end(Call call, FrameReader event) {
    running = null;
    Outcome outcome = new Outcome(event.u32(), call.cancelled, event.i64(), event.i64());
    boolean started = !outcome.has(Outcome.Flag.NO_FIBER);
    finish(call, started ? "It called exit()" : "There is no memory for its fiber");
    recycling.requestEnded(outcome, calls.isEmpty());
    RecycleReason reason = recycling.reason();
    if (reason != null && !leaving) {
      leaving = true;
      Log.info("Async thread recycled", "worker", id, "reason", reason.label());
    }
  }

  private void finish(Call call, String otherwise) {
    calls.remove(call);
    call.release();
    queue.finish(Objects.requireNonNull(call.task), call.settle(Settlement.failure(otherwise)));
  }

  /** PHP has ended on this thread. */
  private void giveUp() {
    running = null;
    leaving = true;
    String why = "Its thread ended: " + lastFault;
    calls.all().forEach(call -> finish(call, why));
    Task given = queue.withdraw(carrier);
    if (given != null) {
      queue.finish(given, Settlement.failure(why));
    }
  }

  /** Writes the command that tells PHP what to run, sleeping until there is something. */
  private void chooseNext(Coroutine php) {
    running = null;
    while (true) {
      Call resumed = calls.nextRunnable();
      if (resumed != null) {
        running = resumed;
        php.command(Command.RESUME).u32(resumed.slot);
        return;
      }
      if (leaving && calls.isEmpty()) {
        running = outerScope();
        php.command(Command.STOP);
        return;
      }
      Task task = nextTask();
      if (task != null && task.isCancelled()) {
        queue.finish(task, Settlement.failure("It was cancelled"));
      } else if (task != null) {
        start(php, task);
        return;
      }
    }
  }

  /**
   * Returns a new task, or null once a suspended one can run or the thread can end. The two kinds
   * take turns, so that neither starves the other.
   */
  private @Nullable Task nextTask() {
    if (!newTasksTurn) {
      newTasksTurn = true;
      sleeper.checkSockets();
      calls.wakeDue(Time.NEVER);
      if (calls.hasRunnable()) {
        return null;
      }
    }
    while (true) {
      boolean offered = !leaving && calls.acceptsAnother();
      Task task = offered ? queue.poll(carrier, calls.isEmpty()) : queue.withdraw(carrier);
      if (task != null) {
        newTasksTurn = false;
        return task;
      }
      long wakeAt = calls.wakeDue(Time.NEVER);
      if (calls.hasRunnable() || (leaving && calls.isEmpty())) {
        return queue.withdraw(carrier);
      }
      sleeper.sleepUntil(wakeAt);
    }
  }

  private void start(Coroutine php, Task task) {
    Call call = new Call(calls.freeSlot(), null, 0, sleeper::wake);
    call.task = task;
    call.optedIn = true;
    call.deliveries =
        List.of(new Delivery(task.id(), new Settlement(Settlement.State.UNSETTLED, task.work())));
    calls.add(call);
    running = call;
    shared.frames.writeTask(php.command(Command.START).u32(call.slot).i64(++taskCount), call.id());
  }

  boolean isLeaving() {
    return leaving;
  }

  /** Null while it boots, and if it has booted. */
  @Nullable String bootFailure() {
    return booted.getNow(Optional.empty()).orElse(null);
  }

  boolean isServing() {
    return booted.isDone() && !leaving;
  }

  boolean enteredBefore(int round) {
    return round - opcacheRound > 0;
  }

  void leave() {
    leaving = true;
    sleeper.wake();
  }

  /** Leaves, and doesn't finish booting first. */
  void stop() {
    bootstrap.deadlines.cancelBy(Time.now());
    leave();
  }

  /** Interrupts code that was cancelled or is out of time. */
  void supervise() {
    Call call = running;
    Coroutine php = coroutine;
    if (call != null && php != null && Time.now() >= shared.overdueAt(call)) {
      php.interrupt();
    }
  }
}
