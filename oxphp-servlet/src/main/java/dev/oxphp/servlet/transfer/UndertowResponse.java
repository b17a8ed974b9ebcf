package dev.oxphp.servlet.transfer;

import io.undertow.server.HttpServerExchange;
import io.undertow.server.ServerConnection;
import io.undertow.server.protocol.http.HttpServerConnection;
import io.undertow.servlet.spec.HttpServletResponseImpl;
import io.undertow.util.Headers;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.Executor;
import org.xnio.ChannelListeners;
import org.xnio.IoUtils;
import org.xnio.conduits.ConduitStreamSinkChannel;

/** What Undertow's Servlet API can't do. Only Undertow and WildFly ever load this class. */
final class UndertowResponse {
  private UndertowResponse() {}

  /** Through the Servlet API, {@code text/html; charset=UTF-8} would lose its space. */
  static void setContentType(HttpServletResponse response, String type) {
    exchange(response).getResponseHeaders().put(Headers.CONTENT_TYPE, type);
  }

  /** When Undertow closes a connection it ends the exchange, but tells no servlet listener. */
  static void whenEnded(HttpServletResponse response, Runnable action) {
    HttpServerExchange exchange = exchange(response);
    if (exchange.isComplete()) {
      action.run();
      return;
    }
    exchange.addExchangeCompleteListener(
        (ended, next) -> {
          action.run();
          next.proceed();
        });
  }

  /** Closes the connection if the response is still on its way. Any thread may call this. */
  static void drop(HttpServletResponse response) {
    HttpServerExchange exchange = exchange(response);
    exchange.getIoThread().execute(() -> dropOnIoThread(exchange));
  }

  private static void dropOnIoThread(HttpServerExchange exchange) {
    if (exchange.isResponseComplete()) {
      return;
    }
    ServerConnection connection = exchange.getConnection();
    ConduitStreamSinkChannel waiting =
        connection instanceof HttpServerConnection http ? http.getChannel().getSinkChannel() : null;
    IoUtils.safeClose(connection);
    if (waiting != null) {
      // The pending write fails here as for a client that left. At completion it would be an error.
      ChannelListeners.invokeChannelListener(waiting, waiting.getWriteListener());
    }
  }

  /** The one thread on which this response's non-blocking stream fails and closes quietly. */
  static Executor ioThread(HttpServletResponse response) {
    return exchange(response).getIoThread();
  }

  private static HttpServerExchange exchange(HttpServletResponse response) {
    return ((HttpServletResponseImpl) response).getExchange();
  }
}
