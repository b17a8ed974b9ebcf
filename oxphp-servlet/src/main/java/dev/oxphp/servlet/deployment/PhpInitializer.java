package dev.oxphp.servlet.deployment;

import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.PhpServlet;
import dev.oxphp.servlet.container.Container;
import dev.oxphp.servlet.forms.FormKeeper;
import dev.oxphp.servlet.monitoring.Monitor;
import dev.oxphp.servlet.monitoring.MonitoringServlet;
import dev.oxphp.servlet.webapp.WarContent;
import dev.oxphp.servlet.webapp.WarFiles;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRegistration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * The container finds this class in any WAR that has our jar, so a WAR needs no {@code web.xml}.
 */
public final class PhpInitializer implements ServletContainerInitializer {
  private static final String SERVLET = PhpServlet.class.getName();

  @Override
  public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context)
      throws ServletException {
    WarContent content = contentOf(context);
    boolean declared =
        context.getServletRegistrations().values().stream()
            .anyMatch(servlet -> SERVLET.equals(servlet.getClassName()));
    // Before the lifecycle's listener, so that the files outlast the drain.
    WarFiles.install(context, content, !declared && addServlet(context, content).equals("/"));
    context.addListener(new WarLifecycle());
    claimExtensions(context);
    FormKeeper.install(context, SERVLET);
    addMonitoring(context);
  }

  private static WarContent contentOf(ServletContext context) throws ServletException {
    Path php =
        Path.of(
            Objects.requireNonNullElse(
                context.getRealPath(WarFolder.RESOURCE), WarFolder.RESOURCE));
    try {
      return WarContent.read(
          context, SettingsReader.documentRootOfWar(ConfigProvider.getConfig(), php));
    } catch (IOException e) {
      throw new ServletException("The WAR's files can't be read: " + e, e);
    }
  }

  /** Returns its mapping. {@code /*} wins over {@code *.jsp}, and {@code /} does not. */
  private static String addServlet(ServletContext context, WarContent content)
      throws ServletException {
    ServletRegistration.Dynamic servlet = context.addServlet(SERVLET, PhpServlet.class);
    servlet.setAsyncSupported(true);
    servlet.setLoadOnStartup(1);
    if (content.hasPages()) {
      if (servlet.addMapping("/").isEmpty()) {
        return "/";
      }
      Log.warn(
          "Another servlet is mapped to /, so PHP takes /* and hides it and the WAR's pages; give"
              + " one of them a prefix in web.xml");
    }
    if (!servlet.addMapping("/*").isEmpty()) {
      throw new ServletException(
          "Another servlet is mapped to /*: declare "
              + SERVLET
              + " in web.xml with a mapping of its own");
    }
    return "/*";
  }

  /** Makes {@code /*} mean every path. Otherwise an upload in the WAR's folder could run as JSP. */
  private static void claimExtensions(ServletContext context) {
    for (ServletRegistration servlet : context.getServletRegistrations().values()) {
      if (SERVLET.equals(servlet.getClassName()) && servlet.getMappings().contains("/*")) {
        Container.of(context).claimExtensions(context, servlet);
      }
    }
  }

  /** Call this while servlets can still be added. */
  public static void addMonitoring(ServletContext context) {
    Monitor.announce(context);
    ServletRegistration.Dynamic servlet =
        context.addServlet(MonitoringServlet.class.getName(), MonitoringServlet.class);
    for (String path :
        MonitoringServlet.paths(SettingsReader.monitoringOf(Platform.of(context).settings()))) {
      if (!Container.of(context).monitorsAt(context, path) && !servlet.addMapping(path).isEmpty()) {
        Log.warn("Another servlet keeps this path; move METRICS_PATH or HEALTH_PATH", "path", path);
      }
    }
  }
}
