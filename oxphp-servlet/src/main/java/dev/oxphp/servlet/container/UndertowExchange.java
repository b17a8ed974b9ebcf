package dev.oxphp.servlet.container;

import dev.oxphp.engine.log.Log;
import io.undertow.io.AsyncSenderImpl;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.ServerConnection;
import io.undertow.server.protocol.ajp.AjpServerConnection;
import io.undertow.server.protocol.http2.Http2ServerConnection;
import io.undertow.servlet.spec.AsyncContextImpl;
import io.undertow.servlet.spec.HttpServletResponseImpl;
import io.undertow.util.Headers;
import jakarta.servlet.AsyncContext;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** WildFly hides XNIO's types from a deployment, so this may not use them. */
record UndertowExchange(HttpServletResponseImpl response) implements IoExchange {
  HttpServerExchange exchange() {
    return response.getExchange();
  }

  @Override
  public Executor ioThread() {
    return exchange().getIoThread();
  }

  @Override
  public boolean isOnIoThread() {
    return exchange().isInIoThread();
  }

  @Override
  public boolean hasUnreadRequest() {
    return !exchange().isRequestComplete();
  }

  @Override
  public void setContentType(String type) {
    exchange().getResponseHeaders().put(Headers.CONTENT_TYPE, type);
  }

  /** AJP's writer looks each name up, and would miss the further lists. */
  @Override
  public void addHeader(String name, String value) {
    if (exchange().getConnection() instanceof AjpServerConnection
        || !UndertowHeaders.addBeyondFirstList(exchange().getResponseHeaders(), name, value)) {
      response.addHeader(name, value);
    }
  }

  @Override
  public void whenEnded(Runnable action) {
    if (exchange().isComplete()) {
      action.run();
      return;
    }
    exchange()
        .addExchangeCompleteListener(
            (ended, next) -> {
              action.run();
              next.proceed();
            });
  }

  @Override
  public boolean maySend(AsyncContext async) {
    synchronized (async) {
      return async instanceof AsyncContextImpl context
          && context.isInitialRequestDone()
          && !response.isCommitted();
    }
  }

  @Override
  public void send(Body body, Runnable onSent, Consumer<Throwable> onFailure) {
    // The declared length has no room for what a filter may have written.
    response.resetBuffer();
    new UndertowSender(body, onSent, onFailure)
        .onComplete(exchange(), new AsyncSenderImpl(exchange()));
  }

  @Override
  public void drop() {
    if (!exchange().isResponseComplete()) {
      close();
    }
  }

  @Override
  public void close() {
    ServerConnection connection = exchange().getConnection();
    try {
      if (connection instanceof Http2ServerConnection) {
        // Its own close() fails for the request that upgraded the connection to HTTP/2.
        ((Closeable) Internals.follow(connection, "responseChannel")).close();
      } else {
        connection.close();
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This release of Undertow has changed Http2ServerConnection", e);
    } catch (IOException e) {
      Log.debug("A connection did not close cleanly", "error", e);
    }
  }
}
