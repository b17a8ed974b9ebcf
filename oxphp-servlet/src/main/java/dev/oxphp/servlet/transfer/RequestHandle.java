package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.Login;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.ResponseBody;
import dev.oxphp.servlet.container.Container;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * PHP's access to the container's request, which lasts until the response is complete.
 *
 * <p>PHP's tasks on the request run one after another, and the response queues behind them, so the
 * container never sends headers while a task adds a cookie. The container may also end the request
 * by itself, and then reuse its objects for another client. So each task runs under the monitor,
 * and {@link #end} takes that monitor before the transfer lets go.
 */
public final class RequestHandle {
  private static final CompletableFuture<?> NO_TASK = CompletableFuture.completedFuture(null);

  /** A responder that has a handle once its request has gone to PHP. */
  public interface Owner {
    @Nullable RequestHandle handle();
  }

  /** A caller's context with something in it that must last as long as PHP may use it. */
  public interface Lender {
    /** The stage may complete on a thread that must not block. */
    void lendUntil(CompletionStage<Void> phpHasEnded);
  }

  /** It is too late for what was asked. */
  public static final class Expired extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Expired(String message) {
      super(message, null, false, false);
    }
  }

  private final Container container;
  private final @Nullable Login login;
  private final Executor callersContext;
  private final AtomicReference<CompletableFuture<?>> lastTask = new AtomicReference<>(NO_TASK);
  private final CompletableFuture<Void> phpHasEnded = new CompletableFuture<>();
  private @Nullable HttpServletRequest request;
  private volatile boolean submitted;
  private volatile Executor containerThread = Runnable::run;
  private volatile boolean holdsThread;
  private volatile boolean begun;
  private volatile boolean complete;

  RequestHandle(
      Container container,
      HttpServletRequest request,
      @Nullable Login login,
      Executor callersContext) {
    this.container = container;
    this.request = request;
    this.login = login;
    this.callersContext = callersContext;
    if (callersContext instanceof Lender lender) {
      lender.lendUntil(phpHasEnded);
    }
  }

  void wentToPhp() {
    submitted = true;
  }

  void leftPhp() {
    phpHasEnded.complete(null);
  }

  /** Says where tasks run; {@code held} if that is the thread that brought the request. */
  void runTasksOn(Executor thread, boolean held) {
    containerThread = thread;
    holdsThread = held;
  }

  public Container container() {
    return container;
  }

  public @Nullable String user() {
    return login == null ? null : login.user();
  }

  /** Runs a task at once, as the request's user. It stays valid after the response. */
  public Executor callersContext() {
    return callersContext;
  }

  /** Whether the container could finish the request at any moment, or has done so. */
  public boolean mayBeEnding() {
    return begun || complete;
  }

  /**
   * For what is quick and changes nothing. A filter's wrapper may rely on its thread, so this uses
   * that one unless it is busy with a stream's client.
   */
  public <T> CompletableFuture<T> read(Function<HttpServletRequest, T> task) {
    return enqueue(task, holdsThread && !begun ? containerThread : Runnable::run);
  }

  /** For what may be slow, or may add a header to the response. */
  public <T> CompletableFuture<T> change(Function<HttpServletRequest, T> task) {
    return begun
        ? CompletableFuture.failedFuture(new Expired("The response's headers have been sent"))
        : enqueue(task, containerThread);
  }

  /** For what writes to the client. Later tasks and the response wait for the task's result too. */
  @SuppressWarnings("FutureReturnValueIgnored") // The inner future is composed, not lost.
  CompletableFuture<Void> writeFirst(Supplier<CompletableFuture<Void>> task) {
    CompletableFuture<Void> written = change(same -> task.get()).thenCompose(result -> result);
    var unused = lastTask.updateAndGet(last -> CompletableFuture.allOf(last, written));
    return written;
  }

  private <T> CompletableFuture<T> enqueue(Function<HttpServletRequest, T> task, Executor thread) {
    CompletableFuture<T> result = new CompletableFuture<>();
    CompletableFuture<?> previous = lastTask.getAndSet(result);
    if (complete) {
      result.completeExceptionally(expired());
      return result;
    }
    after(
        previous,
        () -> {
          try {
            thread.execute(() -> run(task, result));
          } catch (RuntimeException e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }

  private <T> void run(Function<HttpServletRequest, T> task, CompletableFuture<T> result) {
    try {
      result.complete(use(task));
    } catch (RuntimeException | Error e) {
      result.completeExceptionally(e);
    }
  }

  private synchronized <T> T use(Function<HttpServletRequest, T> task) {
    if (request == null) {
      throw expired();
    }
    return task.apply(request);
  }

  /** Sends the response now, or after a task that PHP has stopped waiting for. Never blocks. */
  void beforeSending(PhpResponse response, Runnable send) {
    CompletableFuture<?> last = Objects.requireNonNull(lastTask.get());
    begun = true;
    if (response.body().length() != ResponseBody.STREAMED) {
      complete = true;
    }
    after(last, send);
  }

  /** Returns when nothing uses the request, and nothing will. */
  void end() {
    complete = true;
    synchronized (this) {
      request = null;
    }
    if (!submitted) {
      leftPhp();
    }
    // The container may have dropped a task that it had accepted.
    CompletableFuture<?> last = Objects.requireNonNull(lastTask.get());
    if (!last.isDone()) {
      last.completeExceptionally(expired());
    }
  }

  private static void after(CompletableFuture<?> task, Runnable action) {
    if (task.isDone()) {
      action.run();
    } else {
      var unused = task.whenComplete((result, failure) -> action.run());
    }
  }

  private static Expired expired() {
    return new Expired("The response is complete, so the container's request can't be read");
  }
}
