package dev.oxphp.servlet.container;

import jakarta.servlet.AsyncContext;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request whose connection belongs to one I/O thread, as in Undertow. Such a container reuses no
 * request object, has no timeout for a client that doesn't read, and tells no servlet listener when
 * it closes a connection.
 */
public interface IoExchange {
  interface Body {
    /** The next piece, or null at the end. */
    byte @Nullable [] poll() throws IOException;
  }

  /** The one thread on which the response's non-blocking stream fails and closes quietly. */
  Executor ioThread();

  boolean isOnIoThread();

  boolean hasUnreadRequest();

  /** Through the Servlet API, {@code text/html; charset=UTF-8} would lose its space. */
  void setContentType(String type);

  /** Through the Servlet API, a name takes only 127 values. */
  void addHeader(String name, String value);

  /** Runs the action when the exchange ends in any way, or at once if it has. */
  void whenEnded(Runnable action);

  /** Whether {@link #send} may begin. Not while the servlet's call is on its way out. */
  boolean maySend(AsyncContext async);

  /** Sends a body that is all there. Call this on the I/O thread. */
  void send(Body body, Runnable onSent, Consumer<Throwable> onFailure);

  /** Closes the connection if the response is still on its way. Any thread may call this. */
  void drop();

  /** Closes the connection, or over HTTP/2 the stream. */
  void close();
}
