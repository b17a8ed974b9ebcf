package dev.oxphp.servlet.bridge;

import com.fasterxml.jackson.databind.JavaType;
import dev.oxphp.servlet.PhpCallable;
import dev.oxphp.servlet.values.Answer;
import dev.oxphp.servlet.values.Arguments;
import dev.oxphp.servlet.values.BridgeException;
import dev.oxphp.servlet.values.Wire.Status;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One bean, and those of its methods that PHP may call. */
final class NamedBean {
  private final BeanContainer.Managed bean;
  private final Map<String, List<Operation>> marked = new HashMap<>();
  private final Set<String> publicNames = new HashSet<>();

  NamedBean(BeanContainer.Managed bean, Supplier<Arguments> arguments) {
    this.bean = bean;
    // An enterprise bean with an interface, or a produced one, has only these types to call it by.
    for (Type view : bean.types()) {
      Type raw = view instanceof ParameterizedType generic ? generic.getRawType() : view;
      if (raw instanceof Class<?> type) {
        for (Method method : type.getMethods()) {
          consider(view, method, arguments);
        }
      }
    }
  }

  private void consider(Type view, Method method, Supplier<Arguments> arguments) {
    publicNames.add(method.getName());
    Method body = bodyIfCallable(bean.beanClass(), method);
    if (body == null) {
      return;
    }
    method.trySetAccessible();
    Operation operation = new Operation(view, method, arguments.get());
    List<Operation> overloads = marked.computeIfAbsent(method.getName(), any -> new ArrayList<>());
    Operation twin =
        overloads.stream()
            .filter(other -> other.parameters.equals(operation.parameters))
            .findFirst()
            .orElse(null);
    // The bean's types repeat a method. The one that is no bridge has the right annotations.
    if (twin == null || !body.isBridge()) {
      overloads.remove(twin);
      overloads.add(operation);
    }
  }

  /** The method that runs for this one of a bean's types; null if PHP may not call it. */
  static @Nullable Method bodyIfCallable(Class<?> beanClass, Method method) {
    if (method.isBridge()
        || Modifier.isStatic(method.getModifiers())
        || sameIn(Object.class, method) != null) {
      return null;
    }
    Method own =
        method.getDeclaringClass().isAssignableFrom(beanClass) ? sameIn(beanClass, method) : null;
    Method body = own == null ? method : own;
    return isMarked(method) || isMarked(body) ? body : null;
  }

  private static boolean isMarked(Method method) {
    return method.isAnnotationPresent(PhpCallable.class)
        || (!method.isBridge()
            && method.getDeclaringClass().isAnnotationPresent(PhpCallable.class));
  }

  private static @Nullable Method sameIn(Class<?> type, Method method) {
    return Arrays.stream(type == Object.class ? type.getDeclaredMethods() : type.getMethods())
        .filter(other -> other.getName().equals(method.getName()))
        .filter(other -> Arrays.equals(other.getParameterTypes(), method.getParameterTypes()))
        .min((first, second) -> Boolean.compare(first.isBridge(), second.isBridge()))
        .orElse(null);
  }

  boolean isCallable() {
    return !marked.isEmpty();
  }

  Operation operation(String name, int argumentCount) {
    List<Operation> overloads = marked.get(name);
    if (overloads == null) {
      throw new BridgeException(
          Status.BAD_METHOD_CALL,
          publicNames.contains(name)
              ? label(name) + "() is not marked @PhpCallable"
              : "The bean \"" + bean.name() + "\" has no public method " + name + "()");
    }
    Operation found = null;
    for (Operation overload : overloads) {
      if (overload.parameters.size() != argumentCount) {
        continue;
      }
      if (found != null) {
        throw new BridgeException(
            Status.BAD_METHOD_CALL,
            label(name) + "() has several marked overloads of one length; rename or unmark one");
      }
      found = overload;
    }
    if (found == null) {
      String counts =
          overloads.stream()
              .map(overload -> Integer.toString(overload.parameters.size()))
              .sorted()
              .collect(Collectors.joining(" or "));
      throw new BridgeException(
          Status.INVALID_ARGUMENT,
          "%s() takes %s argument(s), %d given".formatted(label(name), counts, argumentCount));
    }
    return found;
  }

  private String label(String method) {
    return bean.name() + "." + method;
  }

  /** A method that PHP may call. */
  final class Operation {
    final String label;

    private final Type view;
    private final Method method;
    private final Arguments arguments;
    private final List<JavaType> parameters;
    private final Map<Class<?>, Optional<List<String>>> rolesByClass = new ConcurrentHashMap<>();

    private Operation(Type view, Method method, Arguments arguments) {
      this.view = view;
      this.method = method;
      this.arguments = arguments;
      label = label(method.getName());
      parameters = arguments.parametersOf(method, view);
    }

    /** Returns the answer, written while what it was made from is still alive. */
    byte[] call(List<@Nullable Object> values, Predicate<String> isUserInRole)
        throws ReflectiveOperationException {
      return bean.use(
          view,
          method,
          (reference, behind) -> {
            List<String> roles = rolesByClass.computeIfAbsent(behind, this::rolesIn).orElse(null);
            if (roles != null && roles.stream().noneMatch(isUserInRole)) {
              throw new SecurityException(label + "() is only for callers with a role in " + roles);
            }
            return Answer.of(method.invoke(reference, arguments.bind(label, parameters, values)));
          });
    }

    private Optional<List<String>> rolesIn(Class<?> type) {
      Method body = Objects.requireNonNullElse(sameIn(type, method), method);
      return Optional.ofNullable(Roles.required(type, body, method));
    }
  }
}
