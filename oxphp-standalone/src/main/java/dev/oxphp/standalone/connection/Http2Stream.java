package dev.oxphp.standalone.connection;

import static dev.oxphp.standalone.connection.ConnectionBudget.EXCHANGE_BYTES;
import static dev.oxphp.standalone.connection.ConnectionBudget.UPLOAD_BYTES;

import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2HeadersStreamSinkChannel;
import io.undertow.protocols.http2.Http2StreamSourceChannel;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.HeaderMap;
import io.undertow.util.HeaderValues;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.xnio.IoUtils;

/** One request of an HTTP/2 connection, with an account of its own in the budget. */
final class Http2Stream {
  /** A frame of fewer bytes takes more for its objects than for its data. */
  private static final int FRAME_BYTES = 256;

  /** As many as fit in the buffers that Undertow leaves unread. */
  private static final int MOST_SMALL_FRAMES = 32 << 10;

  final ConnectionBudget.Account account;
  final int id;

  /** What the request takes, apart from its body and its response. */
  final int bytes;

  private final Http2StreamSourceChannel request;
  private final Http2HeadersStreamSinkChannel response;
  private final String target;
  private long heardAt = System.nanoTime();
  private volatile int smallFrames;
  private volatile boolean uploading;
  private volatile boolean refused;
  private boolean reset;

  Http2Stream(Http2StreamSourceChannel request, ConnectionBudget budget, Executor ioThread) {
    this.request = request;
    response = request.getResponseChannel();
    id = request.getStreamId();
    target = Objects.requireNonNullElse(request.getHeaders().getFirst(Http2Channel.PATH), "");
    bytes = EXCHANGE_BYTES + bytesOf(request.getHeaders());
    account = budget.open(() -> ioThread.execute(this::evict));
    uploading = request.isOpen();
    request.addCloseTask(
        read -> {
          uploading = false;
          count();
        });
  }

  /** Undertow makes objects of each cookie, and of each parameter of the path and the query. */
  private static int bytesOf(HeaderMap headers) {
    int sum = 0;
    for (HeaderValues values : headers) {
      for (String value : values) {
        long items = 1 + value.chars().filter(letter -> letter == ';' || letter == '&').count();
        sum += 3 * (values.getHeaderName().length() + value.length());
        sum += RawHead.ITEM_BYTES * (int) items;
      }
    }
    return sum;
  }

  /** False for what no head of HTTP/1.1 could hold, which Undertow lets through here. */
  boolean isWellFormed() {
    for (HeaderValues values : request.getHeaders()) {
      for (String value : values) {
        if (value.indexOf('\r') >= 0 || value.indexOf('\n') >= 0 || value.indexOf(0) >= 0) {
          return false;
        }
      }
    }
    return target.chars().noneMatch(letter -> letter <= ' ' || letter == 0x7f);
  }

  /** Makes the exchange what HTTP/1.1 over TLS would have given. */
  void complete(HttpServerExchange exchange) {
    exchange.setRequestScheme("https"); // Undertow takes the client's word for it.
    int mark = target.indexOf('?');
    if (mark >= 0) {
      // With the mark, since Undertow drops one from the start.
      exchange.setQueryString(target.substring(mark));
      exchange.getQueryParameters().clear();
    }
    CookieJoiner.join(exchange.getRequestHeaders());
  }

  /** False if the heap has no room for the request. */
  boolean count() {
    int upload = uploading ? UPLOAD_BYTES + FRAME_BYTES * smallFrames : 0;
    return account.hold(bytes + upload, uploading || refused);
  }

  /** It is answered without being served, so it may go when room is needed. */
  void refuse() {
    refused = true;
    count();
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the I/O thread writes.
  void hear(int frameBytes) {
    heardAt = System.nanoTime();
    if (frameBytes < FRAME_BYTES) {
      smallFrames = Math.min(MOST_SMALL_FRAMES, smallFrames + 1);
    }
    count();
  }

  boolean hasWaitedForBody(long nanos) {
    return uploading && !reset && System.nanoTime() - heardAt > nanos;
  }

  void markReset() {
    reset = true;
  }

  boolean isReset() {
    return reset;
  }

  /** Whether a frame of its response is queued, for the socket or for the client's window. */
  boolean isSending() {
    return response.isReadyForFlush();
  }

  private void evict() {
    drop();
    account.release(request.getIoThread());
  }

  /** Resets the stream, and fails whatever reads or writes it. */
  void drop() {
    IoUtils.safeClose(response);
    IoUtils.safeClose(request);
  }
}
