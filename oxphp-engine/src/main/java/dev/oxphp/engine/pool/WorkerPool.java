package dev.oxphp.engine.pool;

import dev.oxphp.config.Pool;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.stats.Tally;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Matches requests with workers.
 *
 * <p>One lock guards everything, so admission can't race with a drain or with a worker's leaving. A
 * request goes straight into the mailbox of a waiting worker, or else into the queue, from which
 * busy workers {@link #poll}; so the queue is empty whenever a worker waits. Refusals are sent
 * outside the lock.
 */
public final class WorkerPool {
  /** Gives a new worker its thread. */
  public interface Launcher {
    /** Called with the pool locked. Returns what wakes the worker when the pool has news for it. */
    Runnable launch(Worker worker, WorkerPool pool);
  }

  private final Pool settings;
  private final LongSupplier nanos;
  private final Launcher launcher;
  private final Roster roster;
  private final Reload reload;
  private final PoolCounters counters;

  /** Its own part of the refusals, for its lines in the log. */
  private final Tally<ErrorResponse> refusals = new Tally<>(ErrorResponse.class);

  private final OverloadLog overload;
  private final Standstill standstill;
  private final WaitClock waitClock = new WaitClock();
  private final ArrayDeque<Job> queue = new ArrayDeque<>();

  /** The last to become idle goes first: it is warm, and the others can grow old and retire. */
  private final ArrayDeque<Worker> idle = new ArrayDeque<>();

  private final ArrayDeque<Worker> open = new ArrayDeque<>();
  private final CompletableFuture<Optional<String>> started = new CompletableFuture<>();
  private boolean draining;
  private boolean shrinking;

  public WorkerPool(Pool settings, PoolCounters counters, LongSupplier nanos, Launcher launcher) {
    this.counters = counters;
    this.settings = settings;
    this.nanos = nanos;
    this.launcher = launcher;
    roster = new Roster(settings);
    standstill = new Standstill(roster);
    reload = new Reload(roster);
    overload = new OverloadLog(settings, roster, refusals);
  }

  public PoolCounters counters() {
    return counters;
  }

  public synchronized int queueDepth() {
    return queue.size();
  }

  public synchronized boolean isIdle() {
    return !idle.isEmpty() && idle.size() == roster.all().size();
  }

  public synchronized boolean takesRequests() {
    return !draining && !roster.isDown() && !roster.allStuck();
  }

  /** Says how many workers memory allows. None is ended for that, and the minimum is kept. */
  public synchronized void allow(int workers) {
    roster.allow(workers);
    adjust();
  }

  /** Begins to replace the workers one by one, because these files have changed. */
  public synchronized void reload(Collection<Path> changed) {
    reload.begin(changed);
    adjust();
  }

  /** Begins to replace one worker in the same way. */
  public synchronized void replace(Worker worker) {
    reload.replace(worker);
    adjust();
  }

  /** The result comes when all workers have booted, or with the reason why one could not. */
  public synchronized CompletableFuture<Optional<String>> start() {
    adjust();
    return started;
  }

  public void submit(Job job) {
    Worker taker = null;
    ErrorResponse error;
    synchronized (this) {
      error = admission();
      if (error == null) {
        // A worker waits for a nested call, and is free the sooner it has run.
        taker = place(job, Standstill.isNested(job) ? queue::addFirst : queue::addLast);
      }
    }
    if (error != null) {
      refuse(job, error);
      logOverload();
    } else if (taker != null) {
      taker.wake.run();
    }
  }

  /** Takes back a request that was admitted, and whose worker died before it began. */
  public void requeue(Job job) {
    job.noteQueued();
    Worker taker;
    synchronized (this) {
      taker = place(job, queue::addFirst);
      adjust();
    }
    if (taker != null) {
      taker.wake.run();
    }
  }

  private void refuse(Job job, ErrorResponse error) {
    counters.refused.add(error);
    refusals.add(error);
    job.refuse(error);
  }

  private void logOverload() {
    Runnable line;
    synchronized (this) {
      line = overload.due(queue.size(), nanos.getAsLong());
    }
    line.run();
  }

  private @Nullable ErrorResponse admission() {
    if (draining) {
      return ErrorResponse.SHUTTING_DOWN;
    }
    if (roster.isDown()) {
      return ErrorResponse.NO_WORKER;
    }
    return queue.size() >= settings.queueCapacity() ? ErrorResponse.QUEUE_FULL : null;
  }

  private @Nullable Worker place(Job job, Consumer<Job> enqueue) {
    Worker taker = idle.isEmpty() ? open.poll() : idle.pop();
    if (taker != null) {
      taker.become(WorkerState.BUSY);
      taker.mailbox = job;
      return taker;
    }
    job.queuedAtNanos = waitClock.read(nanos.getAsLong());
    enqueue.accept(job);
    if (settings.maxWorkers() > settings.minWorkers()) {
      adjust();
    }
    return null;
  }

  /** The worker has booted. */
  public synchronized void ready(Worker worker) {
    worker.become(WorkerState.BUSY);
    roster.bootSucceeded();
    reload.booted(worker);
    if (roster.booting() == 0) {
      started.complete(Optional.empty());
    }
    adjust();
  }

  /**
   * The worker's next request. If there is none, the worker should sleep until it is woken and then
   * poll again, or {@link #withdraw} before it does anything else.
   *
   * @param carrying whether it has requests in flight
   */
  public synchronized @Nullable Job poll(Worker worker, boolean carrying) {
    Job job = takeMail(worker);
    if (job != null || worker.state() != WorkerState.BUSY) {
      return job;
    }
    job = queue.poll();
    if (job != null) {
      standstill.moved();
      return job;
    }
    if (draining) {
      worker.depart(Departure.SHUTDOWN, nanos.getAsLong());
    } else if (carrying) {
      worker.become(WorkerState.OPEN);
      open.add(worker);
    } else {
      worker.become(WorkerState.IDLE);
      worker.sinceNanos = nanos.getAsLong();
      idle.push(worker);
    }
    return null;
  }

  /** The worker stops waiting. Returns the request that it was given just before, if any. */
  public synchronized @Nullable Job withdraw(Worker worker) {
    if (stopWaiting(worker)) {
      worker.become(WorkerState.BUSY);
    }
    return takeMail(worker);
  }

  /**
   * The worker, which has withdrawn, takes no more requests.
   *
   * @param lingers whether it needs time for its requests, so that its replacement should not wait
   */
  public synchronized void leave(Worker worker, Departure why, boolean lingers) {
    if (worker.state() == WorkerState.BUSY) {
      worker.depart(why, nanos.getAsLong());
      worker.holdsSlot &= !lingers;
      adjust();
    }
  }

  /**
   * The worker is gone.
   *
   * @param bootFailure why, if it never became ready
   */
  public void ended(Worker worker, @Nullable String bootFailure) {
    Job unopened;
    synchronized (this) {
      stopWaiting(worker);
      unopened = takeMail(worker);
      if (bootFailure != null) {
        bootFailed(worker, bootFailure);
      } else if (worker.departure() == Departure.RECYCLED) {
        Log.info("Recycled workers detected");
      } else if (worker.departure() == Departure.FAILED || worker.departure() == null) {
        Log.warn("Dead workers detected, respawning");
      }
      worker.become(WorkerState.ENDED);
      roster.all().remove(worker);
      adjust();
    }
    if (unopened != null) {
      requeue(unopened);
    }
    refuseHopeless();
  }

  private void bootFailed(Worker worker, String failure) {
    if (reload.bootFailed(worker, failure)) {
      return;
    }
    roster.bootFailed(nanos.getAsLong());
    if (started.complete(Optional.of(failure))) {
      draining = true;
    } else if (!draining) {
      Log.error("A worker could not boot; retrying", "worker", worker.id(), "error", failure);
    }
  }

  /** Acts on the time that has passed. */
  public void tick() {
    synchronized (this) {
      long now = nanos.getAsLong();
      roster.releaseOverdueSlots(now);
      retireIdle(now);
      adjust();
    }
    refuseHopeless();
    logOverload();
  }

  /**
   * From now, idle workers leave but for the last, and one starts only for a request that waits.
   */
  public synchronized void shrink() {
    shrinking = true;
  }

  private void retireIdle(long now) {
    while (shrinking && !idle.isEmpty() && roster.serving() > 1) {
      dismiss(idle.getLast(), Departure.SHUTDOWN);
    }
    Worker oldest = idle.peekLast();
    if (oldest != null
        && now - oldest.sinceNanos >= settings.idleTime().toNanos()
        && roster.serving() > settings.minWorkers()) {
      counters.retired.increment();
      dismiss(oldest, Departure.RETIRED);
      Log.info("Idle worker retired", "worker", oldest.id());
    }
  }

  /** New requests are refused from now, and each worker leaves once the queue is empty. */
  public synchronized void drain() {
    draining = true;
    for (Worker worker : roster.all()) {
      if (worker.state() == WorkerState.IDLE || worker.state() == WorkerState.OPEN) {
        dismiss(worker, Departure.SHUTDOWN);
      }
    }
  }

  /** Begins the drain if no request is queued or runs. Returns whether no worker is left. */
  public synchronized boolean drainIfQuiet() {
    if (queue.isEmpty() && idle.size() == roster.serving()) {
      drain();
    }
    return draining && roster.all().isEmpty();
  }

  /**
   * Refuses the calls from Java that the workers may be waiting for.
   *
   * @param javaSince when the oldest of PHP's waits for Java began; in the future if there is none
   */
  public void breakStandstill(long javaSince) {
    List<Job> refused;
    synchronized (this) {
      refused = standstill.toRefuse(queue, javaSince, nanos.getAsLong());
      refused.forEach(queue::remove);
    }
    refused.forEach(job -> refuse(job, ErrorResponse.STANDSTILL));
  }

  /** The drain's time is up. */
  public void refuseQueued() {
    List<Job> refused;
    synchronized (this) {
      refused = new ArrayList<>(queue);
      queue.clear();
    }
    refused.forEach(job -> refuse(job, ErrorResponse.SHUTTING_DOWN));
  }

  private void refuseHopeless() {
    List<Job> refused = new ArrayList<>();
    boolean down;
    synchronized (this) {
      down = roster.isDown();
      long now = waitClock.read(nanos.getAsLong());
      long limit = settings.queueWaitTimeout().toNanos();
      while (!queue.isEmpty()
          && (down || (limit > 0 && now - queue.element().queuedAtNanos >= limit))) {
        refused.add(queue.remove());
      }
    }
    refused.forEach(
        job -> refuse(job, down ? ErrorResponse.NO_WORKER : ErrorResponse.WAIT_TIMEOUT));
  }

  private void dismiss(Worker worker, Departure why) {
    stopWaiting(worker);
    worker.depart(why, nanos.getAsLong());
    worker.wake.run();
  }

  private boolean stopWaiting(Worker worker) {
    return switch (worker.state()) {
      case IDLE -> idle.remove(worker);
      case OPEN -> open.remove(worker);
      default -> false;
    };
  }

  private static @Nullable Job takeMail(Worker worker) {
    Job job = worker.mailbox;
    worker.mailbox = null;
    return job;
  }

  /** Starts the workers that are needed now. */
  private void adjust() {
    long now = nanos.getAsLong();
    Worker worker;
    while ((worker = recruit(now)) != null) {
      try {
        worker.wake = launcher.launch(worker, this);
        counters.spawned.increment();
      } catch (OutOfMemoryError noThread) {
        roster.all().remove(worker);
        bootFailed(worker, "Can't start a worker's thread: " + noThread.getMessage());
        break;
      }
    }
    waitClock.setPaused(roster.allBooting(), now);
  }

  private @Nullable Worker recruit(long now) {
    int wanted = draining || shrinking ? 0 : settings.minWorkers();
    Worker needed = roster.recruit(wanted, queue.size(), now);
    return needed != null || draining ? needed : reload.recruit();
  }
}
