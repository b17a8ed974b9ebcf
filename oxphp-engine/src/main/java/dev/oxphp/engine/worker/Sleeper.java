package dev.oxphp.engine.worker;

import dev.oxphp.engine.runtime.Poller;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a worker's thread sleeps: parked, or in a poll while requests wait for sockets. A wake-up
 * that comes first ends the next sleep at once.
 *
 * <p>A waker sets {@code woken} and then reads {@code polling}; the sleeper sets {@code polling}
 * and then reads {@code woken}. So at least one of them sees the other.
 */
final class Sleeper implements AutoCloseable {
  private final Thread thread;
  private final Supplier<Poller> pollers;
  private final List<SocketWait> watched = new ArrayList<>();
  private @Nullable Poller poller;
  private volatile @Nullable Poller polling;
  private volatile boolean woken;

  Sleeper(Thread thread, Supplier<Poller> pollers) {
    this.thread = thread;
    this.pollers = pollers;
  }

  /** Until the wait is ready or has ended. */
  void watch(SocketWait wait) {
    watched.add(wait);
  }

  /** May return early. */
  void sleepUntil(long moment) {
    // An interrupted thread would never sleep again. Only the pool ends a worker.
    Thread.interrupted();
    if (hasSockets()) {
      poll(Math.max(0, moment - Time.now()));
    } else if (moment == Time.NEVER) {
      LockSupport.park(this);
    } else {
      LockSupport.parkNanos(this, moment - Time.now());
    }
    woken = false;
  }

  /** For a worker that has no time to sleep. */
  void checkSockets() {
    if (hasSockets()) {
      poll(0);
    }
  }

  private boolean hasSockets() {
    watched.removeIf(SocketWait::needsNoWatching);
    return !watched.isEmpty();
  }

  private void poll(long nanos) {
    Poller sockets = poller == null ? pollers.get() : poller;
    poller = sockets;
    sockets.clear();
    watched.forEach(wait -> wait.addTo(sockets));
    polling = sockets;
    sockets.poll(woken ? 0 : nanos);
    polling = null;
    watched.forEach(wait -> wait.readFrom(sockets));
  }

  /** From any thread. */
  void wake() {
    woken = true;
    Poller sockets = polling;
    if (sockets != null) {
      sockets.wake();
    }
    LockSupport.unpark(thread);
  }

  @Override
  public void close() {
    if (poller != null) {
      poller.close();
    }
  }
}
