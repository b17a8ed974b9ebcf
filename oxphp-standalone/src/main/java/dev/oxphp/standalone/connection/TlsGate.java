package dev.oxphp.standalone.connection;

import static dev.oxphp.standalone.connection.ConnectionBudget.CONNECTION_BYTES;
import static dev.oxphp.standalone.connection.ConnectionBudget.HANDSHAKE_BYTES;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.oxphp.engine.log.Log;
import io.undertow.connector.ByteBufferPool;
import io.undertow.protocols.ssl.UndertowXnioSsl;
import io.undertow.util.WorkerUtils;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.StreamConnection;
import org.xnio.XnioExecutor;
import org.xnio.conduits.AbstractStreamSourceConduit;
import org.xnio.conduits.StreamSourceConduit;
import org.xnio.ssl.SslConnection;

/**
 * Stands between a socket and Undertow's TLS. It keeps the connection's account and deadline until
 * the client begins to speak HTTP, and then hands it to the gate of that version.
 *
 * <p>Only the connection's I/O thread enters it before that.
 */
final class TlsGate extends AbstractStreamSourceConduit<StreamSourceConduit> {
  /** The largest record, as Java counts it, fits in a buffer of this size. */
  static final int BUFFER_BYTES = 17 << 10;

  private static final String HTTP_2 = "h2";
  private static final List<String> PROTOCOLS = List.of(HTTP_2, "http/1.1");
  private static final byte[] PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(US_ASCII);
  private static final int TURN_BYTES = 256 << 10;
  private static final long REST_NANOS = TimeUnit.MICROSECONDS.toNanos(100);

  static {
    // A client could otherwise make the server sign over and over. Read at the first handshake.
    System.setProperty("jdk.tls.rejectClientInitiatedRenegotiation", "true");
  }

  private final StreamConnection socket;
  private final ConnectionBudget budget;
  private final ConnectionBudget.Account account;
  private final ByteBuffer first = ByteBuffer.allocate(PREFACE.length).limit(1);
  private XnioExecutor.@Nullable Key deadline;
  private boolean greeted;
  private int bytesInTurn;
  private long turnEndedAt;

  TlsGate(StreamConnection socket, ConnectionBudget budget) {
    super(socket.getSourceChannel().getConduit());
    this.socket = socket;
    this.budget = budget;
    account = budget.open(() -> socket.getIoThread().execute(this::drop));
  }

  /**
   * @param http1 gets the connection, and the bytes that were read from it
   * @param http2 gets it once the preface has been read
   */
  void open(
      SSLContext context,
      ByteBufferPool buffers,
      long deadlineMillis,
      BiConsumer<StreamConnection, ByteBuffer> http1,
      Consumer<StreamConnection> http2) {
    socket.getSourceChannel().setConduit(this);
    SslConnection connection =
        new UndertowXnioSsl(socket.getWorker().getXnio(), OptionMap.EMPTY, buffers, context)
            .wrapExistingConnection(socket, OptionMap.EMPTY, false);
    SSLEngine engine = UndertowXnioSsl.getSslEngine(connection);
    restrict(engine);
    socket.setCloseListener(
        closed -> {
          cancelDeadline();
          account.release(socket.getIoThread());
          IoUtils.safeClose(connection);
        });
    deadline =
        WorkerUtils.executeAfter(
            socket.getIoThread(), this::drop, deadlineMillis, TimeUnit.MILLISECONDS);
    account.hold(2 * CONNECTION_BYTES, true);
    connection
        .getSourceChannel()
        .setReadListener(
            source -> {
              if (hasBegun(connection, engine)) {
                source.suspendReads();
                source.setReadListener(null);
                cancelDeadline();
                account.discard();
                if (HTTP_2.equals(engine.getApplicationProtocol())) {
                  http2.accept(connection);
                } else {
                  http1.accept(connection, first.flip());
                }
              }
            });
    connection.getSourceChannel().resumeReads();
  }

  /** To what HTTP/2 allows: forward secrecy, and ciphers that authenticate. */
  private static void restrict(SSLEngine engine) {
    engine.setEnabledProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
    engine.setEnabledCipherSuites(
        Stream.of(engine.getEnabledCipherSuites())
            .filter(name -> !name.contains("_WITH_") || name.startsWith("TLS_ECDHE_"))
            .filter(name -> !name.contains("_CBC_"))
            .toArray(String[]::new));
    engine.setHandshakeApplicationProtocolSelector(
        (same, offered) -> PROTOCOLS.stream().filter(offered::contains).findFirst().orElse(""));
  }

  /** Reading drives the handshake, so the first byte proves that it is over. */
  private boolean hasBegun(SslConnection connection, SSLEngine engine) {
    try {
      int count = connection.getSourceChannel().read(first);
      if (first.position() > 0 && HTTP_2.equals(engine.getApplicationProtocol())) {
        count = connection.getSourceChannel().read(first.limit(PREFACE.length));
      }
      boolean whole = !first.hasRemaining();
      if (count < 0
          || (whole
              && first.limit() > 1
              && !first.duplicate().flip().equals(ByteBuffer.wrap(PREFACE)))) {
        throw new ProtocolException("the client left, or did not speak the protocol that it chose");
      }
      return whole && !account.isClosed();
    } catch (IOException | RuntimeException e) {
      Log.debug("A TLS connection failed before its first request", "error", e);
      drop();
      return false;
    }
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    if (budget.isCatchingUp() || rests()) {
      return 0;
    }
    int count = next.read(target);
    bytesInTurn += Math.max(0, count);
    if (bytesInTurn >= TURN_BYTES) {
      turnEndedAt = System.nanoTime();
    }
    if (count > 0 && !greeted) {
      greeted = true;
      refusePlainHttp(target.get(target.position() - count));
      account.hold(HANDSHAKE_BYTES, true);
    }
    return count;
  }

  /** Undertow's TLS goes on reading while there are bytes, and looks at no other socket. */
  private boolean rests() {
    if (bytesInTurn >= TURN_BYTES && System.nanoTime() - turnEndedAt >= REST_NANOS) {
      bytesInTurn = 0;
    }
    return bytesInTurn >= TURN_BYTES;
  }

  private void refusePlainHttp(byte firstByte) throws IOException {
    if (firstByte >= 'A' && firstByte <= 'Z') {
      ProtocolException cause = new ProtocolException("this port speaks TLS, so use https://");
      socket.getSinkChannel().write(RequestGate.badRequest(cause));
      throw cause;
    }
  }

  private void cancelDeadline() {
    XnioExecutor.Key timer = deadline;
    if (timer != null) {
      timer.remove();
      deadline = null;
    }
  }

  private void drop() {
    IoUtils.safeClose(socket);
  }
}
