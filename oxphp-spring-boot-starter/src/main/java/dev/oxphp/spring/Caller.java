package dev.oxphp.spring;

import dev.oxphp.servlet.transfer.RequestHandle;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/**
 * What Spring keeps for a request on its thread, taken along to another.
 *
 * @param attributes a copy of the request's, among which are its request-scoped beans
 */
record Caller(Executor login, Locale locale, Map<String, Object> attributes) implements Executor {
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

  /** Code that has no client gets no request scope, as on any of Spring's other threads. */
  static void inRequestScope(@Nullable RequestHandle handle, Runnable task) {
    if (handle == null) {
      task.run();
      return;
    }
    ServletRequestAttributes scope =
        new ServletRequestAttributes(BeansRequest.of(handle, CURRENT.get().attributes));
    RequestContextHolder.setRequestAttributes(scope);
    try {
      task.run();
    } finally {
      RequestContextHolder.resetRequestAttributes();
      scope.requestCompleted();
    }
  }
}
