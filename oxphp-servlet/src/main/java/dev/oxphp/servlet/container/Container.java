package dev.oxphp.servlet.container;

import dev.oxphp.engine.exchange.Header;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the Servlet API can't do, or each container does in its own way. The default methods need
 * only Servlet 6.0, and are all that an unknown container gets.
 *
 * <p>A response that is given here is the container's own, with no filter's wrapper around it.
 */
public interface Container {
  /** The container of a deployment, which is chosen at the first call. */
  static Container of(ServletContext context) {
    if (context.getAttribute(Container.class.getName()) instanceof Container chosen) {
      return chosen;
    }
    Container container = choose(context);
    context.setAttribute(Container.class.getName(), container);
    return container;
  }

  private static Container choose(ServletContext context) {
    String type = context.getClass().getName();
    if (type.startsWith("io.undertow.")) {
      return new Undertow();
    }
    if (type.startsWith("org.eclipse.jetty.")) {
      return new Jetty();
    }
    if (type.startsWith("com.ibm.ws.") || type.startsWith("io.openliberty.")) {
      return new Liberty();
    }
    // Payara and GlassFish have Tomcat's package and attribute names, but other classes.
    if (type.startsWith("org.apache.catalina.")) {
      if (Internals.sees(context, "org.apache.catalina.WebResourceRoot")) {
        return new Tomcat();
      }
      if (Internals.sees(context, "org.glassfish.grizzly.Connection")) {
        return new Payara();
      }
    }
    return new Container() {};
  }

  /** Where the server keeps data through a restart, if it has such a folder. */
  default @Nullable String dataFolder(Properties system) {
    return null;
  }

  /**
   * Whether {@code WEB-INF/php} is in a folder that its owner deployed, and may edit, and not in a
   * copy that the container will delete.
   */
  default boolean isOwnersFolder(ServletContext context, Path php) throws IOException {
    return false;
  }

  /** The archive of which the container's folder is a copy, if that is certain. */
  default @Nullable Path archive(ServletContext context) throws IOException {
    return null;
  }

  /** Runs the action at an undeploy, if the container would end requests before it tells us. */
  default void beforeStop(ServletContext context, Runnable action) {}

  /**
   * Lets a servlet at {@code /*} win over {@code *.jsp} and the like, as the specification says.
   */
  default void claimExtensions(ServletContext context, ServletRegistration servlet) {}

  /**
   * Whether it chooses a request's servlet, filters and constraints by what comes before the first
   * semicolon of the decoded path, and hides the rest from {@code getPathInfo()}.
   */
  default boolean endsPathAtSemicolon() {
    return false;
  }

  /** The largest form that its parser takes by default. */
  default int mostFormBytes() {
    return 2 << 20;
  }

  /** In which its parser reads a form for which nobody has named one. */
  default Charset formCharset() {
    return StandardCharsets.ISO_8859_1;
  }

  /** Whether the container puts its own metrics or health at this path of the context. */
  default boolean monitorsAt(ServletContext context, String path) {
    return false;
  }

  /** Whether the buckets of a histogram in its MicroProfile Metrics count every measurement. */
  default boolean countsBuckets() {
    return true;
  }

  /** Null unless the connection has an I/O thread of its own. It takes a wrapper too, for null. */
  default @Nullable IoExchange exchangeOf(HttpServletResponse response) {
    return null;
  }

  /**
   * Sends a 103, for which Servlet 6.0 has no method. Call this on a container's thread that may
   * block, before the response begins. The result completes when the final response may follow.
   */
  default CompletableFuture<Void> hint(HttpServletResponse response, List<Header> hints) {
    return CompletableFuture.completedFuture(null);
  }

  /** Also on an HTTP/1.1 connection that closes afterwards, as a proxy's often does. */
  default void sendInChunks(HttpServletResponse response) {
    try {
      if (response.getTrailerFields() == null) {
        response.setTrailerFields(Map::of); // Only chunks can carry trailers.
      }
    } catch (IllegalStateException noChunks) {
      // The connector is AJP's, which marks the end of a response in its own way.
    }
  }

  /** Ends a response that has begun so that its client sees an error. False if it can't. */
  default boolean cut(HttpServletResponse response, String protocol) {
    return false;
  }

  /** HTTP/1.0 has no chunks, so only a TCP reset tells its client that a close is not the end. */
  default void resetAtClose(HttpServletResponse response, boolean reset) {
    Cuts.warnOfHttp10("the socket of a " + response.getClass().getName() + " is unknown");
  }

  /**
   * Runs a task on a session so that what it writes is kept.
   *
   * @param late whether the container may have finished the request that the session came from
   * @param task gives null if the session has ended, and may run twice
   */
  default <T> @Nullable T useSession(
      HttpSession session, String id, boolean late, Function<HttpSession, @Nullable T> task) {
    return task.apply(session);
  }

  /** Lets {@code authenticate()} challenge this thread's request. */
  default void prepareLogin() {}
}
