package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.tasks.Delivery;
import dev.oxphp.engine.tasks.Settlement;
import dev.oxphp.engine.tasks.Task;
import dev.oxphp.engine.trace.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An async task. */
final class TaskCall extends Call {
  final Task task;
  private final long requestLimitSeconds;
  private final Clock clock;
  private @Nullable Settlement settlement;

  /** The supervisor's own note, made when it first sees that the task is cancelled. */
  private long unwantedDueAt = Clock.NEVER;

  TaskCall(int slot, Task task, long requestLimitSeconds, Clock clock) {
    super(slot, 0, clock);
    this.task = task;
    this.requestLimitSeconds = requestLimitSeconds;
    this.clock = clock;
    optedIn = true;
    deliveries =
        List.of(new Delivery(task.id(), new Settlement(Settlement.State.UNSETTLED, task.work())));
  }

  @Override
  Origin origin() {
    return task.origin();
  }

  /** It ends with the request that it works for, also during a drain. */
  @Override
  long cancelAt(long drainDeadline) {
    return deadlines.cancelAt(task.isCancelled() ? 0 : Clock.NEVER);
  }

  /**
   * The losers of a race are cancelled in the middle of their calls as a matter of course, so they
   * get as long as a request would to come back from one.
   */
  @Override
  long answerDueAt(long drainDeadline) {
    if (task.isCancelled() && unwantedDueAt == Clock.NEVER) {
      unwantedDueAt = clock.afterLimit(requestLimitSeconds);
    }
    return Math.min(unwantedDueAt, deadlines.timeoutAt());
  }

  /** Says how it went, and returns what was said first, which stands. */
  Settlement settle(Settlement how) {
    if (settlement == null) {
      settlement = how;
    }
    return settlement;
  }
}
