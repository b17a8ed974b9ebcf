package dev.oxphp.engine.tasks;

import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.tasks.Settlement.State;
import dev.oxphp.engine.trace.Origin;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that one request or task has dispatched and not yet awaited. An id is looked up here
 * and nowhere else, so nobody can reach another's promise; and no id is used twice, so one that
 * outlived its request is unknown, not somebody's new promise.
 */
public final class Promises {
  private final TaskQueue queue;
  private final Origin origin;
  private final @Nullable Task owner;
  private final Runnable wake;
  private final Map<Long, Task> open = new HashMap<>();

  /**
   * Starts with none.
   *
   * @param owner null unless it is a task that dispatches
   * @param wake called from any thread when one of these settles
   */
  public Promises(TaskQueue queue, Origin origin, @Nullable Task owner, Runnable wake) {
    this.queue = queue;
    this.origin = origin;
    this.owner = owner;
    this.wake = wake;
  }

  public long dispatch(ByteBuffer work) throws AsyncException {
    Task task = queue.dispatch(origin, work, owner != null, wake);
    open.put(task.id(), task);
    return task.id();
  }

  /**
   * Begins an await. If it is refused, every promise stays as it was.
   *
   * @param timeoutNanos zero for none
   * @param blocks whether the thread can run nothing else meanwhile
   */
  public Gathering await(
      Gathering.Goal goal, LongBuffer ids, long timeoutNanos, boolean blocks, long now)
      throws AsyncException {
    Set<Task> tasks = new LinkedHashSet<>();
    while (ids.hasRemaining()) {
      long id = ids.get();
      Task task = open.get(id);
      if (task == null) {
        throw new AsyncException(
            "Promise " + id + " is unknown: it was awaited already, or wasn't dispatched here");
      }
      if (blocks && owner != null && queue.needsThreadOf(task, owner)) {
        throw new AsyncException(
            "This task can't be suspended here, and promise " + id + " needs the same thread");
      }
      tasks.add(task);
    }
    if (tasks.isEmpty() && goal != Gathering.Goal.ALL) {
      throw new AsyncException("The list of promises is empty, so none can be the first");
    }
    return new Gathering(this, goal, List.copyOf(tasks), timeoutNanos, now);
  }

  Delivery consume(Task task) {
    open.remove(task.id());
    return new Delivery(task.id(), queue.drop(task));
  }

  /** The owner has ended. Cancels what still runs, and tells of failures that nobody has seen. */
  public void close() {
    int unseen = 0;
    String first = "";
    for (Task task : open.values()) {
      Settlement settlement = queue.drop(task);
      if (settlement.state() == State.FAILED && unseen++ == 0) {
        first = settlement.text();
      }
    }
    open.clear();
    if (unseen > 0) {
      Log.warn(
          "An async task failed and was never awaited",
          "request_id",
          origin,
          "error",
          first,
          "tasks",
          unseen);
    }
  }
}
