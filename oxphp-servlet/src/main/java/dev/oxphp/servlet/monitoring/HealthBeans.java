package dev.oxphp.servlet.monitoring;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.servlet.ServletContext;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;
import org.eclipse.microprofile.health.Startup;
import org.jspecify.annotations.Nullable;

/** Offers the checks to a container that has a MicroProfile Health endpoint of its own. */
@ApplicationScoped
class HealthBeans {
  /**
   * Each WAR has its own copy of this class. An injected context would need a request to the WAR,
   * which a probe is not, and in Payara no CDI event brings one here.
   */
  private static volatile @Nullable ServletContext context;

  static void attach(ServletContext starting) {
    context = starting;
  }

  @Produces
  @Liveness
  HealthCheck live() {
    return () -> ask(Probe.LIVE);
  }

  @Produces
  @Readiness
  HealthCheck ready() {
    return () -> ask(Probe.READY);
  }

  @Produces
  @Startup
  HealthCheck started() {
    return () -> ask(Probe.STARTED);
  }

  private static HealthCheckResponse ask(Probe probe) {
    ServletContext known = context;
    if (known == null) {
      return probe.ask(null, "");
    }
    HealthCheckResponse answer = probe.ask(known);
    Map<String, Object> data = new TreeMap<>(answer.getData().orElseThrow());
    data.put(VirtualHost.LABEL, VirtualHost.of(known));
    return new HealthCheckResponse(answer.getName(), answer.getStatus(), Optional.of(data));
  }
}
