package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.protocol.BadFrameException;
import dev.oxphp.engine.protocol.Command;
import dev.oxphp.engine.protocol.Event;
import dev.oxphp.engine.tasks.AsyncException;
import dev.oxphp.engine.tasks.Delivery;
import dev.oxphp.engine.tasks.Gathering;
import dev.oxphp.engine.tasks.Promises;
import dev.oxphp.engine.tasks.Settlement;
import dev.oxphp.engine.tasks.Task;
import dev.oxphp.engine.tasks.TaskQueue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.List;
import java.util.function.Function;

/** The part of a {@link Conversation} that is about async tasks. */
final class AsyncQuestions {
  private static final int PIECE_BYTES = 1 << 20;

  /** As in {@code async/values.h}. */
  private static final int MOST_TASK_BYTES = 16 << 20;

  private final TaskQueue queue;
  private final Clock clock;
  private final Runnable wake;

  /** One is enough for the worker: no call is suspended between them and the event they are for. */
  private final Pieces taskBytes = new Pieces(MOST_TASK_BYTES);

  AsyncQuestions(TaskQueue queue, Clock clock, Runnable wake) {
    this.queue = queue;
    this.clock = clock;
    this.wake = wake;
  }

  void append(ByteBuffer piece) {
    taskBytes.append(piece);
  }

  void noteResult(TaskCall call, boolean succeeded) {
    Settlement.State state = succeeded ? Settlement.State.SUCCEEDED : Settlement.State.FAILED;
    call.settle(new Settlement(state, ByteBuffer.wrap(taskBytes.take())));
  }

  private Promises promisesOf(Call call) throws AsyncException {
    if (call instanceof OuterCall outer && !outer.mayDispatch) {
      throw new AsyncException("ASYNC_BOOTSTRAP can't use the async pool, which it is a part of");
    }
    if (call.promises == null) {
      Task owner = call instanceof TaskCall task ? task.task : null;
      call.promises = new Promises(queue, call.origin(), owner, wake);
    }
    return call.promises;
  }

  Command dispatch(Call call) {
    ByteBuffer work = ByteBuffer.wrap(taskBytes.take());
    try {
      return new Command.Dispatched(promisesOf(call).dispatch(work));
    } catch (AsyncException e) {
      return new Command.Refused(String.valueOf(e.getMessage()));
    }
  }

  Command await(Call call, Event.Await await, Function<Wait, Command> suspend) {
    LongBuffer ids =
        ByteBuffer.wrap(taskBytes.take()).order(ByteOrder.nativeOrder()).asLongBuffer();
    try {
      Gathering gathering =
          promisesOf(call).await(await.goal(), ids, await.nanos(), !await.canPark(), clock.now());
      return suspend.apply(new Await(call, gathering));
    } catch (AsyncException e) {
      return new Command.Refused(String.valueOf(e.getMessage()));
    }
  }

  /** Answers with a piece of one of the call's deliveries, and lets go of them after the last. */
  Command take(Call call, Event.Take take) {
    List<Delivery> deliveries = call.deliveries;
    Delivery delivery =
        take.delivery() < deliveries.size() ? deliveries.get(take.delivery()) : null;
    if (delivery == null || take.offset() > delivery.settlement().bytes().limit()) {
      throw new BadFrameException(take + " is outside the deliveries");
    }
    ByteBuffer bytes = delivery.settlement().bytes();
    int count = Math.min(PIECE_BYTES, bytes.limit() - take.offset());
    if (take.delivery() == deliveries.size() - 1 && take.offset() + count == bytes.limit()) {
      call.deliveries = List.of();
    }
    return new Command.Taken(
        delivery.promise(),
        delivery.settlement().state(),
        bytes.limit(),
        bytes.slice(take.offset(), count));
  }

  /** Tasks have no time limit but that of their request, so an await can't outlast it. */
  private record Await(Call call, Gathering gathering) implements Wait {
    @Override
    public boolean isOver(long now) {
      return gathering.isOver(now) || now >= call.deadlines.timeoutAt();
    }

    @Override
    public long overBy() {
      return Math.min(gathering.overBy(), call.deadlines.timeoutAt());
    }

    @Override
    public Command.Answer answer() {
      Gathering.Conclusion conclusion = gathering.conclude();
      call.deliveries = conclusion.deliveries();
      return new Command.Awaited(conclusion.ending(), call.deliveries.size());
    }
  }
}
