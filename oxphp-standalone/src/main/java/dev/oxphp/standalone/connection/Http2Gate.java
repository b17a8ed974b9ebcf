package dev.oxphp.standalone.connection;

import static dev.oxphp.standalone.connection.ConnectionBudget.HTTP2_BYTES;
import static dev.oxphp.standalone.connection.ConnectionBudget.TLS_BYTES;

import dev.oxphp.engine.log.Log;
import io.undertow.UndertowOptions;
import io.undertow.connector.ByteBufferPool;
import io.undertow.connector.PooledByteBuffer;
import io.undertow.protocols.http2.AbstractHttp2StreamSourceChannel;
import io.undertow.protocols.http2.ConnectionErrorException;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.protocols.http2.Http2RstStreamStreamSourceChannel;
import io.undertow.protocols.http2.Http2Setting;
import io.undertow.protocols.http2.Http2SettingsStreamSourceChannel;
import io.undertow.protocols.http2.Http2StreamSourceChannel;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.protocol.framed.FrameHeaderData;
import io.undertow.server.protocol.http2.Http2ReceiveListener;
import io.undertow.util.WorkerUtils;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.StreamConnection;
import org.xnio.XnioExecutor;

/**
 * An HTTP/2 connection, held to the limits that {@link RequestGate} sets for HTTP/1.1. Undertow
 * announces a limit on streams without enforcing it, and its timeouts would close a connection
 * whose requests are merely slow.
 *
 * <p>Only the connection's I/O thread touches the state here. A stream counts from its head until
 * its exchange is complete, so one that was reset counts for as long as PHP has its request.
 */
final class Http2Gate extends Http2Channel {
  static final int MAX_STREAMS = 128;

  /** A browser that leaves a page resets all of its streams, and opens as many again. */
  private static final int MAX_WITH_RESET_STREAMS = 2 * MAX_STREAMS;

  /** A connection that has more left over may be closed for room, whatever runs on it. */
  private static final int MAX_LEFTOVER_BYTES = 1 << 20;

  /** Undertow never gives back the window of data that a reset stream had not read. */
  private static final int SPARE_WINDOW_BYTES = 1 << 30;

  private static final int CHECKS_PER_DEADLINE = 4;

  private final ConnectionBudget budget;
  private final ConnectionBudget.Account account;
  private final Listener.Limits limits;
  private final Http2Frames frames = new Http2Frames();
  private final Http2Leftovers leftovers = new Http2Leftovers();
  private final Map<Integer, Http2Stream> streams = new HashMap<>();

  /** The stream whose head has just arrived, until its exchange is made. */
  private @Nullable Http2Stream opening;

  private int liveStreams;
  private long idleSince = System.nanoTime();
  private boolean widened;
  private XnioExecutor.@Nullable Key timer;

  /** For a connection whose preface has been read. */
  Http2Gate(
      StreamConnection connection,
      ByteBufferPool buffers,
      OptionMap options,
      ConnectionBudget budget,
      Listener.Limits limits) {
    super(connection, "h2", buffers, null, false, false, false, options);
    CookieJoiner.installIn(this);
    this.budget = budget;
    this.limits = limits;
    account = budget.open(() -> later(() -> leave(ERROR_NO_ERROR)));
  }

  static OptionMap options(OptionMap common) {
    return OptionMap.builder()
        .addAll(common)
        .set(UndertowOptions.HTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, MAX_STREAMS)
        .set(UndertowOptions.MAX_RST_FRAMES_PER_WINDOW, 2 * Http2Leftovers.MAX_RESETS)
        .getMap();
  }

  /** The observer sees every request, and the handler those that are admitted. */
  void open(Consumer<HttpServerExchange> observer, HttpHandler handler) {
    StreamConnection connection = getUnderlyingConnection();
    connection.setCloseListener(closed -> later(this::release));
    try {
      connection.setOption(Options.READ_TIMEOUT, 0);
    } catch (IOException e) {
      IoUtils.safeClose(this);
    }
    HttpHandler root =
        exchange -> {
          observer.accept(exchange);
          admit(exchange, handler);
        };
    Http2ReceiveListener requests =
        new Http2ReceiveListener(root, getSettings(), getBufferPool().getBufferSize(), null);
    getReceiveSetter()
        .set(
            same -> {
              requests.handleEvent(this);
              afterFrame();
            });
    count();
    check();
    resumeReceives();
  }

  /** Gives Undertow one frame at a time, and no head before it is whole. */
  @Override
  protected @Nullable FrameHeaderData parseFrame(ByteBuffer data) throws IOException {
    while (data.hasRemaining()) {
      int limit = data.limit();
      FrameHeaderData frame;
      try {
        frame = super.parseFrame(data.limit(data.position() + frames.take(data)));
      } catch (RuntimeException e) {
        throw new ConnectionErrorException(ERROR_PROTOCOL_ERROR, e);
      } finally {
        data.limit(limit);
      }
      if (frame == null && frames.isWhole()) {
        throw new ConnectionErrorException(ERROR_PROTOCOL_ERROR, "A frame is incomplete");
      }
      if (frame == null) {
        break;
      }
      frames.next();
      Http2Stream uploading = frames.isData() ? streams.get(frames.stream()) : null;
      if (uploading != null) {
        uploading.hear(frames.length());
      }
      if (!frames.isInHead()) {
        return frame;
      }
    }
    return null;
  }

