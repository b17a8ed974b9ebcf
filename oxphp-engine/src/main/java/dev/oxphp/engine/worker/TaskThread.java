package dev.oxphp.engine.worker;

import dev.oxphp.config.Recycling;
import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.protocol.Command;
import dev.oxphp.engine.protocol.Event;
import dev.oxphp.engine.recycling.Outcome;
import dev.oxphp.engine.recycling.RecyclePolicy;
import dev.oxphp.engine.recycling.RecycleReason;
import dev.oxphp.engine.tasks.AsyncWorker;
import dev.oxphp.engine.tasks.Settlement;
import dev.oxphp.engine.tasks.Task;
import dev.oxphp.engine.tasks.TaskQueue;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * An async worker's thread: it takes tasks from the queue, and once it is leaving ends after the
 * last that it carries. Other threads call {@link #leave} and {@link #stop}.
 */
final class TaskThread extends WorkerThread<TaskCall> {
  /** Completes when it takes tasks, or with why it never will. */
  final CompletableFuture<Optional<String>> booted = new CompletableFuture<>();

  private final TaskQueue queue;
  private final RecyclePolicy recycling;
  private final AsyncWorker worker;
  private volatile boolean leaving;
  private volatile boolean stopped;
  private volatile int opcacheRound;
  private long requestLimitSeconds;
  private long taskCount;

  TaskThread(int index, WorkerThreads shared) {
    super(
        "oxphp-async-" + index,
        // Behind those of the other workers, so that an id in the log names one.
        shared.settings.pool().maxWorkers() + index,
        shared.settings.async().maxFibers(),
        shared);
    queue = shared.tasks;
    recycling = new RecyclePolicy(id, true, new Recycling(0, 0), ThreadLocalRandom.current());
    worker = new AsyncWorker(sleeper::wake);
  }

  @Override
  OuterCall newOuterScope() {
    return new OuterCall(false, clock);
  }

  @Override
  Command.Boot boot() {
    if (stopped) {
      stop();
    }
    return shared.boot(id, true, shared.describer.taskBootstrap(script()));
  }

  @Override
  String script() {
    return Objects.toString(shared.settings.async().bootstrap(), "");
  }

  @Override
  void ready(Event.Ready directives) {
    requestLimitSeconds = directives.timeLimitSeconds();
    opcacheRound = directives.opcacheRound();
    booted.complete(Optional.empty());
  }

  @Override
  boolean note(Event.Note note) {
    if (!(note instanceof Event.Fault fault)) {
      return false;
    }
    lastFault = fault.text();
    if (running instanceof TaskCall call) {
      call.settle(Settlement.failure("Fatal error: " + lastFault));
    }
    return true;
  }

  @Override
  void finished(TaskCall call, Event.End end) {
    Outcome outcome =
        new Outcome(end.flags(), call.cancelled, end.heapBytes(), end.fiberStackBytes());
    boolean started = !outcome.has(Outcome.Flag.NO_FIBER);
    settle(call, started ? "It called exit()" : "There is no memory for its fiber");
    recycling.requestEnded(outcome, calls.isEmpty());
    RecycleReason reason = recycling.reason();
    if (reason != null && !leaving) {
      leaving = true;
      Log.info("Async thread recycled", "worker", id, "reason", reason.label());
    }
  }

  private void settle(TaskCall call, String otherwise) {
    queue.finish(call.task, call.settle(Settlement.failure(otherwise)));
  }

  @Override
  void died(Death death) {
    leaving = true;
    Task unopened = queue.withdraw(worker);
    for (TaskCall call : calls.clear()) {
      call.release();
      if (call.equals(death.untaken())) {
        queue.requeue(call.task);
      } else {
        settle(call, "Its worker ended: " + fault());
      }
    }
    if (unopened != null) {
      queue.requeue(unopened);
    }
  }

  @Override
  void ended() {
    died(Death.failure(fault()));
    booted.complete(Optional.of(fault()));
  }

  private String fault() {
    return Objects.requireNonNullElse(lastFault, "it called exit()");
  }

  @Override
  boolean decideToLeave() {
    return leaving;
  }

  @Override
  @Nullable Command startNext() {
    Task task = nextTask();
    if (task == null) {
      return null;
    }
    if (task.isCancelled()) {
      queue.finish(task, Settlement.failure("It was cancelled"));
      return null;
    }
    TaskCall call = new TaskCall(calls.freeSlot(), task, requestLimitSeconds, clock);
    return begin(call, ++taskCount, shared.describer.task(call.origin()));
  }

  private @Nullable Task nextTask() {
    while (true) {
      boolean offered = !leaving && calls.acceptsAnother();
      Task task = offered ? queue.poll(worker, calls.isEmpty()) : queue.withdraw(worker);
      if (task != null) {
        newCallsTurn = false;
        return task;
      }
      long wakeAt = calls.wakeDue(Clock.NEVER);
      if (calls.hasRunnable() || (leaving && calls.isEmpty())) {
        return queue.withdraw(worker);
      }
      sleeper.sleepUntil(wakeAt);
    }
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

  /** Whether OPcache needs it gone, or its PHP has been started again. */
  boolean isOutdated() {
    return hasOpcacheRoundAfter(opcacheRound) || isObsolete();
  }

  void leave() {
    leaving = true;
    sleeper.wake();
  }

  /** Leaves, and doesn't finish booting first. */
  void stop() {
    stopped = true;
    if (!booted.isDone() && running instanceof OuterCall bootstrap) {
      bootstrap.deadlines.cancelBy(clock.now());
    }
    leave();
  }
}
