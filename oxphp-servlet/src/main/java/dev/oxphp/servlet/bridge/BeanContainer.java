package dev.oxphp.servlet.bridge;

import dev.oxphp.servlet.transfer.RequestHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What makes an application's beans: CDI, or a framework. Ask it on a thread of the deployment. */
public interface BeanContainer {
  /** One bean that has a name. */
  interface Managed {
    String name();

    /** For a bean that a method produces, this may be that method's class. */
    Class<?> beanClass();

    /** Those by which it can be called. */
    Set<Type> types();

    /** Runs a call, inside a request scope, and ends what lived only for it. */
    byte[] use(Type view, Method method, Call call) throws ReflectiveOperationException;
  }

  /** One call of a bean's method. */
  interface Call {
    /** Takes the object to call, which may be a proxy, and the class of the one behind it. */
    byte[] run(Object reference, Class<?> behind) throws ReflectiveOperationException;
  }

  /** Null if the application on this thread has no CDI. */
  static @Nullable BeanContainer ofCdi() {
    try {
      Class.forName("jakarta.enterprise.inject.spi.CDI");
    } catch (ClassNotFoundException e) {
      return null;
    }
    return CdiContainer.find();
  }

  /** What an error calls one of {@link #named}. */
  String noun();

  List<Managed> named();

  /** Null unless some interface is marked as a client of PHP's. */
  @Nullable PhpClients clients();

  /**
   * What notes who the caller is on one thread, and gives what runs a task as that caller on any
   * other. Null leaves that to Jakarta Concurrency.
   */
  default @Nullable Supplier<Executor> contexts() {
    return null;
  }

  /**
   * Runs all of one PHP request's calls, on their thread and inside their caller's context.
   *
   * @param handle null for code that has no client
   */
  void inRequestScope(@Nullable RequestHandle handle, Runnable task);
}
