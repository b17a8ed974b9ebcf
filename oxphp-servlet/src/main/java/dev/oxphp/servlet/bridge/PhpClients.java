package dev.oxphp.servlet.bridge;

import com.fasterxml.jackson.databind.JavaType;
import dev.oxphp.servlet.PhpCallException;
import dev.oxphp.servlet.PhpCallException.Reason;
import dev.oxphp.servlet.PhpClient;
import dev.oxphp.servlet.values.Arguments;
import dev.oxphp.servlet.values.BridgeException;
import dev.oxphp.servlet.values.ValueWriter;
import dev.oxphp.servlet.values.Wire.Status;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Implements one application's interfaces that are marked {@link PhpClient}. */
public final class PhpClients {
  /** Null until PHP has started. */
  private volatile @Nullable PhpCalls calls;

  public PhpClients() {}

  void connect(PhpCalls calls) {
    this.calls = calls;
  }

  /** Throws IllegalArgumentException unless the type is a marked interface. */
  public <T> T create(Class<T> type) {
    PhpClient mark = type.getAnnotation(PhpClient.class);
    if (mark == null || mark.value().isEmpty() || !type.isInterface()) {
      throw new IllegalArgumentException(
          type.getName() + " must be an interface whose @PhpClient has the name of a PHP object");
    }
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            new Handler(type, mark.value(), () -> calls)));
  }

  private static final class Handler implements InvocationHandler {
    private final Class<?> type;
    private final String name;
    private final Supplier<@Nullable PhpCalls> calls;
    private final Arguments values = new Arguments();
    private final Map<Method, JavaType> results = new ConcurrentHashMap<>();

    Handler(Class<?> type, String name, Supplier<@Nullable PhpCalls> calls) {
      this.type = type;
      this.name = name;
      this.calls = calls;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // It is how equals() is answered.
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
        throws Throwable {
      @Nullable Object[] arguments = given == null ? new Object[0] : given;
      Class<?> owner = method.getDeclaringClass();
      if (owner == Object.class) {
        return switch (method.getName()) {
          case "equals" -> proxy == arguments[0];
          case "hashCode" -> System.identityHashCode(proxy);
          default -> type.getName() + " for the PHP object \"" + name + "\"";
        };
      } else if (method.isDefault()) {
        return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
            .unreflectSpecial(method, owner)
            .bindTo(proxy)
            .invokeWithArguments(arguments);
      }
      String label = name + "." + method.getName();
      JavaType result = results.computeIfAbsent(method, first -> values.resultOf(method, type));
      if (!result.hasRawClass(CompletionStage.class)
          && !result.hasRawClass(CompletableFuture.class)) {
        byte[] question = question(label, method, arguments, result);
        return resultOf(running(label).call(label, question), label, result);
      }
      JavaType content = result.containedTypeOrUnknown(0);
      try {
        byte[] question = question(label, method, arguments, content);
        return running(label).start(label, question, call -> resultOf(call, label, content));
      } catch (RuntimeException e) {
        return CompletableFuture.failedFuture(e);
      }
    }

    private PhpCalls running(String label) {
      PhpCalls running = calls.get();
      if (running == null) {
        throw new PhpCallException(
            Reason.NOT_RUN, label + "(): PHP is not running. It starts after the beans.");
      }
      return running;
    }

    private static boolean isVoid(JavaType result) {
      return result.hasRawClass(void.class) || result.hasRawClass(Void.class);
    }

    private byte[] question(
        String label, Method method, @Nullable Object[] arguments, JavaType result) {
      List<@Nullable Object> parts = new ArrayList<>();
      parts.addAll(List.of(name, method.getName(), !isVoid(result)));
      parts.addAll(Arrays.asList(arguments));
      try {
        return new ValueWriter(Status.OK, any -> true).writeEach(parts);
      } catch (BridgeException e) {
        throw new IllegalArgumentException(label + "(): " + e.getMessage(), e);
      } catch (CompletionException e) {
        Throwable cause = e.getCause();
        throw new IllegalArgumentException(
            label + "(): An argument can't be read",
            cause instanceof InvocationTargetException ? cause.getCause() : cause);
      }
    }

    private @Nullable Object resultOf(PhpCall call, String label, JavaType wanted) {
      try {
        Object value = call.result();
        return isVoid(wanted) ? null : values.convert(value, wanted, () -> "The result");
      } catch (BridgeException e) {
        throw new PhpCallException(Reason.FAILED, label + "(): " + e.getMessage());
      }
    }
  }
}
