package dev.oxphp.servlet.bridge;

import dev.oxphp.engine.background.Spin;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Runs one PHP request's bean calls and statements on one thread, from the first until the request
 * ends. CDI ties a request scope to a thread, and JTA a transaction, so this lets them share those.
 *
 * <p>PHP waits for each call, so the queue holds at most one, the rollbacks and closes of what
 * earlier ones have opened, and an empty one for the end.
 */
final class BeanCallQueue {
  private final BlockingQueue<Optional<Runnable>> tasks = new LinkedBlockingQueue<>();
  private volatile @Nullable CompletableFuture<byte[]> awaited;
  private volatile @Nullable Throwable failure;

  /** Takes a thread, on which {@code context} runs the calls as their caller, in one scope. */
  void start(BeanThreads threads, Executor context, Executor scope) {
    threads.start(
        () -> {
          try {
            context.execute(() -> scope.execute(this::serve));
          } catch (RuntimeException | Error e) {
            fail(e);
          }
        },
        this::fail);
  }

  CompletableFuture<byte[]> submit(Callable<byte[]> call) {
    CompletableFuture<byte[]> answer = new CompletableFuture<>();
    awaited = answer;
    tasks.add(
        Optional.of(
            () -> {
              try {
                answer.complete(call.call());
              } catch (Exception | Error e) {
                answer.completeExceptionally(e);
              }
            }));
    Throwable cause = failure;
    if (cause != null) {
      answer.completeExceptionally(cause);
    }
    return answer;
  }

  /** Whether it never got its thread or its context. */
  boolean hasFailed() {
    return failure != null;
  }

  /** A call in progress runs to its end: an interrupt would close the channels that it uses. */
  void close() {
    tasks.add(Optional.empty());
  }

  private void fail(Throwable cause) {
    failure = cause;
    CompletableFuture<byte[]> answer = awaited;
    if (answer != null) {
      answer.completeExceptionally(cause);
    }
  }

  private void serve() {
    boolean inRun = false;
    for (Optional<Runnable> task = next(); task.isPresent(); task = next()) {
      task.get().run();
      if (inRun) {
        // Calls tend to come in runs.
        Spin.until(() -> !tasks.isEmpty());
      }
      inRun = true;
    }
  }

  private Optional<Runnable> next() {
    while (true) {
      try {
        return tasks.take();
      } catch (InterruptedException meantForACall) {
        // Only the end of the request closes the queue.
      }
    }
  }
}
