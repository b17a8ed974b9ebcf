package dev.oxphp.engine.tasks;

import dev.oxphp.config.AsyncPool;
import dev.oxphp.engine.tasks.Settlement.State;
import dev.oxphp.engine.trace.Origin;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes tasks from those who dispatch them to the async threads, and their results back.
 *
 * <p>A task is queued, then carried, then settled. Its owner may {@link #drop} it in any of these
 * states, and its worker races with that to {@link #finish} it; one lock decides. Nobody sleeps
 * here: a thread leaves a way to wake it, and sleeps where it also waits for its timers and
 * sockets.
 */
public final class TaskQueue {
  /** About what a promise takes besides its bytes, so that the budget bounds their number too. */
  private static final int OVERHEAD_BYTES = 256;

  private final AsyncPool pool;
  private final long budgetBytes;
  private final Set<Task> queued = new LinkedHashSet<>();
  private final Set<Task> carried = new HashSet<>();

  /** Threads that want a task, the idle ones first. Empty while any task is queued. */
  private final ArrayDeque<AsyncWorker> waiting = new ArrayDeque<>();

  private @Nullable String outage;
  private long heldBytes;
  private long dispatched;
  private long completed;
  private long failed;
  private long cancelled;
  private long rejected;

  /**
   * Starts empty.
   *
   * @param budgetBytes the most that unfinished tasks and results not yet awaited may take together
   */
  public TaskQueue(AsyncPool pool, long budgetBytes) {
    this.pool = pool;
    this.budgetBytes = budgetBytes;
  }

  public synchronized TaskCounts counts() {
    return new TaskCounts(dispatched, completed, failed, cancelled, rejected, inFlight());
  }

  private int inFlight() {
    return queued.size() + carried.size();
  }

  synchronized Task dispatch(Origin origin, ByteBuffer work, boolean nested, Runnable wakeOwner)
      throws AsyncException {
    String obstacle = obstacle(work.limit() + OVERHEAD_BYTES, nested);
    if (obstacle != null) {
      rejected++;
      throw new AsyncException(obstacle);
    }
    Task task = new Task(++dispatched, origin, work, wakeOwner);
    hold(task, work.limit() + OVERHEAD_BYTES);
    place(task);
    return task;
  }

  private void place(Task task) {
    AsyncWorker worker = waiting.poll();
    if (worker == null) {
      queued.add(task);
    } else {
      worker.mailbox = assign(task, worker);
      worker.wake.run();
    }
  }

  private @Nullable String obstacle(long bytes, boolean nested) {
    if (pool.workers() == 0) {
      return "The async pool is off; set ASYNC_WORKERS to turn it on";
    }
    if (outage != null) {
      return outage;
    }
    if (queued.size() >= pool.queueCapacity()) {
      return "The async pool is full: its queue holds ASYNC_QUEUE_CAPACITY=%d tasks"
          .formatted(pool.queueCapacity());
    }
    // Or every fiber could come to await a task for which no fiber is left.
    if (nested && inFlight() >= (long) pool.workers() * pool.maxFibers()) {
      return "The async pool is full: with ASYNC_MAX_FIBERS=%d, no fiber is left for a task's task"
          .formatted(pool.maxFibers());
    }
    return heldBytes + bytes > budgetBytes ? overBudget() : null;
  }

  private String overBudget() {
    return "The async pool is full: tasks, and results that wait to be awaited, may take %d MiB"
        .formatted(budgetBytes >> 20);
  }

  private void hold(Task task, long bytes) {
    heldBytes += bytes - task.heldBytes;
    task.heldBytes = bytes;
  }

  private Task assign(Task task, AsyncWorker worker) {
    task.worker = worker;
    carried.add(task);
    return task;
  }

  /** Returns a task, or else notes that the thread wants one, until it gets one or withdraws. */
  public synchronized @Nullable Task poll(AsyncWorker worker, boolean idle) {
    Task task = withdraw(worker);
    if (task != null) {
      return task;
    }
    Iterator<Task> oldest = queued.iterator();
    if (oldest.hasNext()) {
      task = oldest.next();
      oldest.remove();
      return assign(task, worker);
    }
    if (idle) {
      waiting.addFirst(worker);
    } else {
      waiting.addLast(worker);
    }
    return null;
  }

  /** The thread has other work. It must still take a task that it was given meanwhile. */
  public synchronized @Nullable Task withdraw(AsyncWorker worker) {
    Task task = worker.mailbox;
    worker.mailbox = null;
    waiting.remove(worker);
    return task;
  }

  /** Takes back a task whose worker died before it began. It goes first among the queued. */
  public synchronized void requeue(Task task) {
    if (task.cancelled || outage != null) {
      finish(task, Settlement.failure(String.valueOf(outage)));
    } else if (carried.remove(task)) {
      task.worker = null;
      List<Task> later = List.copyOf(queued);
      queued.clear();
      place(task);
      queued.addAll(later);
    }
  }

  /** The task's code has ended, or will never run. */
  public synchronized void finish(Task task, Settlement settlement) {
    if (!carried.remove(task) && !queued.remove(task)) {
      return;
    }
    task.work = Settlement.NONE.bytes();
    hold(task, 0);
    if (task.cancelled) {
      cancelled++;
      settle(task, Settlement.failure("It was cancelled"));
      return;
    }
    int bytes = settlement.bytes().limit() + OVERHEAD_BYTES;
    boolean fits = heldBytes + bytes <= budgetBytes;
    hold(task, fits ? bytes : OVERHEAD_BYTES);
    if (fits && settlement.state() == State.SUCCEEDED) {
      completed++;
    } else {
      failed++;
    }
    settle(task, fits ? settlement : Settlement.failure(overBudget()));
  }

  private void settle(Task task, Settlement settlement) {
    task.rank = completed + failed + cancelled;
    task.settlement = settlement;
    task.wakeOwner.run();
  }

  /** The owner wants no more of it. Cancels it unless it has settled, and returns how it stood. */
  synchronized Settlement drop(Task task) {
    Settlement settlement = task.settlement;
    if (task.is(State.UNSETTLED)) {
      cancel(task);
    } else {
      hold(task, 0);
    }
    return settlement;
  }

  private void cancel(Task task) {
    task.cancelled = true;
    AsyncWorker worker = task.worker;
    if (worker == null) {
      finish(task, Settlement.NONE);
    } else {
      worker.wake.run();
    }
  }

  /** Whether the task can't settle while the thread of another task is blocked. */
  boolean needsThreadOf(Task task, Task other) {
    return task.is(State.UNSETTLED) && (pool.workers() == 1 || task.worker == other.worker);
  }

  /** Fails the queued tasks and refuses new ones with this reason, until it is null again. */
  public synchronized void setOutage(@Nullable String why) {
    outage = why;
    if (why != null) {
      List.copyOf(queued).forEach(task -> finish(task, Settlement.failure(why)));
    }
  }

  /** Cancels every task and refuses new ones. */
  public synchronized void close() {
    List.copyOf(queued).forEach(this::cancel);
    List.copyOf(carried).forEach(this::cancel);
    outage = "The async pool has stopped";
  }
}
