package dev.oxphp.engine.background;

import dev.oxphp.engine.log.Log;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** A thread that repeats a task, also after the task has failed. */
public final class Ticker {
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);

  private final Supplier<Duration> task;
  private final Thread thread;
  private volatile boolean stopped;

  /** The task returns the pause before its next turn. */
  public Ticker(String name, Supplier<Duration> task) {
    this.task = task;
    thread = new Thread(this::run, name);
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
  }

  /** Returns when the thread has ended, or at once if it never started. */
  public void stop() {
    stopped = true;
    LockSupport.unpark(thread);
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public boolean hasDied() {
    return !thread.isAlive() && !stopped;
  }

  private void run() {
    while (!stopped) {
      Duration pause = PAUSE_AFTER_FAILURE;
      try {
        pause = task.get();
      } catch (RuntimeException | OutOfMemoryError e) {
        Log.error("A task failed, and will try again", "thread", thread.getName(), "error", e);
      }
      // The task may have used up the wake-up that stop() left.
      if (!stopped) {
        LockSupport.parkNanos(pause.toNanos());
      }
    }
  }
}
