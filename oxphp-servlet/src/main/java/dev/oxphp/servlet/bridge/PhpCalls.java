package dev.oxphp.servlet.bridge;

import dev.oxphp.engine.exchange.Invocation;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.Responder;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.servlet.PhpCallException;
import dev.oxphp.servlet.PhpCallException.Reason;
import dev.oxphp.servlet.http.RequestIds;
import dev.oxphp.servlet.tracing.RequestTrace;
import dev.oxphp.servlet.tracing.Tracing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends one deployment's calls from Java to its PHP, from any thread. */
final class PhpCalls implements AutoCloseable {
  private static final ThreadLocal<Boolean> IN_BEAN = new ThreadLocal<>();

  private final BiConsumer<PhpRequest, Responder> engine;

  /** For the code that waits on a stage, which must not run on a worker's thread. */
  private final BeanThreads threads;

  private final Tracing tracing;
  private final BooleanSupplier inTransaction;

  PhpCalls(
      BiConsumer<PhpRequest, Responder> engine,
      BeanThreads threads,
      Tracing tracing,
      BooleanSupplier inTransaction) {
    this.inTransaction = inTransaction;
    this.engine = engine;
    this.threads = threads;
    this.tracing = tracing;
  }

  /** Runs what PHP has called, so that the pool can tell that a worker waits for its calls. */
  static <T> T forPhp(Callable<T> bean) throws Exception {
    IN_BEAN.set(true);
    try {
      return bean.call();
    } finally {
      IN_BEAN.remove();
    }
  }

  /** Returns the call when it has ended. */
  PhpCall call(String label, byte[] question) {
    try {
      return send(label, question, IN_BEAN.get() != null).ended.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PhpCallException(
          Reason.FAILED, label + "(): The caller was interrupted, and the call runs on.");
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Completes the future with what {@code result} makes of the call, as the same caller. */
  CompletableFuture<@Nullable Object> start(
      String label, byte[] question, Function<PhpCall, @Nullable Object> result) {
    Executor context = threads.captureContext();
    PhpCall call = send(label, question, false);
    CompletableFuture<@Nullable Object> future = new CompletableFuture<>();
    AtomicBoolean begun = new AtomicBoolean();
    Runnable complete =
        () -> {
          try {
            if (!begun.getAndSet(true)) {
              future.complete(result.apply(call));
            }
          } catch (RuntimeException | Error e) {
            future.completeExceptionally(e);
          }
        };
    RequestTrace trace = call.trace;
    Runnable finish = trace == null ? complete : () -> trace.runAsCaller(complete);
    Runnable asCaller =
        () -> {
          try {
            context.execute(finish);
          } finally {
            finish.run(); // A container that is stopping refuses the context.
          }
        };
    // Without a thread, it is better to hold up a worker than to lose its result.
    var unused = call.ended.thenRun(() -> threads.start(asCaller, refusal -> finish.run()));
    return future;
  }

  private PhpCall send(String label, byte[] question, boolean nested) {
    Spool body = new Spool();
    try {
      body.append(ByteBuffer.wrap(question));
    } catch (IOException e) {
      body.close();
      throw new PhpCallException(Reason.NOT_RUN, label + "(): Can't store the arguments: " + e);
    }
    String id = RequestIds.choose(null);
    PhpCall call =
        new PhpCall(label, body, nested, inTransaction.getAsBoolean(), tracing.ofCall(label, id));
    engine.accept(Invocation.request(id, label, body, call.trace), call);
    return call;
  }

  /** Call this once PHP has stopped. */
  @Override
  public void close() {
    threads.close();
  }
}
