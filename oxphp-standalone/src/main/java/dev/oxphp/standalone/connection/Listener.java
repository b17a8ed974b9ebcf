package dev.oxphp.standalone.connection;

import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.connector.ByteBufferPool;
import io.undertow.server.AbstractServerConnection;
import io.undertow.server.DefaultByteBufferPool;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.handlers.HostHeaderHandler;
import io.undertow.server.protocol.http.HttpOpenListener;
import io.undertow.util.Headers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.xnio.ChannelListener;
import org.xnio.ChannelListeners;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.StreamConnection;
import org.xnio.Xnio;
import org.xnio.XnioWorker;
import org.xnio.channels.AcceptingChannel;

/**
 * Undertow on one address, with a gate on each connection: HTTP/1.1, or TLS with that and HTTP/2.
 * Undertow's own builder has no place for the gates.
 */
public final class Listener implements AutoCloseable {
  /**
   * What clients may take of the server.
   *
   * @param head from the first byte of a request until the end of its headers, and for a handshake
   * @param silence for a client that sends or reads nothing while the server waits for it
   * @param heapBytes for all connections together
   */
  public record Limits(Duration head, Duration silence, long heapBytes) {}

  private static final int BUFFER_BYTES = 16 << 10;
  private static final int BUFFERS_FOR_EACH_THREAD = 4;
  private static final int BACKLOG = 1000;
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  /** Undertow lets a longer number overflow. */
  private static final int MAX_LENGTH_DIGITS = 18;

  static {
    // No option can raise this limit, and Undertow reads it as its HTTP/2 is loaded.
    System.setProperty("io.undertow.http2-max-header-size", Integer.toString(RawHead.MAX_BYTES));
  }

  private final Limits limits;
  private final Consumer<HttpServerExchange> observer;
  private final HttpHandler handler;
  private final ConnectionBudget budget;
  private final Map<StreamConnection, RequestGate> gates = new ConcurrentHashMap<>();
  private final HttpOpenListener http;
  private final XnioWorker worker;
  private final AcceptingChannel<StreamConnection> server;

  /**
   * Starts to listen.
   *
   * @param tls gives each new connection its certificate; null for plain HTTP
   * @param observer sees every request, also one that is not admitted
   */
  public Listener(
      InetSocketAddress address,
      int ioThreads,
      Limits limits,
      @Nullable Supplier<SSLContext> tls,
      Consumer<HttpServerExchange> observer,
      HttpHandler handler)
      throws IOException {
    this.limits = limits;
    this.observer = observer;
    this.handler = handler;
    budget = new ConnectionBudget(limits.heapBytes);
    int silenceMillis = (int) limits.silence.toMillis();
    OptionMap common =
        OptionMap.builder()
            .set(UndertowOptions.DECODE_URL, false)
            .set(UndertowOptions.ALLOW_UNESCAPED_CHARACTERS_IN_URL, true)
            // The servlet limits the body, and PHP the number of variables.
            .set(UndertowOptions.MAX_ENTITY_SIZE, -1L)
            .set(UndertowOptions.MAX_HEADER_SIZE, RawHead.MAX_BYTES)
            .set(UndertowOptions.MAX_PARAMETERS, RawHead.MAX_BYTES)
            .set(UndertowOptions.MAX_COOKIES, RawHead.MAX_BYTES)
            .getMap();
    http =
        new HttpOpenListener(
            buffers(BUFFER_BYTES),
            OptionMap.builder()
                .addAll(common)
                .set(UndertowOptions.NO_REQUEST_TIMEOUT, silenceMillis)
                .getMap());
    ChannelListener<StreamConnection> acceptor =
        tls == null ? this::servePlain : overTls(tls, common);
    http.setRootHandler(this::admit);
    worker =
        Xnio.getInstance(Undertow.class.getClassLoader())
            .createWorker(
                OptionMap.builder()
                    .set(Options.WORKER_IO_THREADS, ioThreads)
                    .set(Options.WORKER_TASK_CORE_THREADS, 8 * ioThreads)
                    .set(Options.WORKER_TASK_MAX_THREADS, 8 * ioThreads)
                    .getMap());
    try {
      server =
          worker.createStreamConnectionServer(
              address,
              ChannelListeners.openListenerAdapter(acceptor),
              OptionMap.builder()
                  .set(Options.TCP_NODELAY, true)
                  .set(Options.REUSE_ADDRESSES, true)
                  .set(Options.BALANCING_TOKENS, 1)
                  .set(Options.BALANCING_CONNECTIONS, 2)
                  .set(Options.BACKLOG, BACKLOG)
                  .set(Options.READ_TIMEOUT, silenceMillis)
                  .getMap());
    } catch (IOException e) {
      worker.shutdownNow();
      throw e;
    }
    server.resumeAccepts();
  }

