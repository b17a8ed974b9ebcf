package dev.oxphp.engine.pool;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.Responder;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.trace.Trace;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A submitted request, and the right to answer it, which only the first taker gets. */
public final class Job {
  private final PhpRequest request;
  private final Responder responder;
  private final long submittedAtNanos = System.nanoTime();
  private final AtomicBoolean answered = new AtomicBoolean();

  /** On the pool's {@link WaitClock}. */
  long queuedAtNanos;

  public Job(PhpRequest request, Responder responder) {
    this.request = request;
    this.responder = responder;
    noteQueued();
  }

  void noteQueued() {
    Trace trace = request.trace();
    if (trace != null) {
      trace.queued();
    }
  }

  /** Tells its trace, as do the next two. */
  public void noteStarted(int worker) {
    Trace trace = request.trace();
    if (trace != null) {
      trace.started(worker);
    }
  }

  public void noteFailed(Enum<?> cause) {
    Trace trace = request.trace();
    if (trace != null) {
      trace.failed(cause);
    }
  }

  public void noteEnded() {
    Trace trace = request.trace();
    if (trace != null) {
      trace.ended();
    }
    responder.ended();
  }

  public PhpRequest request() {
    return request;
  }

  public Responder responder() {
    return responder;
  }

  public long ageNanos() {
    return System.nanoTime() - submittedAtNanos;
  }

  /** Drops the response if another came first. */
  public void answer(PhpResponse response) {
    if (answered.getAndSet(true)) {
      response.body().close();
      return;
    }
    try {
      responder.respond(response);
    } catch (RuntimeException e) {
      response.body().close();
      Log.error("The server could not take a response", "request_id", request, "error", e);
    }
  }

  /** Offers the server a 103, unless the request has been answered. */
  public void hint(List<Header> headers) {
    if (!answered.get()) {
      responder.hint(headers);
    }
  }

  /** Has the server drop a stream that will not be completed. */
  public void abort() {
    try {
      responder.abort();
    } catch (RuntimeException | LinkageError e) {
      Log.error("The server could not drop a connection", "request_id", request, "error", e);
    }
  }

  /** For a request that no worker will run. */
  public void refuse(ErrorResponse error) {
    request.body().close();
    noteFailed(error);
    noteEnded();
    answer(error.response());
  }
}
