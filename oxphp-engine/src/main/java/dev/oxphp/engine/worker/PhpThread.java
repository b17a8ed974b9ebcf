package dev.oxphp.engine.worker;

import dev.oxphp.engine.runtime.Coroutine;
import dev.oxphp.engine.runtime.FrameReader;
import dev.oxphp.engine.runtime.Protocol.Command;
import dev.oxphp.engine.runtime.Protocol.Event;
import dev.oxphp.engine.runtime.Protocol.Verdict;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A thread that runs PHP, from the bootstrap to the teardown: for requests a {@link Scheduler}, and
 * for tasks a {@link TaskThread}.
 *
 * <p>It resumes PHP, takes its notes and answers its question, over and over. When the question is
 * what to run next, suspended calls whose wait is over and new ones take turns. Other threads call
 * {@link #wake} and {@link #interruptIfOverdue}.
 */
abstract sealed class PhpThread permits Scheduler, TaskThread {
  /** The limit for the bootstrap, and again for the teardown. */
  static final long OUTER_SCOPE_SECONDS = 120;

  final Thread thread;
  final WorkerThreads shared;
  final Calls calls;
  final Sleeper sleeper;
  final PhpLog log;

  /** What PHP is running: a call, the outer scope, or nothing. */
  volatile @Nullable Call running;

  /** False from the start of a new call until the suspended ones have had their chance. */
  boolean newCallsTurn = true;

  private volatile @Nullable Coroutine coroutine;

  PhpThread(String name, int id, int capacity, WorkerThreads shared) {
    this.shared = shared;
    calls = new Calls(capacity);
    log = new PhpLog(id);
    // A thread started during a request must not inherit that request's identity.
    thread = new Thread(null, this::run, name, 0, false);
    thread.setContextClassLoader(PhpThread.class.getClassLoader());
    thread.setDaemon(true);
    sleeper = new Sleeper(thread, shared.runtime::newPoller);
  }

  /** Writes the first command, and returns the bootstrap's call. */
  abstract Call boot(Coroutine php);

  /** Returns false for a note that it leaves to the {@link Conversation}. */
  abstract boolean note(Event kind, FrameReader event);

  /** Returns false for a question that it leaves to the {@link Conversation}. */
  boolean answer(Coroutine php, Event question) {
    return false;
  }

  /** Asked before each choice of what to run. Once true, it takes no new call. */
  abstract boolean decideToLeave();

  /**
   * Waits for a new call and writes its command. Returns null once a suspended one can run or
   * something else has changed.
   */
  abstract @Nullable Call startNext(Coroutine php);

  abstract Call outerScope();

  abstract long drainDeadline();

  abstract void failed(Throwable error);

  /** The thread's last act, however it ends. */
  abstract void ended();

  final void wake() {
    sleeper.wake();
  }

  final void interruptIfOverdue() {
    Call call = running;
    Coroutine php = coroutine;
    if (call != null && php != null && Time.now() >= shared.overdueAt(call)) {
      php.interrupt();
    }
  }

  final Call current() {
    return Objects.requireNonNull(running, "PHP spoke for a call while it had none");
  }

  final String requestId() {
    Call call = running;
    return call == null ? "" : call.id();
  }

  private void run() {
    try (sleeper;
        Coroutine php = shared.runtime.newCoroutine()) {
      coroutine = php;
      running = boot(php);
      converse(php);
    } catch (RuntimeException | Error e) {
      failed(e);
    } finally {
      running = null;
      log.flush();
      ended();
    }
  }

  private void converse(Coroutine php) {
    Conversation conversation = new Conversation(php, shared, calls, sleeper, log);
    while (exchange(php, conversation)) {}
  }

  /** A method of its own, so that the JIT need not replace a loop that is running. */
  private boolean exchange(Coroutine php, Conversation conversation) {
    FrameReader payload = php.payload();
    php.resume();
    Event event = php.next();
    for (; !event.isQuestion(); event = php.next()) {
      if (event == Event.LOG) {
        log.message(payload.u32(), payload.text(), requestId());
      } else if (!note(event, payload)) {
        conversation.note(current(), event, payload);
      }
    }
    switch (event) {
      case NEXT -> chooseNext(php);
      case SYNC -> php.answer(Verdict.GO);
      case ENDED -> {
        return false;
      }
      default -> {
        if (!answer(php, event)) {
          conversation.answer(current(), event, payload);
        }
      }
    }
    return true;
  }

  /** Writes the command that tells PHP what to run, sleeping until there is something. */
  private void chooseNext(Coroutine php) {
    running = null;
    Call next = null;
    while (next == null) {
      boolean leaving = decideToLeave();
      next = calls.nextRunnable();
      if (next != null) {
        php.command(Command.RESUME).u32(next.slot);
      } else if (leaving && calls.isEmpty()) {
        next = outerScope();
        php.command(Command.STOP);
      } else if (newCallsTurn || !wakeSuspended()) {
        next = startNext(php);
      }
    }
    running = next;
  }

  private boolean wakeSuspended() {
    newCallsTurn = true;
    sleeper.checkSockets();
    calls.wakeDue(drainDeadline());
    return calls.hasRunnable();
  }
}
