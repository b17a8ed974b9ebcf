package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.Responder;
import dev.oxphp.engine.exchange.ResponseBody;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.container.IoExchange;
import dev.oxphp.servlet.http.ResponseHead;
import dev.oxphp.servlet.transfer.ReadyWriter.Progress;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Receives and sends without holding a thread while it waits for the client or for PHP.
 *
 * <p>Three parties race: container threads that read and write, the PHP worker that announces the
 * response and each streamed piece, and the container ending the request after an error. The
 * monitor guards all use of the servlet's streams, and {@code ended} is set under it before the
 * container may reuse them. Containers call listeners while holding locks of their own, so {@link
 * AsyncContext} is never called with the monitor held.
 */
final class AsyncTransfer implements Responder, RequestHandle.Owner, WriteListener {
  private static final String BROKEN_OFF = AsyncTransfer.class.getName();

  private final ResponseSink sink;
  private final @Nullable IoExchange exchange;
  private final ServletOutputStream output;
  private final AsyncContext async;
  private final Executor sendingThread;
  private final Runnable onEnd;

  private volatile boolean ended;
  private volatile boolean refused;
  private volatile @Nullable Receiver receiver;
  private volatile @Nullable ReadyWriter writer;
  private volatile @Nullable RequestHandle handle;
  private @Nullable Upload upload;
  private @Nullable PhpResponse response;
  private boolean waitsForPhp;

  /** Puts the request into asynchronous mode; {@code onEnd} then runs once, whatever happens. */
  AsyncTransfer(
      HttpServletRequest request, ResponseSink sink, ServletOutputStream output, Runnable onEnd) {
    this.sink = sink;
    this.exchange = sink.exchange();
    this.output = output;
    this.onEnd = onEnd;
    async = request.startAsync();
    // The engine has the deadlines, and always answers.
    async.setTimeout(0);
    async.addListener(new AsyncEnd(this::complete, this::onContainerCompleted));
    sendingThread = exchange != null ? exchange.ioThread() : async::start;
    if (exchange != null) {
      exchange.whenEnded(this::onExchangeEnded);
    }
  }

  void run(Upload upload, RequestHandle handle, BiConsumer<PhpRequest, Responder> engine) {
    handle.runTasksOn(async::start, false);
    this.handle = handle;
    if (ended) {
      handle.end();
    }
    synchronized (this) {
      this.upload = upload;
    }
    try {
      ServletInputStream input = upload.open();
      if (input == null || upload.readArrived()) {
        engine.accept(upload.finish(), this);
      } else {
        receiver = new Receiver(input, upload, this, request -> engine.accept(request, this));
        input.setReadListener(receiver);
      }
    } catch (BadBody bad) {
      refuse(bad);
    }
  }

  boolean wantsBody() {
    return !ended && !refused;
  }

  void refuse(BadBody bad) {
    if (!refused) {
      refused = true;
      respond(bad.response());
    }
  }

  @Override
  public @Nullable RequestHandle handle() {
    return handle;
  }

  @Override
  public void respond(PhpResponse answer) {
    RequestHandle current = handle;
    if (current == null) {
      send(answer);
    } else {
      current.beforeSending(answer, () -> send(answer));
    }
  }

  private void send(PhpResponse answer) {
    synchronized (this) {
      if (ended) {
        answer.body().close();
        return;
      }
      response = answer;
    }
    // Undertow calls a new listener on its own threads. Tomcat would call it on this one, the PHP
    // worker's, and go on there with the connection's next request.
    if (exchange == null) {
      // With a listener, Tomcat ends the HTTP/2 stream of a HEAD before it has sent the headers.
      runOn(sendingThread, sink.headOf(answer).hasBody() ? this::listen : this::onWritePossible);
    } else if (answer.body().length() > 0) {
      runOn(sendingThread, () -> sendWhole(exchange, answer));
    } else {
      listen();
    }
  }

  /** On Undertow's I/O thread. Undertow reuses no request object, so this needs no monitor. */
  private void sendWhole(IoExchange exchange, PhpResponse answer) {
    ResponseHead head = sink.headOf(answer);
    if (ended || !head.hasBody() || !exchange.maySend(async)) {
      listen();
      return;
    }
    try {
      if (sink.begin(head)) {
        Pieces body = new Pieces(answer.body(), head.contentLength(), sink);
        exchange.send(body::poll, this::onSent, this::onUnsent);
      } else {
        onSent();
      }
    } catch (IOException | RuntimeException e) {
      onUnsent(e);
    }
  }

