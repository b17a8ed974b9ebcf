package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.exchange.Responder;
import dev.oxphp.engine.exchange.ResponseBuffer;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.protocol.BadFrameException;
import dev.oxphp.engine.protocol.Codec;
import dev.oxphp.engine.protocol.Command;
import dev.oxphp.engine.protocol.Event;
import dev.oxphp.engine.runtime.Php;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers what the running call says and asks. Its {@link WorkerThread} chooses which one runs. */
final class Conversation {
  private final Php php;
  private final WorkerThreads shared;
  private final Clock clock;
  private final Calls<?> calls;
  private final Sleeper sleeper;
  private final PhpLog log;
  private final AsyncQuestions async;

  Conversation(Php php, WorkerThreads shared, Calls<?> calls, Sleeper sleeper, PhpLog log) {
    this.php = php;
    this.shared = shared;
    this.calls = calls;
    this.sleeper = sleeper;
    this.log = log;
    clock = shared.clock;
    async = new AsyncQuestions(shared.tasks, clock, sleeper::wake);
  }

  void note(Call call, Event.Note note) {
    if (note instanceof Event.Head head) {
      requestOf(call, note).response.head(Head.of(head));
    } else if (note instanceof Event.Hints hints) {
      requestOf(call, note).response.hint(hints.lines());
    } else if (note instanceof Event.Body body && call instanceof RequestCall request) {
      request.response.append(body.bytes());
    } else if (note instanceof Event.Body body) {
      log.output(body.bytes());
    } else if (note instanceof Event.Finish) {
      requestOf(call, note).response.finish();
    } else if (note instanceof Event.Unfinished) {
      if (call instanceof RequestCall request) {
        request.response.unfinished();
      }
    } else if (note instanceof Event.TimeLimit limit) {
      if (!(call instanceof OuterCall)) {
        call.deadlines.restart(limit.seconds());
      }
    } else if (note instanceof Event.TurnOver turn) {
      calls.connectionReleased(turn.connection());
    } else if (note instanceof Event.JavaBytes piece) {
      bridgeOf(call).append(piece.bytes());
    } else if (note instanceof Event.Unlock) {
      call.unlockSession();
    } else if (note instanceof Event.TaskBytes piece) {
      async.append(piece.bytes());
    } else if (note instanceof Event.Result result && call instanceof TaskCall task) {
      async.noteResult(task, result.succeeded());
    } else {
      throw BadFrameException.outOfTurn(note);
    }
  }

  Command answer(Call call, Event.Question question) {
    if (question instanceof Event.Write write) {
      return write(call, write);
    } else if (question instanceof Event.Read read) {
      return readBody(requestOf(call, read), read);
    } else if (question instanceof Event.Resumed && call.wait != null) {
      Wait wait = call.wait;
      call.wait = null;
      return await(call, wait, true);
    } else if (question instanceof Event.Interrupted) {
      return Objects.requireNonNullElse(verdictIfOverdue(call, true), Command.GO);
    } else if (question instanceof Event.Sleep sleep) {
      return suspend(call, new SleepWait(clock.afterNanos(sleep.nanos())), sleep.canPark());
    } else if (question instanceof Event.Retry retry) {
      return await(call, new SleepWait(clock.afterNanos(retry.nanos())), retry.canPark());
    } else if (question instanceof Event.Poll poll) {
      SocketWait wait = new SocketWait(poll.descriptors(), clock.afterNanos(poll.nanos()));
      sleeper.watch(wait);
      return suspend(call, wait, poll.canPark());
    } else if (question instanceof Event.Turn turn) {
      long overBy = Math.min(clock.afterLimit(turn.timeoutSeconds()), call.deadlines.timeoutAt());
      return suspend(call, new ConnectionWait(turn.connection(), overBy), turn.canPark());
    } else if (question instanceof Event.Java java) {
      return askJava(call, java);
    } else if (question instanceof Event.Lock lock) {
      return lockSession(call, lock);
    } else if (question instanceof Event.Dispatch) {
      return async.dispatch(call);
    } else if (question instanceof Event.Await await) {
      return async.await(call, await, wait -> suspend(call, wait, await.canPark()));
    } else if (question instanceof Event.Take take) {
      return async.take(call, take);
    }
    throw BadFrameException.outOfTurn(question);
  }

  private static RequestCall requestOf(Call call, Event event) {
    if (call instanceof RequestCall request) {
      return request;
    }
    throw BadFrameException.outOfTurn(event);
  }

