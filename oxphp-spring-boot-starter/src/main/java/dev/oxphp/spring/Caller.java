package dev.oxphp.spring;

import dev.oxphp.servlet.transfer.RequestHandle;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/**
 * What Spring keeps for a request on its thread, taken along to another.
 *
 * @param attributes a copy of the request's, among which are its request-scoped beans
 */
record Caller(Executor login, Locale locale, Map<String, Object> attributes)
    implements Executor, RequestHandle.Lender {
  private static final Executor ASIDE = new SimpleAsyncTaskExecutor("oxphp-scope-");
  private static final ThreadLocal<Caller> CURRENT = new ThreadLocal<>();

  static Caller ofThisThread(Logins logins) {
    Map<String, Object> attributes =
        RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes request
            ? attributesOf(request)
            : Map.of();
    return new Caller(logins.capture(), LocaleContextHolder.getLocale(), attributes);
  }

  private static Map<String, Object> attributesOf(ServletRequestAttributes request) {
    return Rehearsal.attributesOf(request.getRequest());
  }

  @Override
  public void execute(Runnable task) {
    LocaleContext before = LocaleContextHolder.getLocaleContext();
    CURRENT.set(this);
    LocaleContextHolder.setLocale(locale);
    try {
      login.execute(task);
    } finally {
      LocaleContextHolder.setLocaleContext(before);
      CURRENT.remove();
    }
  }

  @Override
  public void lendUntil(CompletionStage<Void> phpHasEnded) {
    LastingRequestScope.Users users = LastingRequestScope.usersOf(attributes);
    users.enter();
    var unused = phpHasEnded.thenRun(() -> users.leave(ASIDE));
  }

  /** Code that has no client gets no request scope, as on any of Spring's other threads. */
  static void inRequestScope(@Nullable RequestHandle handle, Runnable task) {
    if (handle == null) {
      task.run();
      return;
    }
    Map<String, Object> attributes = CURRENT.get().attributes;
    Scopes scope = new Scopes(BeansRequest.of(handle, attributes));
    LastingRequestScope.Users users = LastingRequestScope.usersOf(attributes);
    users.enter();
    RequestContextHolder.setRequestAttributes(scope);
    try {
      task.run();
    } finally {
      RequestContextHolder.resetRequestAttributes();
      try {
        scope.requestCompleted();
      } finally {
        users.leave(Runnable::run);
      }
    }
  }

  /**
   * Tells the session that the beans which a call took from it may have changed. Spring would do
   * that when the scope ends, by when a store outside the JVM has saved the session.
   */
  static void storeSessionBeans() {
    if (RequestContextHolder.getRequestAttributes() instanceof Scopes scope) {
      scope.storeSessionBeans();
    }
  }

  private static final class Scopes extends ServletRequestAttributes {
    Scopes(HttpServletRequest request) {
      super(request);
    }

    void storeSessionBeans() {
      updateAccessedSessionAttributes();
    }
  }
}
