package dev.oxphp.spring;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpSession;
import java.time.Duration;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A session of Spring Session, as PHP and its beans have it.
 *
 * <p>Spring Session gives each request a copy, which it loads at the first use and saves with the
 * response. So a write after the response goes to the store itself. PHP's own data is always read
 * and written there, since another request may change it until PHP has the session's lock.
 */
final class StoredSession implements HttpSession {
  private static final String PHPS = "dev.oxphp.session.";

  private final HttpSession copy;
  private final SessionStore<?> store;
  private final BooleanSupplier late;

  /** What beans have written past the copy. */
  private final Map<String, Optional<Object>> written;

  StoredSession(HttpSession copy, SessionStore<?> store) {
    this(copy, store, () -> false, Collections.synchronizedMap(new HashMap<>()));
  }

  private StoredSession(
      HttpSession copy,
      SessionStore<?> store,
      BooleanSupplier late,
      Map<String, Optional<Object>> written) {
    this.copy = copy;
    this.store = store;
    this.late = late;
    this.written = written;
  }

  static boolean isPhps(String attribute) {
    return attribute.startsWith(PHPS);
  }

  /** The same session, for whoever can tell that the copy may have been saved for the last time. */
  HttpSession knowing(BooleanSupplier isLate) {
    return new StoredSession(copy, store, isLate, written);
  }

  @Override
  public @Nullable Object getAttribute(String name) {
    if (isPhps(name)) {
      return store.load().getAttribute(name);
    }
    Optional<Object> own = written.get(name);
    return own == null ? copy.getAttribute(name) : own.orElse(null);
  }

  @Override
  public Enumeration<String> getAttributeNames() {
    Set<String> names = new TreeSet<>(Collections.list(copy.getAttributeNames()));
    synchronized (written) {
      names.addAll(written.keySet());
      names.removeIf(name -> written.containsKey(name) && written.get(name).isEmpty());
    }
    return Collections.enumeration(names);
  }

  @Override
  public void setAttribute(String name, @Nullable Object value) {
    if (isPhps(name) || late.getAsBoolean()) {
      store.change(session -> session.setAttribute(name, value));
      written.put(name, Optional.ofNullable(value));
    } else {
      copy.setAttribute(name, value);
    }
  }

  @Override
  public void removeAttribute(String name) {
    setAttribute(name, null);
  }

  @Override
  public void invalidate() {
    if (late.getAsBoolean()) {
      store.delete();
    } else {
      copy.invalidate();
    }
  }

  @Override
  public void setMaxInactiveInterval(int seconds) {
    if (late.getAsBoolean()) {
      store.change(session -> session.setMaxInactiveInterval(Duration.ofSeconds(seconds)));
    } else {
      copy.setMaxInactiveInterval(seconds);
    }
  }

  /** Throws if the session has ended, which is how callers find that out. */
  @Override
  public long getCreationTime() {
    return store.load().getCreationTime().toEpochMilli();
  }

  @Override
  public String getId() {
    return copy.getId();
  }

  @Override
  public long getLastAccessedTime() {
    return copy.getLastAccessedTime();
  }

  @Override
  public ServletContext getServletContext() {
    return copy.getServletContext();
  }

  @Override
  public int getMaxInactiveInterval() {
    return copy.getMaxInactiveInterval();
  }

  @Override
  public boolean isNew() {
    return copy.isNew();
  }
}