  private static Command readBody(RequestCall call, Event.Read read) {
    Spool body = call.job.request().body();
    if (read.position() > body.length() || read.count() > Codec.MAX_PAYLOAD) {
      throw new BadFrameException(read + " is outside the body, or too much at once");
    }
    try {
      int count = (int) Math.min(read.count(), body.length() - read.position());
      ByteBuffer bytes = ByteBuffer.allocate(count);
      body.read(read.position(), count, bytes);
      return new Command.Bytes(bytes.flip());
    } catch (IOException e) {
      Log.error("Can't read a request's body back", "request_id", call.origin(), "error", e);
      call.fail(Call.Failure.ERROR);
      return Command.CANCELLED;
    }
  }

  private Command write(Call call, Event.Write write) {
    if (write.optsIn()) {
      call.optedIn = true;
    }
    if (call instanceof RequestCall request) {
      ResponseBuffer stream = request.response.push(write.flush(), write.timeoutSeconds());
      if (stream != null) {
        return await(call, new StreamWait(request, stream), write.canPark());
      }
    }
    return new Command.Written(false);
  }

  private Command lockSession(Call call, Event.Lock lock) {
    if (call.session != null && call.session.holds(lock.sessionId())) {
      return Command.GO;
    }
    call.unlockSession();
    SessionLocks.Turn turn =
        shared.sessions.join(
            lock.sessionId(), !lock.canPark(), sleeper::wake, call.deadlines.timeoutAt());
    call.session = turn;
    return turn == null ? Command.REFUSED : await(call, turn, lock.canPark());
  }

  private BridgeWait bridgeOf(Call call) {
    if (call.bridge == null) {
      Responder client = call instanceof RequestCall request ? request.job.responder() : null;
      call.bridge = new BridgeWait(shared.bridges.open(client, call.origin().trace()));
    }
    return call.bridge;
  }

  private Command askJava(Call call, Event.Java java) {
    BridgeWait wait = bridgeOf(call);
    Command verdict = java.isBeanCall() ? verdictIfOverdue(call, true) : null;
    if (verdict != null) {
      wait.dropQuestion();
      return verdict;
    }
    wait.blocks = !java.canPark();
    wait.openSince = clock.now();
    boolean answered = wait.ask(sleeper::wake, call.deadlines.timeoutAt());
    if (java.isBeanCall()) {
      return suspend(call, wait, java.canPark());
    }
    // Also when the request is overdue, so that its session is still written.
    return answered ? wait.answer() : await(call, wait, java.canPark());
  }

  /** A wait that the application chose. It lets others run even if it is over at once. */
  private Command suspend(Call call, Wait wait, boolean canPark) {
    if (!canPark) {
      return await(call, wait, false);
    }
    call.optedIn = true;
    return park(call, wait);
  }

  private Command await(Call call, Wait wait, boolean canPark) {
    while (true) {
      Command verdict = verdictIfOverdue(call, !wait.outlastsTimeLimit());
      if (verdict != null) {
        wait.abandon();
        return verdict;
      }
      if (wait.isOver(clock.now())) {
        return wait.answer();
      }
      if (canPark) {
        return park(call, wait);
      }
      sleeper.sleepUntil(Math.min(wait.overBy(), call.overdueAt(shared.drainDeadline)));
    }
  }

  private Command park(Call call, Wait wait) {
    if (call instanceof OuterCall || call.wait != null) {
      throw new BadFrameException("a call that can't be suspended asked for that");
    }
    call.wait = wait;
    calls.park(call);
    return Command.PARK;
  }

  /** The verdict, if the server has cancelled the call or its time is up. */
  private @Nullable Command verdictIfOverdue(Call call, boolean canTimeOut) {
    long now = clock.now();
    if (now >= call.cancelAt(shared.drainDeadline)) {
      call.deadlines.cancelled();
      boolean drained = shared.isDraining() || shared.endsEventStreams();
      call.fail(drained ? Call.Failure.DRAINED : Call.Failure.RECYCLED);
      call.cancelled = true;
      return Command.CANCELLED;
    }
    if (now < call.deadlines.timeoutAt()) {
      return null;
    }
    if (!canTimeOut) {
      php.interrupt();
      return null;
    }
    call.deadlines.timedOut();
    call.fail(Call.Failure.TIMED_OUT);
    call.cancelled = true;
    return new Command.TimedOut(call.deadlines.limitSeconds());
  }
}
