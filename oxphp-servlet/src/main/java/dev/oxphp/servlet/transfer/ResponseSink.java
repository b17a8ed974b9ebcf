package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.trace.Origin;
import dev.oxphp.servlet.container.Container;
import dev.oxphp.servlet.container.IoExchange;
import dev.oxphp.servlet.http.RequestIds;
import dev.oxphp.servlet.http.ResponseHead;
import dev.oxphp.servlet.tracing.RequestTrace;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.ServletResponseWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The servlet response of one request, and the one place that sets its status and headers.
 *
 * @param exchange null behind a filter's wrapper, and in a container that has none
 */
record ResponseSink(
    HttpServletResponse response,
    Container container,
    @Nullable IoExchange exchange,
    DispatcherType dispatch,
    String protocol,
    String method,
    String id,
    @Nullable RequestTrace trace,
    Traffic traffic,
    long arrivedAtNanos)
    implements Origin {
  /** The container's own response, beneath those of filters. */
  private HttpServletResponse unwrapped() {
    ServletResponse inner = response;
    while (inner instanceof ServletResponseWrapper wrapper) {
      inner = wrapper.getResponse();
    }
    return inner instanceof HttpServletResponse own ? own : response;
  }

  /** Cuts a response that has begun. If this is false, the servlet must throw instead. */
  boolean cut() {
    HttpServletResponse own = unwrapped();
    return own.isCommitted() && container.cut(own, protocol);
  }

  /** The standalone server calls the servlet on its I/O threads. */
  boolean mayBlock() {
    return exchange == null || !exchange.isOnIoThread();
  }

  /** Undertow would wait for ever for a client that doesn't read. The others have a timeout. */
  void dropClient() {
    IoExchange own = container.exchangeOf(unwrapped());
    if (own != null) {
      own.drop();
    }
  }

  /** Sends a 103, unless it is too late. The result completes when the response may follow. */
  CompletableFuture<Void> hint(List<Header> hints) {
    return dispatch == DispatcherType.INCLUDE || unwrapped().isCommitted()
        ? CompletableFuture.completedFuture(null)
        : container.hint(unwrapped(), hints);
  }

  ResponseHead headOf(PhpResponse answer) {
    return ResponseHead.of(answer, method, id);
  }

  /**
   * Sets the status and headers. An included resource has no say in them.
   *
   * @return whether the body should follow
   */
  boolean begin(ResponseHead head) throws IOException {
    try {
      if (dispatch != DispatcherType.INCLUDE) {
        set(head);
      }
    } catch (RuntimeException e) {
      // Behind a filter's wrapper, Undertow takes no more than 127 headers of one name, for one.
      Log.error("The container refused the response's headers", "request_id", this, "error", e);
      response.reset();
      response.setStatus(500);
      response.setHeader(RequestIds.HEADER, id);
      responded(500);
      return false;
    }
    if (head.isOpenEnded()) {
      makeCutsVisible();
    }
    responded(head.status());
    return head.hasBody();
  }

  /** Counts the response, which begins now. */
  void responded(int status) {
    traffic.responded(status, arrivedAtNanos);
    if (trace != null) {
      trace.responded(status);
    }
  }

  /** Containers end a body by closing if they may, and then a cut looks like the end. */
  private void makeCutsVisible() {
    HttpServletResponse own = unwrapped();
    if (protocol.equals("HTTP/1.0")) {
      container.resetAtClose(own, true);
    } else if (protocol.equals("HTTP/1.1") && !own.isCommitted()) {
      container.sendInChunks(own);
    }
  }

  /** Called once all of the body has been written. */
  void end(ResponseHead head) {
    if (head.isOpenEnded() && protocol.equals("HTTP/1.0")) {
      container.resetAtClose(unwrapped(), false);
    }
  }

  private void set(ResponseHead head) throws IOException {
    // An error page keeps the error's status unless it chooses another.
    if (dispatch != DispatcherType.ERROR || head.status() != 200) {
      response.setStatus(head.status());
    }
    // A charset that a filter or the deployment chose would be appended to the content type.
    response.setCharacterEncoding(null);
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Header header : head.headers()) {
      if (header.name().equalsIgnoreCase("Connection") && !protocol.startsWith("HTTP/1")) {
        continue; // To an HTTP/2 client, this header is a protocol error.
      }
      // PHP's header replaces a filter's, except for the two that are lists by nature.
      boolean list =
          header.name().equalsIgnoreCase("Set-Cookie") || header.name().equalsIgnoreCase("Vary");
      if (header.name().equalsIgnoreCase("Content-Type") && exchange != null) {
        exchange.setContentType(header.value());
      } else if (!list && seen.add(header.name())) {
        response.setHeader(header.name(), header.value());
      } else if (exchange != null) {
        exchange.addHeader(header.name(), header.value());
      } else {
        response.addHeader(header.name(), header.value());
      }
    }
    if (head.contentLength() != ResponseHead.UNDECLARED) {
      response.setContentLengthLong(head.contentLength());
    } else if (!head.hasBody()) {
      // Committing now keeps the container from declaring a length of 0.
      response.flushBuffer();
    }
  }

  /** Not the stream's own {@code flush()}, in which Undertow hides that the client has left. */
  void flush() throws IOException {
    response.flushBuffer();
  }
}
