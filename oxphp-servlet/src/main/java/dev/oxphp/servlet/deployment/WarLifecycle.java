package dev.oxphp.servlet.deployment;

import dev.oxphp.config.InvalidSettingsException;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.StartupException;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.io.IOException;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * Starts PHP with a WAR and stops it with it. This is a listener because every container fails the
 * deployment when a listener throws, which not all do for a servlet's {@code init}.
 */
final class WarLifecycle implements ServletContextListener {
  private @Nullable PhpFolder folder;
  private @Nullable PhpApplication application;

  @Override
  public void contextInitialized(ServletContextEvent event) {
    ServletContext context = event.getServletContext();
    try {
      folder = PhpFolder.of(context);
      application =
          PhpApplication.start(
              context, SettingsReader.forWar(ConfigProvider.getConfig(), folder.path()));
    } catch (IOException | InvalidSettingsException | StartupException e) {
      contextDestroyed(event);
      String cause =
          e instanceof IOException ? "WEB-INF/php can't be unpacked: " + e : e.getMessage();
      throw new IllegalStateException("OxPHP can't start. " + cause, e.getCause());
    }
    Object tomcatResources = context.getAttribute("org.apache.catalina.resources");
    if (tomcatResources != null) {
      TomcatStop.runBefore(tomcatResources, application::close);
    }
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    if (application != null) {
      application.close();
      application = null;
    }
    if (folder != null) {
      folder.close();
      folder = null;
    }
  }
}
