package dev.oxphp.spring;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpSession;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.session.Session;
import org.springframework.session.SessionRepository;
import org.springframework.util.ReflectionUtils;

/**
 * One session in Spring Session's repository.
 *
 * @param copy the request's own, which Spring Session saves with the response
 */
record SessionStore<S extends Session>(SessionRepository<S> repository, S copy) {
  /** Spring Session's filter puts the repository into this attribute of a request. */
  static final String ATTRIBUTE = "org.springframework.session.SessionRepository";

  /** The same request, whose session is a {@link StoredSession}. */
  static HttpServletRequest wrap(HttpServletRequest request) {
    return new Request<>(request, (SessionRepository<?>) request.getAttribute(ATTRIBUTE));
  }

  /** As it is now. Throws as an {@link HttpSession} does if it has ended. */
  S load() {
    S stored = repository.findById(copy.getId());
    if (stored == null) {
      throw new IllegalStateException("The session has ended, or another request changed its id");
    }
    return stored;
  }

  void change(Consumer<Session> change) {
    if (!WholeSessions.areIn(repository)) {
      changeStored(change);
      return;
    }
    synchronized (WholeSessions.lockOf(copy)) {
      changeStored(change);
      change.accept(copy); // It may yet be saved.
    }
  }

  private void changeStored(Consumer<Session> change) {
    S stored = load();
    change.accept(stored);
    repository.save(stored);
  }

  void delete() {
    repository.deleteById(copy.getId());
  }

  private static final class Request<S extends Session> extends HttpServletRequestWrapper {
    private final SessionRepository<S> repository;
    private final Thread containers = Thread.currentThread();
    private @Nullable StoredSession session;
    private String id = "";

    Request(HttpServletRequest request, SessionRepository<S> repository) {
      super(request);
      this.repository = repository;
    }

    @Override
    public HttpSession getSession() {
      return Objects.requireNonNull(getSession(true));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A thread is only itself.
    public @Nullable HttpSession getSession(boolean create) {
      HttpSession given = super.getSession(create);
      // After a forward from PHP's own servlet, it has been wrapped already.
      if (given == null || given instanceof StoredSession) {
        return given;
      }
      if (session == null || !id.equals(given.getId())) {
        S copy = behind(given);
        // The store has no new session or id yet. Another thread asks only once the response has
        // begun, and so has them saved.
        if (Thread.currentThread() == containers) {
          repository.save(copy);
        }
        id = given.getId();
        session = new StoredSession(given, new SessionStore<>(repository, copy));
      }
      return session;
    }

    @Override
    public String changeSessionId() {
      String changed = super.changeSessionId();
      var unused = getSession(false);
      return changed;
    }

    /** Spring Session has no public way from its {@link HttpSession} to its {@link Session}. */
    @SuppressWarnings("unchecked")
    private S behind(HttpSession given) {
      Method getter = ReflectionUtils.findMethod(given.getClass(), "getSession");
      if (getter == null) {
        throw new IllegalStateException(
            "PHP can't store a session that a filter has wrapped in " + given.getClass().getName());
      }
      ReflectionUtils.makeAccessible(getter);
      return (S) Objects.requireNonNull(ReflectionUtils.invokeMethod(getter, given));
    }
  }
}
