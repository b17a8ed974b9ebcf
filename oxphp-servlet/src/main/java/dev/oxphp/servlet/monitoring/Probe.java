package dev.oxphp.servlet.monitoring;

import dev.oxphp.engine.Observations;
import jakarta.servlet.ServletContext;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponse.Status;
import org.jspecify.annotations.Nullable;

/** The three questions of MicroProfile Health. */
public enum Probe {
  LIVE,
  READY,
  STARTED;

  /** The last segment of its path. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The answer for the application of a context, in which PHP may not have started. */
  public HealthCheckResponse ask(ServletContext context) {
    Monitor monitor = Monitor.of(context);
    return ask(monitor == null ? null : monitor.engine(), context.getContextPath());
  }

  /**
   * The answer for one application, which its context path tells apart from others in a server.
   *
   * @param engine null until the workers have booted
   */
  HealthCheckResponse ask(@Nullable Observations engine, String contextPath) {
    boolean up =
        switch (this) {
          case LIVE -> engine == null || engine.isSupervised();
          case READY -> engine != null && engine.takesRequests();
          case STARTED -> engine != null;
        };
    return new HealthCheckResponse(
        "oxphp-" + label(),
        up ? Status.UP : Status.DOWN,
        Optional.of(Map.of("context", contextPath.isEmpty() ? "/" : contextPath)));
  }
}
