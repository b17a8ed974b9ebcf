package dev.oxphp.servlet.container;

import dev.oxphp.engine.log.Log;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.stream.Stream;

/** Open Liberty, which ends a response cleanly after a servlet has thrown. */
final class Liberty implements Container {
  private static final String HTTP_2 = "com.ibm.ws.http.channel.h2internal.";

  /** What Liberty maps to its JSP engine in any WAR, and what Faces may map after us. */
  private static final List<String> PAGES =
      List.of("*.jsp", "*.jspx", "*.jsv", "*.jsw", "*.xhtml", "*.jsf", "*.faces");

  /**
   * It takes {@code /*} for the default mapping, and {@code addMapping()} refuses a pattern that is
   * in use.
   */
  @Override
  public void claimExtensions(ServletContext context, ServletRegistration servlet) {
    Stream<String> declared =
        context.getServletRegistrations().values().stream()
            .flatMap(other -> other.getMappings().stream())
            .filter(mapping -> mapping.startsWith("*."));
    try {
      Object application = Internals.follow(servlet, "context");
      Object target = Internals.follow(servlet, "getServletWrapper()");
      for (String extension : Stream.concat(PAGES.stream(), declared).toList()) {
        Internals.call(application, "addMappingTarget", extension, target);
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      Log.warn("In this container, a JSP in the WAR's folder runs though PHP has /*", "error", e);
    }
  }

  @Override
  public boolean cut(HttpServletResponse response, String protocol) {
    return Cuts.cut(
        () -> {
          Object link = link(response);
          if (link.getClass().getName().startsWith(HTTP_2)) {
            reset(link);
          } else if (protocol.equals("HTTP/1.0")) {
            socket(link).close();
          } else {
            // Liberty's next write fails, and it then closes the connection itself.
            socket(link).shutdownOutput();
          }
        });
  }

  private static void reset(Object stream) throws ReflectiveOperationException {
    Object error =
        Internals.type(stream, HTTP_2 + "exceptions.InternalException")
            .getConstructor(String.class)
            .newInstance("broken off");
    Internals.call(error, "setConnectionError", false);
    Internals.call(stream, "close", Internals.follow(stream, "getVirtualConnection()"), error);
  }

  @Override
  public void resetAtClose(HttpServletResponse response, boolean reset) {
    Cuts.setReset(() -> Cuts.setLinger(socket(link(response)), reset));
  }

  /** The HTTP layer of the connection, or over HTTP/2 the stream. */
  private static Object link(HttpServletResponse response) throws ReflectiveOperationException {
    return Internals.follow(response, "getIResponse()", "conn", "getHttpInboundLink()");
  }

  private static SocketChannel socket(Object link) throws ReflectiveOperationException {
    Object layer = link;
    while (!layer.getClass().getName().endsWith(".TCPConnLink")) {
      layer = Internals.follow(layer, "getDeviceLink()");
    }
    return (SocketChannel) Internals.follow(layer, "getSocketIOChannel()", "channel");
  }
}
