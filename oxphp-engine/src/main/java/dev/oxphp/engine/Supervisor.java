package dev.oxphp.engine;

import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.pool.WorkerPool;
import dev.oxphp.engine.worker.WorkerThreads;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The thread that acts on the passing of time. Its tick is the precision of every limit. */
final class Supervisor {
  private static final Duration TICK = Duration.ofMillis(50);

  /** While nothing runs. A time limit that begins meanwhile is a second away at least. */
  private static final Duration IDLE_TICK = Duration.ofMillis(250);

  private final WorkerPool pool;
  private final WorkerThreads threads;
  private final Thread thread = new Thread(this::run, "oxphp-supervisor");
  private volatile boolean stopped;

  Supervisor(WorkerPool pool, WorkerThreads threads) {
    this.pool = pool;
    this.threads = threads;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  void stop() {
    stopped = true;
    LockSupport.unpark(thread);
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  boolean hasDied() {
    return !thread.isAlive() && !stopped;
  }

  private void run() {
    while (!stopped) {
      try {
        threads.supervise();
        pool.tick();
      } catch (RuntimeException | OutOfMemoryError e) {
        Log.error("The supervisor failed, and will try again", "error", e);
      }
      LockSupport.parkNanos((pool.isIdle() ? IDLE_TICK : TICK).toNanos());
    }
  }
}
