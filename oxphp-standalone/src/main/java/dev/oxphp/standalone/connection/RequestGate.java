package dev.oxphp.standalone.connection;

import static dev.oxphp.standalone.connection.ConnectionBudget.CONNECTION_BYTES;
import static dev.oxphp.standalone.connection.ConnectionBudget.EXCHANGE_BYTES;
import static dev.oxphp.standalone.connection.ConnectionBudget.TLS_BYTES;
import static dev.oxphp.standalone.connection.ConnectionBudget.UPLOAD_BYTES;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.undertow.server.HttpServerExchange;
import io.undertow.util.WorkerUtils;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.xnio.Buffers;
import org.xnio.IoUtils;
import org.xnio.StreamConnection;
import org.xnio.XnioExecutor;
import org.xnio.channels.StreamSinkChannel;
import org.xnio.conduits.AbstractStreamSourceConduit;
import org.xnio.conduits.ConduitReadableByteChannel;
import org.xnio.conduits.StreamSinkConduit;
import org.xnio.conduits.StreamSourceConduit;
import org.xnio.ssl.SslConnection;

/**
 * Stands between a connection's socket, or its TLS, and Undertow, and lets one part of a request
 * through at a time: a head once it is whole, and then the body that {@link #admit} announces.
 *
 * <p>So an unfinished head takes a known amount of memory, and Undertow never reads ahead into
 * bytes that haven't been checked. One thread at a time reads, as Undertow sees to; the timer and
 * the budget only close the connection.
 */
final class RequestGate extends AbstractStreamSourceConduit<StreamSourceConduit> {
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private enum Stage {
    /** Between requests, or inside a head. */
    HEAD,
    /** Undertow takes the head, and then has it admitted or refuses it. */
    PARSING,
    /** From then until the response is complete. */
    EXCHANGE,
    /** Nothing more is let through. */
    CLOSING
  }

  final ConnectionBudget.Account account;
  private final ConnectionBudget budget;
  private final StreamConnection connection;
  private final StreamSinkConduit socket;
  private final long headMillis;
  private final boolean secure;

  private volatile Stage stage = Stage.HEAD;
  private RawHead head = new RawHead();
  private ByteBuffer forParser = NOTHING;
  private BodyFraming body = BodyFraming.ofLength(0);
  private @Nullable HttpServerExchange exchange;
  private int bytesInParser;
  private int bytesInExchange;

  /** What came from the socket together with the end of a head or a body. */
  private ByteBuffer ahead;

  private volatile XnioExecutor.@Nullable Key deadline;
  private volatile boolean wakeupDue;

  /** The first bytes are those that have been read from the connection already. */
  RequestGate(
      StreamConnection connection, ByteBuffer first, ConnectionBudget budget, long headMillis) {
    super(connection.getSourceChannel().getConduit());
    this.budget = budget;
    this.connection = connection;
    this.socket = connection.getSinkChannel().getConduit();
    this.headMillis = headMillis;
    secure = connection instanceof SslConnection;
    ahead = first;
    account = budget.open(() -> connection.getIoThread().execute(this::drop));
  }

  /** Takes the request that Undertow made of the head. False if the heap has no room for it. */
  boolean admit(HttpServerExchange parsed, BodyFraming framing) {
    head.restore(parsed);
    bytesInExchange = EXCHANGE_BYTES + head.bytesInExchange();
    head = new RawHead();
    forParser = NOTHING;
    exchange = parsed;
    body = framing;
    stage = Stage.EXCHANGE;
    parsed.addExchangeCompleteListener(
        (ended, listeners) -> {
          exchange = null;
          bytesInExchange = 0;
          account.waitsToWrite(false);
          stage = ended.isPersistent() && body.hasEnded() ? Stage.HEAD : Stage.CLOSING;
          count();
          listeners.proceed();
        });
    return count();
  }

  /** For a request that is answered without being admitted. */
  void shut() {
    stage = Stage.CLOSING;
  }

  /** The connection has closed. */
  void release() {
    cancelDeadline();
    account.release(connection.getIoThread());
  }

  private boolean count() {
    boolean uploading = stage == Stage.EXCHANGE && !body.hasEnded();
    int bytes =
        (secure ? TLS_BYTES : CONNECTION_BYTES)
            + bytesInParser
            + bytesInExchange
            + head.heldBytes();
    return account.hold(
        bytes + ahead.capacity() + (uploading ? UPLOAD_BYTES : 0),
        stage != Stage.EXCHANGE || uploading);
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    if (account.isClosed()) {
      return -1;
    }
    int count;
    try {
      count =
          switch (stage) {
            case HEAD -> readHead(target);
            case PARSING -> giveHead(target);
            case EXCHANGE -> readBody(target);
            case CLOSING -> discard(target);
          };
    } catch (ProtocolException e) {
      refuse(e);
      throw e;
    }
    if (stage == Stage.EXCHANGE && hasBytesToGive() && isReadResumed()) {
      wakeupReads();
    }
    return count;
  }

