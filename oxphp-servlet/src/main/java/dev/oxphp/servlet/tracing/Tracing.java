package dev.oxphp.servlet.tracing;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** Begins the traces of one application, if it has OpenTelemetry. */
public final class Tracing {
  /** A servlet context's attribute of this name hands over the {@code OpenTelemetry} to use. */
  public static final String ATTRIBUTE = "io.opentelemetry.api.OpenTelemetry";

  /** The attribute of a servlet request that has its trace's id, for an access log. */
  public static final String ID_ATTRIBUTE = "dev.oxphp.trace_id";

  public static final Tracing OFF = new Tracing(null);

  private final @Nullable Discovery discovery;

  private Tracing(@Nullable Discovery discovery) {
    this.discovery = discovery;
  }

  /** Call this on a thread of the deployment. */
  public static Tracing of(ServletContext context) {
    return exists("io.opentelemetry.api.OpenTelemetry")
            && exists("io.opentelemetry.context.Context")
            && !Discovery.isDisabled()
        ? new Tracing(new Discovery(context, exists("jakarta.enterprise.inject.spi.CDI")))
        : OFF;
  }

  private static boolean exists(String type) {
    try {
      Class.forName(type, false, Tracing.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  /** Call this on the thread that brought the request. Null without tracing. */
  public @Nullable RequestTrace ofRequest(HttpServletRequest request, String id) {
    Telemetry telemetry = telemetry();
    return telemetry == null ? null : RequestTrace.ofRequest(telemetry, request, id);
  }

  /** For a call from Java to PHP, on the caller's thread. Null without tracing. */
  public @Nullable RequestTrace ofCall(String label, String id) {
    Telemetry telemetry = telemetry();
    return telemetry == null ? null : RequestTrace.ofCall(telemetry, label, id);
  }

  private @Nullable Telemetry telemetry() {
    return discovery == null ? null : discovery.telemetry();
  }
}
