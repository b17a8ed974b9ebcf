package dev.oxphp.engine.tasks;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxphp.config.AsyncPool;
import dev.oxphp.engine.tasks.Gathering.Ending;
import dev.oxphp.engine.tasks.Gathering.Goal;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TaskQueueTest {
  private static final int MIB = 1 << 20;

  private final TaskQueue queue = new TaskQueue(new AsyncPool(2, 3, 2, null), 4 * MIB);
  private final Promises request = new Promises(queue, () -> "r", null, () -> {});
  private final AtomicInteger wakeUps = new AtomicInteger();
  private final AsyncWorker thread = new AsyncWorker(wakeUps::incrementAndGet);

  private long dispatch() throws AsyncException {
    return request.dispatch(ByteBuffer.allocate(1));
  }

  private Task running() throws AsyncException {
    dispatch();
    return requireNonNull(queue.poll(thread, true));
  }

  private void succeed(Task task, int bytes) {
    queue.finish(task, new Settlement(Settlement.State.SUCCEEDED, ByteBuffer.allocate(bytes)));
  }

  private Gathering await(Goal goal, long timeout, long... ids) throws AsyncException {
    return request.await(goal, LongBuffer.wrap(ids), timeout, false, 0);
  }

  private static List<Long> delivered(Gathering gathering, long now, Ending ending) {
    assertThat(gathering.isOver(now)).isTrue();
    Gathering.Conclusion conclusion = gathering.conclude();
    assertThat(conclusion.ending()).isEqualTo(ending);
    return conclusion.deliveries().stream().map(Delivery::promise).toList();
  }

  @Test
  void everyTaskIsCountedOnce() throws AsyncException {
    succeed(running(), 1);
    queue.finish(running(), Settlement.failure("no"));
    Task cancelledLate = running();
    for (int i = 0; i < 3; i++) {
      dispatch();
    }
    assertThatThrownBy(this::dispatch).hasMessageContaining("ASYNC_QUEUE_CAPACITY=3");
    assertThat(queue.counts()).isEqualTo(new TaskCounts(6, 1, 1, 0, 1, 4));

    request.close();
    assertThat(cancelledLate.isCancelled()).isTrue();
    assertThat(wakeUps).hasValue(1);
    assertThat(queue.counts()).isEqualTo(new TaskCounts(6, 1, 1, 3, 1, 1));

    succeed(cancelledLate, 1);
    assertThat(queue.counts()).isEqualTo(new TaskCounts(6, 1, 1, 4, 1, 0));
    assertThat(queue.poll(thread, true)).isNull();
  }

  @Test
  void anIdleThreadGetsATaskBeforeOneThatCarriesSome() throws AsyncException {
    AsyncWorker busy = new AsyncWorker(() -> {});
    queue.poll(busy, false);
    queue.poll(thread, true);

    long first = dispatch();
    long second = dispatch();

    assertThat(requireNonNull(queue.withdraw(thread)).id()).isEqualTo(first);
    assertThat(requireNonNull(queue.withdraw(busy)).id()).isEqualTo(second);
  }

  @Test
  void resultsCountAgainstTheBudgetUntilTheyAreAwaited() throws AsyncException {
    Task large = running();
    Task tooLarge = running();
    succeed(large, 3 * MIB);
    succeed(tooLarge, 2 * MIB);

    assertThat(tooLarge.settlement.text()).contains("may take 4 MiB");
    assertThatThrownBy(() -> request.dispatch(ByteBuffer.allocate(2 * MIB)))
        .hasMessageContaining("may take 4 MiB");
    delivered(await(Goal.ALL, 0, large.id()), 0, Ending.SETTLED);
    assertThat(request.dispatch(ByteBuffer.allocate(2 * MIB))).isPositive();
  }

  @Test
  void aTaskMayDispatchOnlyWhileAFiberIsLeft() throws AsyncException {
    Promises nested = new Promises(queue, () -> "r", running(), () -> {});
    running();
    running();
    nested.dispatch(ByteBuffer.allocate(1));

    assertThatThrownBy(() -> nested.dispatch(ByteBuffer.allocate(1)))
        .hasMessageContaining("ASYNC_MAX_FIBERS=2");
    assertThat(dispatch()).isPositive();
  }

  @Test
  void awaitingAllGivesEachPromiseTheWholeTimeout() throws AsyncException {
    Task first = running();
    Task second = running();
    Gathering all = await(Goal.ALL, 10, first.id(), second.id());

    succeed(first, 1);
    assertThat(all.isOver(9)).isFalse();
    assertThat(all.isOver(18)).isFalse();

    assertThat(delivered(all, 19, Ending.TIMED_OUT)).containsExactly(second.id());
    assertThat(second.isCancelled()).isTrue();
  }

  @Test
  void aRaceGoesToTheFirstThatSettledNotTheFirstInTheList() throws AsyncException {
    Task late = running();
    Task early = running();
    succeed(early, 1);
    succeed(late, 1);

    assertThat(delivered(await(Goal.FIRST_SETTLED, 0, late.id(), early.id()), 0, Ending.SETTLED))
        .containsExactly(early.id());
  }

  @Test
  void anOutageFailsWhatIsQueuedAndRefusesTheRest() throws AsyncException {
    long queued = dispatch();
    queue.setOutage("down");

    assertThatThrownBy(this::dispatch).hasMessage("down");
    assertThat(delivered(await(Goal.FIRST_SUCCESS, 0, queued), 0, Ending.ALL_FAILED))
        .containsExactly(queued);
  }
}
