package dev.oxphp.engine.worker;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The requests in flight on one worker. Only {@link #all} may be called from another thread. */
final class Calls {
  private final AtomicReferenceArray<@Nullable Call> slots;
  private final List<Call> parked = new ArrayList<>();
  private final ArrayDeque<Call> runnable = new ArrayDeque<>();
  private int count;
  private int limit;

  Calls(int capacity) {
    slots = new AtomicReferenceArray<>(capacity);
    limit = capacity;
  }

  /** Without overlap the worker takes a request only when it has none, whatever those do. */
  void allowOverlap(boolean allowed) {
    limit = allowed ? slots.length() : 1;
  }

  boolean isEmpty() {
    return count == 0;
  }

  /** The lowest, so that as few fibers as possible are ever made. */
  int freeSlot() {
    int slot = 0;
    while (slots.getPlain(slot) != null) {
      slot++;
    }
    return slot;
  }

  void add(Call call) {
    slots.setRelease(call.slot, call);
    count++;
  }

  void remove(Call call) {
    slots.setRelease(call.slot, null);
    count--;
  }

  void park(Call call) {
    parked.add(call);
  }

  /** Most applications can't hold two requests at once, so each one here must have said it can. */
  boolean acceptsAnother() {
    for (Call call : parked) {
      if (!call.optedIn) {
        return false;
      }
    }
    return count < limit && runnable.isEmpty();
  }

  /** Makes those runnable whose wait is over, and returns when the next will be at the latest. */
  long wakeDue(long drainDeadline) {
    if (parked.isEmpty()) {
      return Time.NEVER;
    }
    long now = Time.now();
    long next = Time.NEVER;
    int kept = 0;
    for (int i = 0; i < parked.size(); i++) {
      Call call = parked.get(i);
      long cancelAt = call.cancelAt(drainDeadline);
      if (call.wait == null || call.wait.isOver(now) || now >= cancelAt) {
        runnable.add(call);
      } else {
        next = Math.min(next, Math.min(cancelAt, call.wait.overBy()));
        parked.set(kept++, call);
      }
    }
    parked.subList(kept, parked.size()).clear();
    return next;
  }

  void connectionReleased(long connection) {
    for (Call call : parked) {
      if (call.wait instanceof ConnectionWait wait) {
        wait.released(connection);
      }
    }
  }

  boolean hasRunnable() {
    return !runnable.isEmpty();
  }

  @Nullable Call nextRunnable() {
    return runnable.poll();
  }

  List<Call> all() {
    List<Call> all = new ArrayList<>();
    for (int slot = 0; slot < slots.length(); slot++) {
      Call call = slots.getAcquire(slot);
      if (call != null) {
        all.add(call);
      }
    }
    return all;
  }
}
