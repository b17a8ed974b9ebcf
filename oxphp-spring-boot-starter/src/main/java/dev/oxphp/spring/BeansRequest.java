package dev.oxphp.spring;

import dev.oxphp.servlet.transfer.RequestHandle;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * The request as a bean sees it. A bean may outlive the response, after which the container reuses
 * its objects for another client, so this asks through the handle and keeps none of them.
 */
final class BeansRequest implements InvocationHandler {
  private static final Set<String> CHANGES = Set.of("changeSessionId", "login", "logout");
  private static final Set<String> REFUSED =
      Set.of(
          "getInputStream",
          "getReader",
          "getPart",
          "getParts",
          "getAsyncContext",
          "getRequestDispatcher",
          "getServletConnection");

  private final RequestHandle handle;
  private final Map<String, Object> attributes = new ConcurrentHashMap<>();

  /** It outlasts the request. */
  private volatile @Nullable HttpSession session;

  private BeansRequest(RequestHandle handle) {
    this.handle = handle;
  }

  static HttpServletRequest of(RequestHandle handle, Map<String, Object> attributes) {
    BeansRequest request = new BeansRequest(handle);
    attributes.forEach(request::set);
    return (HttpServletRequest)
        Proxy.newProxyInstance(
            BeansRequest.class.getClassLoader(),
            new Class<?>[] {HttpServletRequest.class},
            request);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // It is how equals() is answered.
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
      throws Throwable {
    Object[] arguments = given == null ? new Object[0] : given;
    try {
      return switch (method.getName()) {
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> System.identityHashCode(proxy);
        case "toString" -> "a request of PHP's";
        case "getAttribute" -> attributes.get((String) arguments[0]);
        case "getAttributeNames" -> Collections.enumeration(List.copyOf(attributes.keySet()));
        case "setAttribute" -> set((String) arguments[0], arguments[1]);
        case "removeAttribute" -> set((String) arguments[0], null);
        case "getSession" -> session(arguments.length == 0 || (Boolean) arguments[0]);
        default -> ask(method, arguments);
      };
    } catch (CompletionException e) {
      throw e.getCause() instanceof UndeclaredThrowableException checked
          ? checked.getUndeclaredThrowable()
          : Objects.requireNonNullElse(e.getCause(), e);
    }
  }

  private @Nullable Object set(String name, @Nullable Object value) {
    return attributes.compute(name, (same, old) -> value);
  }

  private @Nullable HttpSession session(boolean create) {
    if (session != null && handle.mayBeEnding()) {
      return session;
    }
    HttpSession found = handle.read(request -> request.getSession(false)).join();
    if (found == null && create) {
      found = handle.change(HttpServletRequest::getSession).join();
    }
    session = found instanceof StoredSession stored ? stored.knowing(handle::mayBeEnding) : found;
    return session;
  }

  private @Nullable Object ask(Method method, Object[] arguments) {
    String name = method.getName();
    Function<HttpServletRequest, @Nullable Object> call =
        request -> detached(ReflectionUtils.invokeMethod(method, request, arguments));
    if (CHANGES.contains(name)) {
      return handle.change(call).join();
    }
    if (REFUSED.contains(name) || !(name.startsWith("get") || name.startsWith("is"))) {
      throw new IllegalStateException(
          name + "() is not for a bean that PHP calls: PHP reads the body and answers");
    }
    return handle.read(call).join();
  }

  private static @Nullable Object detached(@Nullable Object value) {
    if (value instanceof Enumeration<?> lazy) {
      return Collections.enumeration(Collections.list(lazy));
    }
    return value instanceof Map<?, ?> map ? new LinkedHashMap<>(map) : value;
  }
}
