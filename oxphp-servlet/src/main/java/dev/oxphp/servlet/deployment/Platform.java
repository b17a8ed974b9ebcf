package dev.oxphp.servlet.deployment;

import dev.oxphp.servlet.bridge.BeanContainer;
import dev.oxphp.servlet.constraints.ConstraintGuard;
import dev.oxphp.servlet.constraints.Guard;
import dev.oxphp.servlet.container.Container;
import dev.oxphp.servlet.database.Directory;
import dev.oxphp.servlet.monitoring.MetricsMirror;
import dev.oxphp.servlet.storage.Links;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.Function;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * Where an application has its settings, files, beans and rules. The default methods are those of a
 * WAR. A framework that embeds the container has its own.
 */
public interface Platform {
  static Platform of(ServletContext context) {
    return context.getAttribute(Platform.class.getName()) instanceof Platform own
        ? own
        : new Platform() {};
  }

  /** Makes this the context's, before PHP starts there. */
  default void installIn(ServletContext context) {
    context.setAttribute(Platform.class.getName(), this);
  }

  /** The sources of our settings. */
  default Config settings() {
    return ConfigProvider.getConfig();
  }

  /** What gives PHP the application's own properties, or null for one that is not set. */
  default Function<String, @Nullable String> properties() {
    Config config = ConfigProvider.getConfig();
    return name -> config.getOptionalValue(name, String.class).orElse(null);
  }

  default WarFolder phpFiles(ServletContext context) throws IOException {
    return WarFolder.of(context);
  }

  /** The list that {@link Links#read} takes, if there is one. */
  default @Nullable InputStream phpLinks(ServletContext context) {
    return context.getResourceAsStream("/" + Links.FILE);
  }

  /** See {@link Container#dataFolder}. */
  default @Nullable String dataFolder(ServletContext context) {
    return Container.of(context).dataFolder(System.getProperties());
  }

  /** Whether PHP runs in this folder, which we have not unpacked, and not in a lasting copy. */
  default boolean runsInPlace(ServletContext context, Path php) throws IOException {
    return Container.of(context).isOwnersFolder(context, php);
  }

  /**
   * The folder of the build that has made this one, such as {@code target}, or null. PHP's copy
   * then lies there, and follows each change.
   */
  default @Nullable Path buildFolder(Path php) {
    return null;
  }

  default Guard guard(ServletContext context) {
    return ConstraintGuard.of(context);
  }

  /** Null if the application has none. */
  default @Nullable BeanContainer beans() {
    return BeanContainer.ofCdi();
  }

  default Directory databases() {
    return Directory.ofJndi();
  }

  /** Null if there are no metrics but our own. */
  default @Nullable MetricsMirror metrics(ServletContext context) {
    return MetricsMirror.ofContainer(context);
  }
}
