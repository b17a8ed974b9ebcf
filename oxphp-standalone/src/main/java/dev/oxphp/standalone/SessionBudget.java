package dev.oxphp.standalone;

import io.undertow.server.HttpServerExchange;
import io.undertow.server.session.Session;
import io.undertow.server.session.SessionListener;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps PHP's sessions from filling the heap, by ending those that were written longest ago. */
final class SessionBudget implements SessionListener {
  private final long maxBytes;
  private final Map<Session, Long> oldestFirst = new LinkedHashMap<>();
  private long bytes;

  SessionBudget(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  @Override
  public void attributeAdded(Session session, String name, Object value) {
    grow(session, sizeOf(value));
  }

  @Override
  public void attributeUpdated(Session session, String name, Object value, Object old) {
    grow(session, sizeOf(value) - sizeOf(old));
  }

  @Override
  public synchronized void attributeRemoved(Session session, String name, @Nullable Object old) {
    if (oldestFirst.computeIfPresent(session, (same, size) -> size - sizeOf(old)) != null) {
      bytes -= sizeOf(old);
    }
  }

  @Override
  public void sessionDestroyed(
      Session session, @Nullable HttpServerExchange exchange, SessionDestroyedReason reason) {
    forget(session);
  }

  private void grow(Session session, long change) {
    synchronized (this) {
      long size = forget(session) + change;
      oldestFirst.put(session, size);
      bytes += size;
    }
    for (Session surplus = takeSurplus(); surplus != null; surplus = takeSurplus()) {
      try {
        surplus.invalidate(null);
      } catch (IllegalStateException ended) {
        // Its timeout came first.
      }
    }
  }

  private synchronized @Nullable Session takeSurplus() {
    if (bytes <= maxBytes) {
      return null;
    }
    Session oldest = oldestFirst.keySet().iterator().next();
    forget(oldest);
    return oldest;
  }

  private synchronized long forget(Session session) {
    Long size = oldestFirst.remove(session);
    if (size == null) {
      return 0;
    }
    bytes -= size;
    return size;
  }

  /** A PHP session is a Latin-1 string, which takes a byte for each character. */
  private static long sizeOf(@Nullable Object value) {
    return value instanceof String text ? text.length() : 0;
  }
}
