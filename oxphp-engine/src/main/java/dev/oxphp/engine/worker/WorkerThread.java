package dev.oxphp.engine.worker;

import dev.oxphp.engine.StartupException;
import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.protocol.BadFrameException;
import dev.oxphp.engine.protocol.Command;
import dev.oxphp.engine.protocol.Event;
import dev.oxphp.engine.protocol.RequestDescription;
import dev.oxphp.engine.runtime.Php;
import dev.oxphp.engine.runtime.PhpDiedException;
import dev.oxphp.engine.trace.Origin;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A thread that drives one PHP, from the bootstrap to the teardown: for requests a {@link
 * RequestThread}, and for tasks a {@link TaskThread}.
 *
 * <p>It sends a command, takes PHP's notes and answers its question, over and over. When the
 * question is what to run next, suspended calls whose wait is over and new ones take turns. Other
 * threads call {@link #wake}, {@link #enforceDeadlines} and {@link #kill}. A death, whoever causes
 * or notices it, reaches this thread as an exception, so it alone answers for its calls.
 */
abstract sealed class WorkerThread<C extends Call> permits RequestThread, TaskThread {
  /** A bootstrap isn't blamed for one death, which may be the work of the kernel or a person. */
  private static final int BOOT_TRIES = 3;

  /** For PHP to ask what comes next, while it runs no call. */
  private static final Duration BETWEEN_CALLS = Duration.ofSeconds(1);

  final int id;
  final Thread thread;
  final WorkerThreads shared;
  final Clock clock;
  final Calls<C> calls;
  final Sleeper sleeper;
  final PhpLog log;
  final Watchdog watchdog = new Watchdog();

  /** What PHP is running: a call, the outer scope, or nothing. */
  volatile @Nullable Call running;

  /** False from the start of a new call until the suspended ones have had their chance. */
  boolean newCallsTurn = true;

  /** The last fatal error, or how its PHP ended. */
  @Nullable String lastFault;

  volatile @Nullable Php php;
  private @Nullable OuterCall outerScope;
  private @Nullable Call justStarted;
  private boolean ready;
  private volatile long idleAnswerDueAt = Clock.NEVER;
  private volatile @Nullable String killedFor;

  WorkerThread(String name, int id, int capacity, WorkerThreads shared) {
    this.id = id;
    this.shared = shared;
    clock = shared.clock;
    calls = new Calls<>(capacity, clock);
    log = new PhpLog(id, shared.clock);
    // A thread started during a request must not inherit that request's identity.
    thread = new Thread(null, this::run, name, 0, false);
    thread.setContextClassLoader(WorkerThread.class.getClassLoader());
    thread.setDaemon(true);
    sleeper = new Sleeper(thread, clock);
  }

  abstract Command.Boot boot();

  abstract OuterCall newOuterScope();

  /** It takes calls from now. */
  abstract void ready(Event.Ready directives);

  /** A call that is no longer among {@link #calls} has ended. */
  abstract void finished(C call, Event.End end);

  /**
   * Takes a note that is not about the running call's conversation. False if it knows none such.
   */
  abstract boolean note(Event.Note note);

  /** Null for a question that it leaves to the {@link Conversation}. */
  @Nullable Command answer(Event.Question question) {
    return null;
  }

  /** Asked before each choice of what to run. Once true, it takes no new call. */
  abstract boolean decideToLeave();

  /**
   * Waits for a new call, and makes it the running one with {@link #begin}. Returns null once a
   * suspended one can run or something else has changed.
   */
  abstract @Nullable Command startNext();

  /** Answers for all calls, whose PHP runs no more. */
  abstract void died(Death death);

  /** The thread's last act, however it ends. */
  abstract void ended();

  final void wake() {
    sleeper.wake();
  }

  /** On the supervisor's thread: interrupts what is overdue, and kills what doesn't answer that. */
  final void enforceDeadlines() {
    Call call = running;
    Php target = php;
    if (target == null) {
      return;
    }
    long now = clock.now();
    if (call != null && now >= call.overdueAt(shared.drainDeadline)) {
      target.interrupt();
    }
    long dueAt = call == null ? idleAnswerDueAt : call.answerDueAt(shared.drainDeadline);
    watchdog.observe(now, Math.min(dueAt, sleeper.watchEndsAt()));
    if (watchdog.isPastHardTimeout() && killedFor == null) {
      kill("no answer within hard_timeout, " + watchdog.hardTimeoutSeconds() + " s, of a deadline");
    }
  }

  /** From any thread. False if its PHP can't be killed. */
  final boolean kill(String cause) {
    Php target = php;
    killedFor = Objects.requireNonNullElse(killedFor, cause);
    return target != null && target.kill();
  }

  final boolean isObsolete() {
    Php target = php;
    return target != null && target.isObsolete();
  }

  /** Whether its OPcache has opened a round of restarting since this one. */
  final boolean hasOpcacheRoundAfter(int round) {
    Php target = php;
    return target != null && target.opcacheRound() - round > 0;
  }

  /** Zero until it has a PHP. */
  final long pid() {
    Php target = php;
    return target == null ? 0 : target.pid();
  }

  /** When its oldest open question to Java was asked, or {@link Clock#NEVER}. For any thread. */
  final long waitsForJavaSince() {
    Call call = running;
    long since = call == null ? Clock.NEVER : call.waitsForJavaSince();
    for (Call each : calls.all()) {
      since = Math.min(since, each.waitsForJavaSince());
    }
    return since;
  }

  final Command.Start begin(C call, long count, RequestDescription description) {
    calls.add(call);
    justStarted = call;
    running = call;
    return new Command.Start(call.slot, count, description);
  }

  final Call current(Event event) {
    Call call = running;
    if (call == null) {
      throw BadFrameException.outOfTurn(event);
    }
    return call;
  }

  private Origin origin() {
    Call call = running;
    return call == null ? Origin.NONE : call.origin();
  }

  private void run() {
    try {
      Death death = live();
      for (int tries = 1; tries < BOOT_TRIES && crashedInBoot(death); tries++) {
        death = live();
      }
      if (death != null) {
        lastFault = death.kind() == Death.Kind.FAILED ? death.cause() : describe(death);
        died(death);
      }
    } finally {
      running = null;
      ended();
    }
  }

  private boolean crashedInBoot(@Nullable Death death) {
    return death != null && death.kind() == Death.Kind.CRASHED && !ready && !shared.isDraining();
  }

  private static String describe(Death death) {
    boolean killed = death.kind() == Death.Kind.KILLED;
    return (killed ? "its process was killed: " : "its process died: ") + death.cause();
  }

  /** One PHP's life. Null if that came to its own end. */
  private @Nullable Death live() {
    Death death;
    try (Php started = shared.runtime.startWorker(sleeper::wake)) {
      sleeper.useWith(started);
      enterOuterScope();
      php = started;
      Conversation conversation = new Conversation(started, shared, calls, sleeper, log);
      for (Command command = boot(); command != null; ) {
        command = exchange(started, conversation, command);
      }
      return null;
    } catch (StartupException e) {
      return Death.failure(String.valueOf(e.getMessage()));
    } catch (PhpDiedException e) {
      String cause = Objects.requireNonNullElse(killedFor, String.valueOf(e.getMessage()));
      Call untaken = e.tookLastCommand() ? null : justStarted;
      Death.Kind kind = killedFor == null ? Death.Kind.CRASHED : Death.Kind.KILLED;
      death = new Death(kind, cause, untaken == null ? running : null, untaken);
    } catch (BadFrameException e) {
      String cause = "it sent a frame that makes no sense: " + e.getMessage();
      death = new Death(Death.Kind.CRASHED, cause, running, null);
    } catch (RuntimeException | Error e) {
      Log.error("A worker's thread failed", "worker", id, "error", e);
      return Death.failure(e.toString());
    } finally {
      leaveOuterScope();
    }
    shared.deaths.report(id, pid(), script(), death, calls.all());
    return death;
  }

  /** What it runs when no request names a script. */
  abstract String script();

  private void enterOuterScope() {
    outerScope = newOuterScope();
    running = outerScope;
  }

  /** The tasks that it dispatched end with it. */
  private void leaveOuterScope() {
    log.flush();
    if (outerScope != null) {
      outerScope.release();
      outerScope = null;
    }
  }

  /**
   * Returns the next command, or null at the end. A method of its own, so that the JIT need not
   * replace a loop that is running.
   */
  private @Nullable Command exchange(Php target, Conversation conversation, Command command) {
    if (running == null) {
      idleAnswerDueAt = clock.after(BETWEEN_CALLS);
      target.send(command);
      idleAnswerDueAt = Clock.NEVER;
    } else {
      target.send(command);
    }
    justStarted = null;
    Event event = target.next();
    for (; event instanceof Event.Note note; event = target.next()) {
      take(note, conversation);
    }
    if (event instanceof Event.Next) {
      return chooseNext(event);
    } else if (event instanceof Event.Sync) {
      return Command.GO;
    } else if (event instanceof Event.Ended) {
      return null;
    }
    Command own = answer((Event.Question) event);
    return own != null ? own : conversation.answer(current(event), (Event.Question) event);
  }

  private void take(Event.Note note, Conversation conversation) {
    if (note instanceof Event.End end) {
      C call = calls.remove(current(end), end);
      running = null;
      call.release();
      finished(call, end);
    } else if (note instanceof Event.Log line) {
      log.message(line.syslogLevel(), line.text(), running);
    } else if (note instanceof Event.LogOnce line) {
      if (shared.mistakes.isFirst(line.text())) {
        log.message(line.syslogLevel(), line.text(), running);
      }
    } else if (note instanceof Event.Ready directives && !ready) {
      ready = true;
      running = null;
      leaveOuterScope();
      watchdog.setHardTimeout(directives.hardTimeoutSeconds());
      ready(directives);
    } else if (note instanceof Event.Dying dying) {
      lastFault = dying.why();
      Log.error(lastFault + "; replacing the worker", "worker", id, "request_id", origin());
      running = null;
      died(Death.failure(dying.why()));
    } else if (!note(note)) {
      conversation.note(current(note), note);
    }
  }

  /** Returns the command that tells PHP what to run, sleeping until there is something. */
  private Command chooseNext(Event question) {
    Call last = running;
    if (last != null && last.wait == null) {
      throw BadFrameException.outOfTurn(question);
    }
    running = null;
    Command command = null;
    while (command == null) {
      boolean leaving = decideToLeave();
      Call next = calls.nextRunnable();
      if (next != null) {
        running = next;
        command = new Command.Resume(next.slot);
      } else if (leaving && calls.isEmpty()) {
        enterOuterScope();
        command = Command.STOP;
      } else if (newCallsTurn || !wakeSuspended()) {
        command = startNext();
      }
    }
    return command;
  }

  private boolean wakeSuspended() {
    newCallsTurn = true;
    sleeper.checkSockets();
    calls.wakeDue(shared.drainDeadline);
    return calls.hasRunnable();
  }
}
