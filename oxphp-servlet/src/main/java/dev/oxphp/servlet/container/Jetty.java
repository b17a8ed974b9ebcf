package dev.oxphp.servlet.container;

import dev.oxphp.engine.exchange.Header;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.channels.NetworkChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Jetty 12. It hides its classes from a deployment, hence the reflection. */
final class Jetty implements Container {
  @Override
  public @Nullable String dataFolder(Properties system) {
    return system.getProperty("jetty.base");
  }

  @Override
  public boolean isOwnersFolder(ServletContext context, Path php) throws IOException {
    Path root = Unpacking.root(context);
    return context.getAttribute(ServletContext.TEMPDIR) instanceof File temporary
        && !Unpacking.isIn(php, temporary.getPath())
        && root != null
        && !Unpacking.hasArchiveInWebapps(root);
  }

  @Override
  public CompletableFuture<Void> hint(HttpServletResponse response, List<Header> hints) {
    return HeaderHints.send(
        response, hints, name -> response.setHeader(name, null), () -> response.sendError(103));
  }

  @Override
  public boolean cut(HttpServletResponse response, String protocol) {
    try {
      response.sendError(-1); // Jetty's own way to abort.
      return true;
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  @Override
  public void resetAtClose(HttpServletResponse response, boolean reset) {
    Cuts.setReset(
        () -> {
          Object transport = Internals.follow(response, "getServletChannel()", "getEndPoint()");
          while (!(transport instanceof NetworkChannel)) {
            transport = Internals.follow(transport, "getTransport()");
          }
          Cuts.setLinger(transport, reset);
        });
  }

  /** Jetty stores a session when its last request ends, and may then drop it from its cache. */
  @Override
  public <T> @Nullable T useSession(
      HttpSession session, String id, boolean late, Function<HttpSession, @Nullable T> task) {
    T result = task.apply(session);
    if ((late || result == null) && session.getClass().getName().startsWith("org.eclipse.jetty.")) {
      // The request's own object may still be stored, or never again, so both get a write.
      T stored = access(session, id, task);
      return result == null ? stored : result;
    }
    return result;
  }

  /** Uses the session as a new request would, and has it stored. Null if it has gone. */
  private static <T> @Nullable T access(
      HttpSession requests, String id, Function<HttpSession, @Nullable T> task) {
    try {
      Object manager = Internals.follow(requests, "getSession()", "getSessionManager()");
      Object found = Internals.call(manager, "getManagedSession", id);
      if (found == null) {
        // Jetty finds none at the moment when it leaves the cache.
        found = Internals.call(manager, "getManagedSession", id);
      }
      if (found == null) {
        return null;
      }
      try {
        return task.apply((HttpSession) Internals.follow(found, "getApi()"));
      } finally {
        Internals.call(manager, "complete", found);
      }
    } catch (InvocationTargetException e) {
      throw new IllegalStateException("Jetty has no session: " + e.getCause(), e);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Jetty's sessions have changed: " + e, e);
    }
  }

  @Override
  public Charset formCharset() {
    return StandardCharsets.UTF_8;
  }
}