  public int port() {
    return server.getLocalAddress(InetSocketAddress.class).getPort();
  }

  long usedHeapBytes() {
    return budget.usedBytes();
  }

  private static ByteBufferPool buffers(int bytes) {
    return new DefaultByteBufferPool(true, bytes, -1, BUFFERS_FOR_EACH_THREAD);
  }

  private ChannelListener<StreamConnection> overTls(Supplier<SSLContext> tls, OptionMap common) {
    ByteBufferPool records = buffers(TlsGate.BUFFER_BYTES);
    OptionMap options = Http2Gate.options(common);
    HttpHandler withHost = HostHeaderHandler.WRAPPER.wrap(handler);
    Consumer<StreamConnection> serveHttp2 =
        connection ->
            new Http2Gate(connection, http.getBufferPool(), options, budget, limits)
                .open(observer, withHost);
    return socket ->
        new TlsGate(socket, budget)
            .open(tls.get(), records, limits.head.toMillis(), this::serveHttp1, serveHttp2);
  }

  private void servePlain(StreamConnection socket) {
    LazySuspension.install(socket.getSourceChannel());
    serveHttp1(socket, NOTHING);
  }

  private void serveHttp1(StreamConnection connection, ByteBuffer first) {
    RequestGate gate = new RequestGate(connection, first, budget, limits.head.toMillis());
    gates.put(connection, gate);
    connection.getSourceChannel().setConduit(gate);
    try {
      http.handleEvent(connection);
    } finally {
      // Only now, since Undertow has replaced the listener, and may have served a request.
      ChannelListener<? super StreamConnection> undertows = connection.getCloseListener();
      connection.setCloseListener(
          closed -> {
            forget(closed, gate);
            ChannelListeners.invokeChannelListener(closed, undertows);
          });
      if (!connection.isOpen()) {
        forget(connection, gate);
      }
    }
  }

  private void forget(StreamConnection connection, RequestGate gate) {
    gates.remove(connection);
    gate.release();
  }

  private void admit(HttpServerExchange exchange) throws Exception {
    StreamConnection connection =
        ((AbstractServerConnection) exchange.getConnection()).getChannel();
    RequestGate gate = gates.get(connection);
    if (gate == null) {
      return; // It has closed.
    }
    observer.accept(exchange);
    String coding = exchange.getRequestHeaders().getFirst(Headers.TRANSFER_ENCODING);
    String length = exchange.getRequestHeaders().getFirst(Headers.CONTENT_LENGTH);
    if (length != null && length.length() > MAX_LENGTH_DIGITS) {
      refuse(gate, exchange, 400, "Bad Request: Content-Length is too large a number");
    } else if (coding != null && !exchange.isHttp11()) {
      refuse(gate, exchange, 400, "Bad Request: Transfer-Encoding needs HTTP/1.1");
    } else if (coding != null && !coding.equalsIgnoreCase("chunked")) {
      refuse(gate, exchange, 501, "Not Implemented: the only Transfer-Encoding is chunked");
    } else if (gate.admit(exchange, framingOf(exchange, coding != null))) {
      SendTimeout.watch(exchange, limits.silence.toMillis(), gate.account::waitsToWrite);
      handler.handleRequest(exchange);
    } else {
      gate.shut();
      Refusals.overloaded(exchange);
    }
  }

  private static BodyFraming framingOf(HttpServerExchange exchange, boolean chunked) {
    return chunked
        ? BodyFraming.chunked()
        : BodyFraming.ofLength(exchange.getRequestContentLength());
  }

  private static void refuse(
      RequestGate gate, HttpServerExchange exchange, int status, String text) {
    gate.shut();
    Refusals.send(exchange, status, text);
  }

  /** Closes the connections that are left, and waits for its threads. */
  @Override
  public void close() {
    IoUtils.safeClose(server);
    worker.shutdown();
    try {
      worker.awaitTermination();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
