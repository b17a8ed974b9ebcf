package dev.oxphp.servlet.deployment;

import dev.oxphp.config.EffectiveValue;
import dev.oxphp.config.InvalidSettingsException;
import dev.oxphp.config.Settings;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.StartupException;
import dev.oxphp.servlet.container.Container;
import dev.oxphp.servlet.releases.ManagedReleases;
import dev.oxphp.servlet.releases.ReleaseSource;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.io.IOException;
import java.util.List;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * Starts PHP with a WAR and stops it with it. This is a listener because every container fails the
 * deployment when a listener throws, which not all do for a servlet's {@code init}.
 */
public final class WarLifecycle implements ServletContextListener {
  private @Nullable PhpFolder folder;
  private @Nullable PhpApplication application;
  private @Nullable ManagedReleases managed;

  public WarLifecycle() {}

  @Override
  public void contextInitialized(ServletContextEvent event) {
    ServletContext context = event.getServletContext();
    try {
      Config config = Platform.of(context).settings();
      folder = PhpFolder.of(context, config);
      Settings settings = SettingsReader.forWar(config, folder.path());
      folder.checkDocumentRoot(settings.application().documentRoot());
      application = PhpApplication.start(context, settings, releasesOf(config, folder, settings));
      managed = ManagedReleases.register(context, application.releases());
    } catch (IOException | InvalidSettingsException | StartupException e) {
      contextDestroyed(event);
      throw new IllegalStateException("OxPHP can't start. " + e.getMessage(), e.getCause());
    } catch (RuntimeException | Error e) {
      // The folder's lock would outlive a deployment that failed.
      contextDestroyed(event);
      throw e;
    }
    Container.of(context).beforeStop(context, application::close);
  }

  private static ReleaseSource releasesOf(Config config, PhpFolder folder, Settings first) {
    List<EffectiveValue> values = SettingsReader.valuesOfWar(config, folder.path());
    return () -> {
      Settings next = SettingsReader.forRelease(config, first.application().release(), values);
      folder.checkDocumentRoot(next.application().documentRoot());
      return next;
    };
  }

  @Override
  public void contextDestroyed(ServletContextEvent event) {
    if (managed != null) {
      managed.close();
      managed = null;
    }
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
