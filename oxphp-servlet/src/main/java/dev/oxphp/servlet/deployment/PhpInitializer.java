package dev.oxphp.servlet.deployment;

import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.PhpServlet;
import dev.oxphp.servlet.monitoring.MonitoringServlet;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRegistration;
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
    context.addListener(new WarLifecycle());
    addMonitoring(context);
    if (context.getServletRegistrations().values().stream()
        .anyMatch(declared -> SERVLET.equals(declared.getClassName()))) {
      return;
    }
    ServletRegistration.Dynamic servlet = context.addServlet(SERVLET, PhpServlet.class);
    servlet.setAsyncSupported(true);
    servlet.setLoadOnStartup(1);
    if (!servlet.addMapping("/*").isEmpty()) {
      throw new ServletException(
          "Another servlet is mapped to /*: declare "
              + SERVLET
              + " in web.xml with a mapping of its own");
    }
  }

  private static void addMonitoring(ServletContext context) {
    ServletRegistration.Dynamic servlet =
        context.addServlet(MonitoringServlet.class.getName(), MonitoringServlet.class);
    for (String path :
        MonitoringServlet.paths(SettingsReader.monitoringOf(ConfigProvider.getConfig()))) {
      if (!servlet.addMapping(path).isEmpty()) {
        Log.warn("Another servlet keeps this path; move METRICS_PATH or HEALTH_PATH", "path", path);
      }
    }
  }
}
