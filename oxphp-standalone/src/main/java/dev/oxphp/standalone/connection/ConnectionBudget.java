package dev.oxphp.standalone.connection;

import dev.oxphp.engine.log.Log;
import io.undertow.util.WorkerUtils;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.xnio.XnioIoThread;

/**
 * Keeps connections from filling the heap, by closing those whose clients have kept the server
 * waiting longest. One whose request is with PHP waits for no client, and is never closed.
 *
 * <p>Each connection's thread keeps its own account up to date. The thread that finds the budget
 * exceeded makes room, for which it takes the accounts' locks one at a time and holds none before.
 */
final class ConnectionBudget {
  /** Buffers and objects of an open connection. This and the next are generous estimates. */
  static final int CONNECTION_BYTES = 4 << 10;

  static final int EXCHANGE_BYTES = 24 << 10;
  static final int UPLOAD_BYTES = 48 << 10;
  static final int DOWNLOAD_BYTES = 96 << 10;
  static final int HANDSHAKE_BYTES = 64 << 10;
  static final int TLS_BYTES = 32 << 10;
  static final int HTTP2_BYTES = 32 << 10;

  /** A thread's selector keeps a closed connection until the thread has run out of tasks. */
  private static final int FREEING_MILLIS = 5;

  private static final long WARN_EVERY_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final long maxBytes;
  private final AtomicLong usedBytes = new AtomicLong();

  /** What closed connections hold until their threads have let go of them. */
  private final AtomicLong leavingBytes = new AtomicLong();

  private final Set<Account> accounts = ConcurrentHashMap.newKeySet();
  private final ReentrantLock makingRoom = new ReentrantLock();
  private long warnedAt = System.nanoTime() - WARN_EVERY_NANOS;

  ConnectionBudget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** The action closes the connection. It runs on any thread, and must not block. */
  Account open(Runnable evict) {
    Account account = new Account(evict);
    accounts.add(account);
    return account;
  }

  long usedBytes() {
    return usedBytes.get() + leavingBytes.get();
  }

  /** In a flood, threads take connections faster than they free them. No head may be read then. */
  boolean isCatchingUp() {
    return leavingBytes.get() > maxBytes / 8;
  }

  /** False if the connections that can't be closed take more than the budget. */
  private boolean makeRoomFor(Account needy) {
    if (usedBytes.get() <= maxBytes) {
      return true;
    }
    makingRoom.lock();
    try {
      if (usedBytes.get() > maxBytes) {
        warn();
        evictAllBut(needy);
      }
      return usedBytes.get() <= maxBytes;
    } finally {
      makingRoom.unlock();
    }
  }

  /**
   * Frees a little more than it must, so that a flood doesn't sort all accounts for each client.
   */
  private void evictAllBut(Account needy) {
    record Waiting(Account account, long sinceNanos) {}
    List<Waiting> waiting = new ArrayList<>();
    for (Account account : accounts) {
      synchronized (account) {
        if (account.isWaiting() && !account.equals(needy)) {
          waiting.add(new Waiting(account, account.movedAt));
        }
      }
    }
    waiting.sort(Comparator.comparingLong(Waiting::sinceNanos));
    for (int i = 0; i < waiting.size() && usedBytes.get() > maxBytes - maxBytes / 16; i++) {
      Account oldest = waiting.get(i).account;
      if (oldest.closeIfWaiting()) {
        oldest.evict.run();
      }
    }
  }

  private void warn() {
    if (System.nanoTime() - warnedAt >= WARN_EVERY_NANOS) {
      warnedAt = System.nanoTime();
      Log.warn(
          "Connections have filled their share of the heap; closing those that have waited longest",
          "connections",
          accounts.size(),
          "share_bytes",
          maxBytes);
    }
  }

  /** What one connection holds, and since when it has waited for its client. */
  final class Account {
    private final Runnable evict;
    private long readingBytes;
    private long countedBytes;
    private long unfreedBytes;
    private boolean waitsToRead;
    private boolean waitsToWrite;
    private long movedAt;
    private boolean closed;

    private Account(Runnable evict) {
      this.evict = evict;
    }

    /** Says what the connection and its request hold now. False if there is no room for that. */
    boolean hold(long bytes, boolean waiting) {
      boolean grew;
      synchronized (this) {
        if (closed) {
          return false;
        }
        readingBytes = bytes;
        waitsToRead = waiting;
        grew = recount();
      }
      return !grew || makeRoomFor(this);
    }

    void waitsToWrite(boolean waiting) {
      boolean grew;
      synchronized (this) {
        waitsToWrite = waiting;
        grew = recount();
      }
      if (grew) {
        makeRoomFor(this);
      }
    }

    synchronized boolean isClosed() {
      return closed;
    }

    /** For a connection that this thread has closed. */
    void release(XnioIoThread thread) {
      if (close()) {
        WorkerUtils.executeAfter(thread, this::freed, FREEING_MILLIS, TimeUnit.MILLISECONDS);
      }
    }

    /** For what holds nothing any more, or has another account from now on. */
    void discard() {
      hold(0, false);
      close();
      freed();
    }

    /** True if it held so much that {@link #freed} must follow. */
    private synchronized boolean close() {
      if (countedBytes > 2 * CONNECTION_BYTES) {
        unfreedBytes = countedBytes;
        leavingBytes.addAndGet(unfreedBytes);
      }
      closed = true;
      recount();
      accounts.remove(this);
      return unfreedBytes > 0;
    }

    private synchronized void freed() {
      leavingBytes.addAndGet(-unfreedBytes);
      unfreedBytes = 0;
    }

    private synchronized boolean closeIfWaiting() {
      boolean waiting = isWaiting();
      if (waiting) {
        close();
      }
      return waiting;
    }

    private boolean isWaiting() {
      return !closed && (waitsToRead || waitsToWrite);
    }

    private boolean recount() {
      long change =
          (closed ? 0 : readingBytes + (waitsToWrite ? DOWNLOAD_BYTES : 0)) - countedBytes;
      countedBytes += change;
      usedBytes.addAndGet(change);
      movedAt = System.nanoTime();
      return change > 0;
    }
  }
}