  private int readHead(ByteBuffer target) throws IOException {
    while (!head.isComplete()) {
      if (ahead.hasRemaining()) {
        head.take(ahead);
        forgetTaken();
        continue;
      }
      ByteBuffer window = target.slice();
      // Under TLS the socket is held back instead, since decrypted bytes wake no selector.
      int count = !secure && budget.isCatchingUp() ? 0 : next.read(window);
      if (count <= 0) {
        awaitHead();
        return count;
      }
      head.take(window.flip());
      keep(window);
    }
    cancelDeadline();
    bytesInParser = Math.max(bytesInParser, head.bytesInParser());
    forParser = head.forParser();
    stage = Stage.PARSING;
    return giveHead(target);
  }

  private int giveHead(ByteBuffer target) throws ProtocolException {
    if (!forParser.hasRemaining()) {
      // Undertow has refused the request itself, and would skip its body before it answers.
      throw new ProtocolException("the Host header is missing or not valid");
    }
    return Buffers.copy(target, forParser);
  }

  private void awaitHead() {
    if (!head.isEmpty() && deadline == null && connection.isOpen()) {
      deadline =
          WorkerUtils.executeAfter(
              connection.getIoThread(), this::drop, headMillis, TimeUnit.MILLISECONDS);
    }
    count();
  }

  private void cancelDeadline() {
    XnioExecutor.Key timer = deadline;
    if (timer != null) {
      timer.remove();
      deadline = null;
    }
  }

  private int readBody(ByteBuffer target) throws IOException {
    if (body.hasEnded()) {
      return 0;
    }
    ByteBuffer window = target.slice();
    boolean early = ahead.hasRemaining();
    int count = early ? Buffers.copy(window, ahead) : next.read(window);
    if (count <= 0) {
      return count;
    }
    body.pass(window.flip());
    int passed = window.position();
    if (early) {
      ahead.position(ahead.position() - window.remaining());
      forgetTaken();
    } else {
      keep(window);
    }
    target.position(target.position() + passed);
    count();
    return passed;
  }

  private int discard(ByteBuffer target) throws IOException {
    ahead = NOTHING;
    return Math.min(0, next.read(target.slice()));
  }

  private void keep(ByteBuffer surplus) {
    if (surplus.hasRemaining()) {
      ahead = ByteBuffer.allocate(surplus.remaining()).put(surplus).flip();
    }
  }

  private void forgetTaken() {
    if (!ahead.hasRemaining()) {
      ahead = NOTHING;
    }
  }

  private boolean hasBytesToGive() {
    return ahead.hasRemaining() && (stage != Stage.EXCHANGE || !body.hasEnded());
  }

  /** Undertow closes the connection when a read fails, so the answer can't wait for it. */
  private void refuse(ProtocolException cause) throws IOException {
    stage = Stage.CLOSING;
    if (!socket.isWriteShutdown() && (exchange == null || !exchange.isResponseStarted())) {
      socket.write(badRequest(cause));
      socket.terminateWrites();
      socket.flush();
    }
  }

  static ByteBuffer badRequest(ProtocolException cause) {
    String text = "Bad Request: " + cause.getMessage() + "\n";
    return US_ASCII.encode(
        "HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Type: text/plain\r\n"
            + ("Content-Length: " + text.length() + "\r\n\r\n" + text));
  }

  private void drop() {
    IoUtils.safeClose(connection);
  }

  @Override
  public void resumeReads() {
    if (hasBytesToGive()) {
      wakeupReads();
    } else {
      super.resumeReads();
    }
  }

  /**
   * Undertow's TLS takes a hundred wake-ups in a row for a loop, so each gets a task of its own.
   */
  @Override
  public void wakeupReads() {
    if (!secure) {
      super.wakeupReads();
      return;
    }
    wakeupDue = true;
    connection.getIoThread().execute(this::wakeIfDue);
  }

  private void wakeIfDue() {
    if (wakeupDue) {
      wakeupDue = false;
      next.wakeupReads();
    }
  }

  @Override
  public void suspendReads() {
    wakeupDue = false;
    super.suspendReads();
  }

  @Override
  public boolean isReadResumed() {
    return wakeupDue || super.isReadResumed();
  }

  @Override
  public void awaitReadable() throws IOException {
    if (!hasBytesToGive()) {
      super.awaitReadable();
    }
  }

  @Override
  public void awaitReadable(long time, TimeUnit unit) throws IOException {
    if (!hasBytesToGive()) {
      super.awaitReadable(time, unit);
    }
  }

  @Override
  public long read(ByteBuffer[] targets, int offset, int length) throws IOException {
    for (int i = offset; i < offset + length; i++) {
      if (targets[i].hasRemaining()) {
        return read(targets[i]);
      }
    }
    return 0;
  }

  @Override
  public long transferTo(long position, long count, FileChannel target) throws IOException {
    return target.transferFrom(new ConduitReadableByteChannel(this), position, count);
  }

  @Override
  public long transferTo(long count, ByteBuffer through, StreamSinkChannel target)
      throws IOException {
    return IoUtils.transfer(new ConduitReadableByteChannel(this), count, through, target);
  }
}