  @Override
  protected @Nullable AbstractHttp2StreamSourceChannel createChannel(
      FrameHeaderData frame, PooledByteBuffer data) throws IOException {
    AbstractHttp2StreamSourceChannel channel;
    try {
      channel = super.createChannel(frame, data);
    } catch (NumberFormatException e) {
      throw new ConnectionErrorException(ERROR_PROTOCOL_ERROR, e);
    }
    if (channel instanceof Http2StreamSourceChannel request) {
      begin(request);
    } else if (channel instanceof Http2RstStreamStreamSourceChannel reset) {
      later(() -> onReset(reset.getStreamId()));
    } else if (channel instanceof Http2SettingsStreamSourceChannel settings) {
      for (Http2Setting setting : settings.getSettings()) {
        if (setting.getId() == Http2Setting.SETTINGS_HEADER_TABLE_SIZE) {
          leftovers.allowTable(setting.getValue());
        }
      }
    }
    return channel;
  }

  private void begin(Http2StreamSourceChannel request) throws IOException {
    if (streams.size() >= MAX_WITH_RESET_STREAMS || account.isClosed()) {
      throw new ConnectionErrorException(ERROR_ENHANCE_YOUR_CALM, "Too many streams");
    }
    if (!widened) {
      widened = true;
      sendUpdateWindowSize(0, SPARE_WINDOW_BYTES);
    }
    leftovers.beginStream(System.nanoTime());
    opening = new Http2Stream(request, budget, this::later);
    streams.put(opening.id, opening);
    liveStreams++;
    count();
  }

  private void admit(HttpServerExchange exchange, HttpHandler handler) throws Exception {
    Http2Stream stream = Objects.requireNonNull(opening);
    opening = null;
    exchange.addExchangeCompleteListener(
        (ended, listeners) -> {
          stream.account.discard();
          later(() -> end(stream));
          listeners.proceed();
        });
    SendTimeout.watch(exchange, limits.silence().toMillis(), stream.account::waitsToWrite);
    stream.complete(exchange);
    if (!stream.isWellFormed()) {
      stream.refuse();
      Refusals.send(exchange, 400, "Bad Request: the head has a control character");
    } else if (stream.count()) {
      handler.handleRequest(exchange);
    } else {
      stream.refuse();
      Refusals.overloaded(exchange);
    }
  }

  private void afterFrame() {
    Http2Stream unserved = opening;
    if (unserved != null) {
      opening = null;
      unserved.drop();
      onReset(unserved.id);
      end(unserved);
    }
    if (frames.isInHead()) {
      count();
    }
  }

  @Override
  public void sendRstStream(int streamId, int statusCode) {
    later(
        () -> {
          if (!streams.containsKey(streamId)) {
            // Undertow has refused the head before this class saw it.
            leftovers.addReset(streamId, 2 * RawHead.MAX_BYTES, System.nanoTime());
          }
          onReset(streamId);
        });
    super.sendRstStream(streamId, statusCode);
  }

  private void onReset(int streamId) {
    Http2Stream stream = streams.get(streamId);
    if (stream != null && !stream.isReset()) {
      retire(stream);
      leftovers.addReset(streamId, stream.bytes, System.nanoTime());
      if (stream.isSending()) {
        leftovers.addUnsent(stream.bytes);
      }
      stopSending(stream);
    }
    if (leftovers.hasTooManyResets() || (!count() && leftovers.bytes() > MAX_LEFTOVER_BYTES)) {
      leave(ERROR_ENHANCE_YOUR_CALM);
    }
  }

  /**
   * Undertow lets a frame of a reset stream wait for a window that can't come. One that waits for
   * the socket must stay, since it may be half sent.
   */
  private void stopSending(Http2Stream reset) {
    if (!getUnderlyingConnection().getSinkChannel().isWriteResumed()) {
      reset.drop();
    }
  }

  private void retire(Http2Stream stream) {
    if (!stream.isReset()) {
      stream.markReset();
      liveStreams--;
      idleSince = System.nanoTime();
    }
  }

  private void end(Http2Stream stream) {
    retire(stream);
    streams.remove(stream.id);
    stream.account.discard();
    count();
  }

  private boolean count() {
    long bytes = TLS_BYTES + HTTP2_BYTES + frames.bytesInParser() + leftovers.bytes();
    return account.hold(bytes, liveStreams == 0 || leftovers.bytes() > MAX_LEFTOVER_BYTES);
  }

  private void check() {
    long now = System.nanoTime();
    long silence = limits.silence().toNanos();
    if (!isOpen()
        || (liveStreams == 0 && now - idleSince > silence)
        || (frames.isInHead() && now - frames.headBeganAt() > limits.head().toNanos())) {
      leave(ERROR_NO_ERROR);
      return;
    }
    for (Http2Stream stream : List.copyOf(streams.values())) {
      if (stream.isReset()) {
        stopSending(stream);
      } else if (stream.hasWaitedForBody(silence)) {
        stream.drop();
      }
    }
    long millis = Math.min(limits.head().toMillis(), limits.silence().toMillis());
    timer =
        WorkerUtils.executeAfter(
            getIoThread(), this::check, millis / CHECKS_PER_DEADLINE, TimeUnit.MILLISECONDS);
  }

  /** Waits for no client that doesn't read. */
  private void leave(int code) {
    if (isOpen()) {
      sendGoAway(code);
    }
    release();
  }

  private void release() {
    IoUtils.safeClose(this);
    if (timer != null) {
      timer.remove();
    }
    account.release(getIoThread());
    for (Http2Stream stream : streams.values()) {
      stream.account.release(getIoThread());
    }
  }

  /** Undertow calls in from any thread, and in the middle of its own changes. */
  private void later(Runnable task) {
    try {
      getIoThread().execute(task);
    } catch (RejectedExecutionException e) {
      Log.debug("An HTTP/2 connection has ended with the server");
    }
  }
}
