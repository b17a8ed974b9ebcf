package dev.oxphp.engine.worker;

import java.util.concurrent.locks.LockSupport;

/** How a worker's thread sleeps. A wake-up that comes first ends the next sleep at once. */
final class Sleeper {
  private final Thread thread;

  Sleeper(Thread thread) {
    this.thread = thread;
  }

  /** May return early. */
  void sleepUntil(long moment) {
    // An interrupted thread would never sleep again. Only the pool ends a worker.
    Thread.interrupted();
    if (moment == Time.NEVER) {
      LockSupport.park(this);
    } else {
      LockSupport.parkNanos(this, moment - Time.now());
    }
  }

  /** From any thread. */
  void wake() {
    LockSupport.unpark(thread);
  }
}
