package dev.oxphp.engine.tasks;

import dev.oxphp.engine.tasks.Settlement.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One await: when it is over, and which promises it uses up. Times are on the caller's clock. */
public final class Gathering {
  /** In the order of {@code goal} in {@code promises.c}. */
  public enum Goal {
    ALL,
    FIRST_SETTLED,
    FIRST_SUCCESS
  }

  /** In the order of {@code ending} in {@code promises.c}. */
  public enum Ending {
    SETTLED,
    TIMED_OUT,
    ALL_FAILED
  }

  /** If it is {@code SETTLED} and a delivery has failed, the await throws that failure. */
  public record Conclusion(Ending ending, List<Delivery> deliveries) {}

  private final Promises promises;
  private final Goal goal;
  private final List<Task> tasks;
  private final long timeoutNanos;
  private long overBy;

  /** For {@code ALL}: how many at the front have succeeded. */
  private int succeeded;

  private @Nullable Task decisive;
  private @Nullable Ending ending;

  Gathering(Promises promises, Goal goal, List<Task> tasks, long timeoutNanos, long now) {
    this.promises = promises;
    this.goal = goal;
    this.tasks = tasks;
    this.timeoutNanos = timeoutNanos;
    startClock(now);
  }

  private void startClock(long now) {
    overBy = timeoutNanos == 0 ? Long.MAX_VALUE : now + timeoutNanos;
  }

  /** When it times out, or {@link Long#MAX_VALUE}. */
  public long overBy() {
    return overBy;
  }

  public boolean isOver(long now) {
    if (ending == null) {
      ending = goal == Goal.ALL ? lookAtAll(now) : lookForFirst();
    }
    if (ending == null && now >= overBy) {
      ending = Ending.TIMED_OUT;
    }
    return ending != null;
  }

  /** As if each were awaited in turn, with a timeout of its own. */
  private @Nullable Ending lookAtAll(long now) {
    for (; succeeded < tasks.size(); succeeded++) {
      Task task = tasks.get(succeeded);
      if (task.is(State.UNSETTLED)) {
        return null;
      }
      if (task.is(State.FAILED)) {
        decisive = task;
        break;
      }
      startClock(now);
    }
    return Ending.SETTLED;
  }

  private @Nullable Ending lookForFirst() {
    boolean allSettled = true;
    for (Task task : tasks) {
      if (task.is(State.UNSETTLED)) {
        allSettled = false;
      } else if ((goal == Goal.FIRST_SETTLED || task.is(State.SUCCEEDED))
          && (decisive == null || task.rank < decisive.rank)) {
        decisive = task;
      }
    }
    return decisive != null ? Ending.SETTLED : allSettled ? Ending.ALL_FAILED : null;
  }

  /** Once, after it is over. */
  public Conclusion conclude() {
    Ending how = ending == null ? Ending.TIMED_OUT : ending;
    Task winner = decisive;
    if (winner != null && goal != Goal.ALL) {
      return new Conclusion(how, List.of(promises.consume(winner)));
    }
    List<Delivery> all = tasks.stream().map(promises::consume).toList();
    return new Conclusion(
        how,
        all.stream()
            .filter(
                delivery ->
                    winner != null
                        ? delivery.promise() == winner.id()
                        : how == Ending.SETTLED || delivery.settlement().state() != State.SUCCEEDED)
            .toList());
  }
}