  private void onUnsent(Throwable error) {
    sink.dropClient();
    onError(error);
  }

  @Override
  public void abort() {
    if (exchange != null) {
      runOn(sendingThread, this::drop);
    }
  }

  private void drop() {
    synchronized (this) {
      if (ended) {
        return;
      }
      sink.dropClient();
      try {
        // What is still buffered fails here. At completion Undertow would log that as an error.
        output.close();
      } catch (IOException e) {
        Log.debug("A response was not sent in full", "request_id", sink, "error", e);
      }
    }
    complete();
  }

  private void listen() {
    try {
      if (!ended) {
        output.setWriteListener(this);
      }
    } catch (RuntimeException e) {
      onError(e);
    }
  }

  private void runOn(Executor thread, Runnable task) {
    try {
      if (!ended) {
        thread.execute(task);
      }
    } catch (RuntimeException e) {
      onError(e);
    }
  }

  @Override
  public void onWritePossible() {
    ResponseBody body;
    Progress progress;
    try {
      synchronized (this) {
        if (ended || waitsForPhp) {
          return;
        }
        PhpResponse answer = Objects.requireNonNull(response);
        body = answer.body();
        ReadyWriter current =
            Objects.requireNonNullElseGet(writer, () -> new ReadyWriter(sink, output, answer));
        writer = current;
        progress = current.write();
        waitsForPhp = progress == Progress.WAITS_FOR_PHP;
      }
    } catch (ResponseBody.GivenUp e) {
      breakOff();
      return;
    } catch (IOException | RuntimeException e) {
      onError(e);
      return;
    }
    if (progress == Progress.WAITS_FOR_PHP) {
      body.whenReady(() -> runOn(sendingThread, this::resume));
    } else if (progress == Progress.SENT) {
      onSent();
    }
  }

  private void onSent() {
    if (exchange != null && exchange.hasUnreadRequest()) {
      runOn(sendingThread, () -> linger(exchange));
    } else {
      complete();
    }
  }

  private void linger(IoExchange exchange) {
    if (end()) {
      try {
        new Lingering(async, sink.response(), exchange).start(receiver);
      } finally {
        onEnd.run();
      }
    }
  }

  /**
   * The Servlet API's one way to end a response visibly short is for a servlet to throw. That takes
   * a dispatch, which fails during an undeploy, so the container's own way comes first.
   */
  private void breakOff() {
    if (exchange != null) {
      abort();
    } else if (cut()) {
      complete();
    } else if (end()) {
      try {
        async.getRequest().setAttribute(BROKEN_OFF, true);
        async.dispatch();
      } finally {
        onEnd.run();
      }
    }
  }

  private synchronized boolean cut() {
    return ended || sink.cut();
  }

  /** Called first in every dispatch, to finish what {@link #breakOff} began. */
  static void throwIfBrokenOff(HttpServletRequest request) throws IOException {
    if (request.getDispatcherType() == DispatcherType.ASYNC
        && request.getAttribute(BROKEN_OFF) != null) {
      throw new ResponseBody.GivenUp();
    }
  }

  private void resume() {
    synchronized (this) {
      waitsForPhp = false;
    }
    onWritePossible();
  }

  @Override
  public void onError(Throwable error) {
    Log.debug("A response was not sent in full", "request_id", sink, "error", error);
    complete();
  }

  private void onContainerCompleted() {
    if (end()) {
      onEnd.run();
    }
  }

  private void onExchangeEnded() {
    ReadyWriter current = writer;
    if (current == null || !current.isClosing()) {
      runOn(sendingThread, this::complete);
    }
  }

  private void complete() {
    if (end()) {
      try {
        async.complete();
      } catch (IllegalStateException e) {
        Log.debug("The container ended a request first", "request_id", sink);
      } finally {
        onEnd.run();
      }
    }
  }

  /** Releases all that the request holds; true for the one caller that did. */
  private boolean end() {
    RequestHandle current = handle;
    if (current != null) {
      current.end();
    }
    PhpResponse sent;
    synchronized (this) {
      if (ended) {
        return false;
      }
      ended = true;
      sent = response;
      if (upload != null) {
        upload.close();
      }
    }
    if (sent != null) {
      sent.body().close();
    }
    return true;
  }
}
