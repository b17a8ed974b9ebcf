package dev.oxphp.engine.worker;

import dev.oxphp.config.Mode;
import dev.oxphp.config.RuntimeHook;
import dev.oxphp.config.Settings;
import dev.oxphp.engine.exchange.Bridge;
import dev.oxphp.engine.pool.Worker;
import dev.oxphp.engine.pool.WorkerPool;
import dev.oxphp.engine.pool.WorkerState;
import dev.oxphp.engine.runtime.Coroutine;
import dev.oxphp.engine.runtime.FrameWriter;
import dev.oxphp.engine.runtime.PhpRuntime;
import dev.oxphp.engine.runtime.Protocol.Command;
import dev.oxphp.engine.stats.WorkCounters;
import dev.oxphp.engine.tasks.TaskQueue;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The threads of one pool's workers, and what they share. */
public final class WorkerThreads {
  private static final Duration TEARDOWN_TIME = Duration.ofSeconds(3);

  final Settings settings;
  final PhpRuntime runtime;
  final Bridge.Source bridges;
  final RequestFrames frames;
  final SessionLocks sessions = new SessionLocks();
  final TaskQueue tasks;
  private final TaskThreads taskThreads;

  /** When the drain's time is up; {@link Time#NEVER} until there is one. */
  volatile long drainDeadline = Time.NEVER;

  private final WorkCounters counters;
  private final Set<Scheduler> running = ConcurrentHashMap.newKeySet();

  public WorkerThreads(Settings settings, PhpRuntime runtime, Bridge.Source bridges) {
    this.settings = settings;
    this.runtime = runtime;
    this.bridges = bridges;
    frames = new RequestFrames(settings.application());
    tasks = new TaskQueue(settings.async(), Runtime.getRuntime().maxMemory() / 4);
    counters = new WorkCounters(settings.pool().maxWorkers());
    taskThreads = new TaskThreads(this);
  }

  public TaskThreads taskThreads() {
    return taskThreads;
  }

  /** Begins a thread's first command. Its bootstrap follows, as a request. */
  FrameWriter boot(Coroutine php, int id, boolean runsTasks) {
    FrameWriter frame = php.command(Command.BOOT).u32(id).f64(RequestFrames.unixTime());
    frame.flag(settings.application().mode() == Mode.WORKER).flag(runsTasks);
    frame.i64(runsTasks ? 0 : settings.recycling().maxMemoryBytes());
    return frame.u32(settings.overlap().hooks().stream().mapToInt(RuntimeHook::bit).sum());
  }

  public WorkCounters counters() {
    return counters;
  }

  /** By id, and the older of two with one id first. */
  public List<WorkerReport> reports() {
    return running.stream()
        .map(scheduler -> scheduler.meter.report())
        .filter(report -> report.state() != WorkerState.ENDED)
        .sorted(
            Comparator.comparingInt(WorkerReport::id)
                .thenComparing(WorkerReport::age, Comparator.reverseOrder()))
        .toList();
  }

  /** Starts a worker's thread, and returns what wakes it. */
  public Runnable launch(Worker worker, WorkerPool pool) {
    Scheduler scheduler = new Scheduler(worker, pool, this);
    scheduler.thread.start();
    running.add(scheduler);
    return scheduler::wake;
  }

  /** Interrupts what is overdue, and reports what is stuck. */
  public void supervise() {
    int opcacheRound = runtime.opcacheRound();
    running.removeIf(scheduler -> !scheduler.thread.isAlive());
    running.forEach(scheduler -> scheduler.supervise(opcacheRound));
    taskThreads.supervise(opcacheRound, running.stream().anyMatch(Scheduler::isOutdated));
  }

  /** Ends the streams now, and the other requests when the time is up. */
  public void drain(Duration timeout) {
    drainDeadline = Math.min(drainDeadline, Time.after(timeout));
    running.forEach(Scheduler::wake);
  }

  /** False if a thread is still there after this long. */
  public boolean awaitEnd(Duration timeout) {
    long end = Time.after(timeout);
    try {
      // A recycle during the drain can add a thread.
      while (!running.isEmpty()) {
        for (Scheduler scheduler : running) {
          TimeUnit.NANOSECONDS.timedJoin(scheduler.thread, end - Time.now());
          if (scheduler.thread.isAlive() && Time.now() >= end) {
            return false;
          }
        }
        running.removeIf(scheduler -> !scheduler.thread.isAlive());
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Gives up on the workers that don't end, and answers their clients. */
  public void abandon() {
    running.removeIf(scheduler -> !scheduler.thread.isAlive());
    running.forEach(Scheduler::abandon);
    running.clear();
  }

  /** When the server cancels the call. The teardown code has longer than the requests before it. */
  long cancelAt(Call call) {
    long deadline = drainDeadline;
    return call.job == null && isDraining()
        ? call.cancelAt(Math.max(deadline, call.startedAt) + TEARDOWN_TIME.toNanos())
        : call.cancelAt(deadline);
  }

  long overdueAt(Call call) {
    return Math.min(cancelAt(call), call.deadlines.timeoutAt());
  }

  boolean isDraining() {
    return drainDeadline != Time.NEVER;
  }
}
