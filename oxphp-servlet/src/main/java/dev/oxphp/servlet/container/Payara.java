package dev.oxphp.servlet.container;

import dev.oxphp.engine.log.Log;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Payara and GlassFish, whose connections are Grizzly's. They end a response cleanly after a
 * servlet has thrown. Their {@code catalina.base} is no place for data, since Payara Micro deletes
 * it at its exit.
 */
final class Payara implements Container {
  private static final String HTTP_2 = "org.glassfish.grizzly.http2.";

  @Override
  public boolean endsPathAtSemicolon() {
    return true;
  }

  /** It adds its servlets to the WAR that has the server's root, but only after ours. */
  @Override
  public boolean monitorsAt(ServletContext context, String path) {
    if (!context.getContextPath().isEmpty()) {
      return false;
    }
    String health = endpoint(context, "healthcheck.config.MicroprofileHealthCheckConfiguration");
    return path.equals(endpoint(context, "metrics.admin.MetricsServiceConfiguration"))
        || (health != null && (path + "/").startsWith(health + "/"));
  }

  /** The path that these settings of the server name, or null if it is off on this host. */
  private static @Nullable String endpoint(ServletContext context, String settingsType) {
    ClassLoader classes = context.getClassLoader();
    try {
      Object settings =
          classes
              .loadClass("org.glassfish.internal.api.Globals")
              .getMethod("get", Class.class)
              .invoke(null, classes.loadClass("fish.payara.microprofile." + settingsType));
      String hosts = Objects.toString(Internals.call(settings, "getVirtualServers"), "");
      boolean here =
          hosts.isEmpty() || List.of(hosts.split(",")).contains(context.getVirtualServerName());
      return here && Boolean.parseBoolean((String) Internals.call(settings, "getEnabled"))
          ? "/" + Internals.call(settings, "getEndpoint")
          : null;
    } catch (ClassNotFoundException glassFish) {
      return null;
    } catch (ReflectiveOperationException | RuntimeException e) {
      Log.warn(
          "This WAR may hide Payara's own metrics and health; move METRICS_PATH and HEALTH_PATH",
          "error",
          e);
      return null;
    }
  }

  /** They count a sample of 1,028, and {@code +Inf} all. */
  @Override
  public boolean countsBuckets() {
    return false;
  }

  @Override
  public boolean cut(HttpServletResponse response, String protocol) {
    return Cuts.cut(
        () -> {
          Object packet = Internals.follow(request(response), "getRequest()");
          Object stream =
              Internals.type(packet, HTTP_2 + "Http2Stream")
                  .getMethod(
                      "getStreamFor",
                      Internals.type(packet, "org.glassfish.grizzly.http.HttpHeader"))
                  .invoke(null, packet);
          if (stream != null) {
            reset(stream);
          } else {
            Internals.call(connection(response), "closeSilently");
          }
        });
  }

  /** Grizzly's own ways to close a stream send a clean end, or nothing. */
  private static void reset(Object stream) throws ReflectiveOperationException {
    Internals.call(stream, "terminateSilently");
    Object frame =
        Objects.requireNonNull(
            Internals.type(stream, HTTP_2 + "frames.RstStreamFrame")
                .getMethod("builder")
                .invoke(null));
    Internals.call(frame, "streamId", Internals.follow(stream, "getId()"));
    Internals.call(
        frame,
        "errorCode",
        Internals.constant(stream, HTTP_2 + "frames.ErrorCode", "INTERNAL_ERROR"));
    Internals.call(
        Internals.follow(stream, "http2Session", "outputSink"),
        "writeDownStream",
        Internals.follow(frame, "build()"));
  }

  @Override
  public void resetAtClose(HttpServletResponse response, boolean reset) {
    Cuts.setReset(
        () -> Cuts.setLinger(Internals.follow(connection(response), "getChannel()"), reset));
  }

  private static Object request(HttpServletResponse response) throws ReflectiveOperationException {
    return Internals.follow(response, "response", "getCoyoteResponse()", "getRequest()");
  }

  private static Object connection(HttpServletResponse response)
      throws ReflectiveOperationException {
    return Internals.follow(request(response), "getContext()", "getConnection()");
  }
}
