package dev.oxphp.servlet.tracing;

import dev.oxphp.engine.log.Log;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.servlet.ServletContext;
import java.lang.reflect.Field;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * Finds the application's {@code OpenTelemetry}: the context's attribute, a CDI bean, or the global
 * one. The first and the last may be set after PHP has started, so each request looks until one is.
 */
final class Discovery {
  private static final String DISABLED = "otel.sdk.disabled";
  private static final String AGENT = "io/opentelemetry/javaagent/OpenTelemetryAgent.class";

  private final ServletContext context;
  private final @Nullable OpenTelemetry bean;

  /**
   * Asking for the global one before it is set would make it a no-op for good, and fail whoever
   * sets it later. Only this field tells in every version of the API. Null if asking does no harm.
   */
  private final @Nullable Field global;

  private volatile boolean settled;
  private volatile @Nullable Telemetry found;

  Discovery(ServletContext context, boolean hasCdi) {
    this.context = context;
    bean = hasCdi ? Beans.find() : null;
    boolean makesItself =
        ClassLoader.getSystemResource(AGENT) != null
            || flag("otel.java.global-autoconfigure.enabled").orElse(false);
    global = makesItself ? null : globalField();
  }

  static boolean isDisabled() {
    return flag(DISABLED).orElse(false);
  }

  private static Optional<Boolean> flag(String name) {
    return ConfigProvider.getConfig()
        .getOptionalValue(name, String.class)
        .map(value -> Boolean.parseBoolean(value.strip()));
  }

  private static @Nullable Field globalField() {
    try {
      Field field = GlobalOpenTelemetry.class.getDeclaredField("globalOpenTelemetry");
      return field.trySetAccessible() ? field : null;
    } catch (NoSuchFieldException e) {
      return null;
    }
  }

  /** Null while there is none, and for one that does nothing. */
  @Nullable Telemetry telemetry() {
    if (!settled) {
      if (context.getAttribute(Tracing.ATTRIBUTE) instanceof OpenTelemetry given) {
        settle(given, "attribute");
      } else if (bean != null) {
        settle(bean, "bean");
      } else if (mayAskForGlobal()) {
        settle(GlobalOpenTelemetry.get(), "global");
      }
    }
    return found;
  }

  private boolean mayAskForGlobal() {
    try {
      return global == null || global.get(null) != null;
    } catch (IllegalAccessException e) {
      throw new LinkageError("The field was made accessible", e);
    }
  }

  private synchronized void settle(OpenTelemetry source, String name) {
    if (!settled) {
      found = Telemetry.of(source);
      settled = true;
      if (found != null) {
        Log.info("Requests are traced", "source", name);
      }
    }
  }

  /** A class of its own, because not every container has CDI's types. */
  private static final class Beans {
    /**
     * MicroProfile Telemetry is off unless the application turns it on. Its bean may then still
     * make spans that go nowhere, so it is left alone.
     */
    static @Nullable OpenTelemetry find() {
      BeanManager manager;
      try {
        manager = CDI.current().getBeanManager();
      } catch (IllegalStateException none) {
        return null;
      }
      Set<Bean<?>> beans = manager.getBeans(OpenTelemetry.class);
      boolean turnedOn = !flag(DISABLED).orElse(true);
      if (beans.stream().noneMatch(one -> turnedOn || isApplications(one.getBeanClass()))) {
        return null;
      }
      Bean<?> bean = manager.resolve(beans);
      return (OpenTelemetry)
          manager.getReference(bean, OpenTelemetry.class, manager.createCreationalContext(bean));
    }

    private static boolean isApplications(Class<?> type) {
      return Discovery.class.getClassLoader().equals(type.getClassLoader());
    }
  }
}
