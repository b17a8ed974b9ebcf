package dev.oxphp.servlet.container;

import dev.oxphp.engine.exchange.Header;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.http.HttpServerConnection;
import io.undertow.server.session.Session;
import io.undertow.servlet.spec.HttpServletResponseImpl;
import io.undertow.servlet.spec.HttpSessionImpl;
import io.undertow.util.Headers;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** WildFly, and the standalone server. */
final class Undertow implements Container {
  @Override
  public @Nullable String dataFolder(Properties system) {
    String data = system.getProperty("jboss.server.data.dir");
    // A bootable jar unpacks the server under this name, and deletes it at its exit.
    return data == null || data.contains("/wildfly-bootable-server") ? null : data;
  }

  @Override
  public boolean isOwnersFolder(ServletContext context, Path php) throws IOException {
    String temporary = System.getProperty("jboss.server.temp.dir");
    return temporary != null && !Unpacking.isIn(php, temporary);
  }

  @Override
  public int mostFormBytes() {
    return 10 << 20;
  }

  @Override
  public @Nullable IoExchange exchangeOf(HttpServletResponse response) {
    return response instanceof HttpServletResponseImpl own ? new UndertowExchange(own) : null;
  }

  @Override
  public CompletableFuture<Void> hint(HttpServletResponse response, List<Header> hints) {
    return response instanceof HttpServletResponseImpl own
        ? UndertowHints.send(new UndertowExchange(own), hints)
        : CompletableFuture.completedFuture(null);
  }

  @Override
  public void sendInChunks(HttpServletResponse response) {
    if (response instanceof HttpServletResponseImpl own
        && own.getExchange().getConnection() instanceof HttpServerConnection) {
      own.getExchange().getResponseHeaders().put(Headers.TRANSFER_ENCODING, "chunked");
    }
  }

  @Override
  public boolean cut(HttpServletResponse response, String protocol) {
    return Cuts.cut(() -> new UndertowExchange((HttpServletResponseImpl) response).drop());
  }

  @Override
  public void resetAtClose(HttpServletResponse response, boolean reset) {
    Cuts.setReset(
        () -> {
          ClassLoader undertows = HttpServerExchange.class.getClassLoader();
          Object option = undertows.loadClass("org.xnio.Options").getField("CLOSE_ABORT").get(null);
          Object connection = ((HttpServletResponseImpl) response).getExchange().getConnection();
          undertows
              .loadClass("org.xnio.channels.Configurable")
              .getMethod("setOption", undertows.loadClass("org.xnio.Option"), Object.class)
              .invoke(connection, option, reset);
        });
  }

  /**
   * WildFly replicates a request's own session when that request ends, and a write that meets that
   * moment would reach no other node. So a late task gets the same session, tied to no request.
   */
  @Override
  public <T> @Nullable T useSession(
      HttpSession session, String id, boolean late, Function<HttpSession, @Nullable T> task) {
    if (!late || !(session instanceof HttpSessionImpl own)) {
      return task.apply(session);
    }
    Session found = own.getSession().getSessionManager().getSession(id);
    return found == null
        ? null
        : task.apply(HttpSessionImpl.forSession(found, session.getServletContext(), false));
  }

  @Override
  public void prepareLogin() {
    ElytronLogin.forgetAuthenticator();
  }
}
