package dev.oxphp.standalone;

import dev.oxphp.engine.StartupException;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.runtime.IgnoredSignals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** SIGHUP. The JDK's only API for it makes javac warn, unless it is reached by reflection. */
final class Hangups {
  private static final int SIGHUP = 1;

  /** Null while the server starts. */
  private @Nullable Runnable action;

  private boolean pending;

  /** From now on none ends the JVM. Where they are ignored, as under nohup, they stay so. */
  void hold() throws StartupException {
    install(false);
  }

  /** Runs the action at each one, and now if one was held. PHP must have started. */
  synchronized void handle(Runnable reload) throws StartupException {
    install(true);
    action = reload;
    if (pending) {
      reload.run();
    }
  }

  private synchronized void arrived() {
    if (action == null) {
      pending = true;
    } else {
      action.run();
    }
  }

  private void install(boolean insists) throws StartupException {
    Runnable arrived = this::arrived;
    try {
      Class<?> signalType = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(arrived);
      Object handler =
          MethodHandleProxies.asInterfaceInstance(
              handlerType, MethodHandles.dropArguments(run, 0, signalType));
      Object signal = signalType.getConstructor(String.class).newInstance("HUP");
      Method handle = signalType.getMethod("handle", signalType, handlerType);
      Object before = handle.invoke(null, signal, handler);
      if (insists && handlerType.getField("SIG_IGN").get(null).equals(before)) {
        IgnoredSignals.stopIgnoring(SIGHUP);
        handle.invoke(null, signal, handler);
      }
    } catch (ReflectiveOperationException e) {
      Throwable cause = e instanceof InvocationTargetException thrown ? thrown.getCause() : e;
      if (insists) {
        Log.warn("This JVM can't handle SIGHUP, so that reloads nothing", "error", "" + cause);
      }
    }
  }
}
