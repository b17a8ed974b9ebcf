package dev.oxphp.servlet.bridge;

import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.values.BridgeException;
import dev.oxphp.servlet.values.Wire.Status;
import jakarta.enterprise.concurrent.ContextService;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/**
 * The threads on which beans run: the container's managed ones, if it has Jakarta Concurrency.
 *
 * <p>The container's own executor won't do, since by default a few slow calls would fill it.
 */
final class BeanThreads implements AutoCloseable {
  /** Beyond one for each request that the pool can carry: for calls that outlive theirs. */
  private static final int SPARE_THREADS = 256;

  private static final int IDLE_SECONDS = 30;
  private static final Executor DIRECTLY = Runnable::run;

  private final Supplier<Executor> contexts;
  private final ThreadPoolExecutor pool;

  /** A thread that a PHP worker started would share its umask, which scripts can change. */
  private final ThreadPoolExecutor starter;

  /** Call this on a thread of the deployment. {@code contexts} is null for the container's. */
  BeanThreads(int requestCapacity, @Nullable Supplier<Executor> contexts) {
    this.contexts = contexts == null ? containersContexts() : contexts;
    ThreadFactory factory =
        lookUp("java:comp/DefaultManagedThreadFactory") instanceof ThreadFactory managed
            ? managed
            : plainThreads();
    int limit = requestCapacity + SPARE_THREADS;
    pool =
        new ThreadPoolExecutor(
            0, limit, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), factory);
    starter =
        new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(limit), factory);
    starter.prestartCoreThread();
  }

  private static Supplier<Executor> containersContexts() {
    Object service = lookUp("java:comp/DefaultContextService");
    return service == null ? () -> DIRECTLY : new ContainerContexts(service);
  }

  @SuppressWarnings("BanJNDI") // The names are constants, and the container's own.
  private static @Nullable Object lookUp(String name) {
    try {
      return InitialContext.doLookup(name);
    } catch (NamingException none) {
      return null;
    }
  }

  private static ThreadFactory plainThreads() {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    AtomicInteger count = new AtomicInteger();
    return task -> {
      Thread thread = new Thread(null, task, "oxphp-bean-" + count.incrementAndGet(), 0, false);
      thread.setContextClassLoader(loader);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Returns what runs a task, on any thread, with this thread's identity and JNDI names. */
  Executor captureContext() {
    return contexts.get();
  }

  /** Runs the task at once on a thread of its own, or says why not. */
  void start(Runnable task, Consumer<Throwable> onFailure) {
    if (!pool.getQueue().offer(task)) {
      submit(starter, () -> submit(pool, task, onFailure), onFailure);
    }
  }

  private void submit(Executor executor, Runnable task, Consumer<Throwable> onFailure) {
    try {
      executor.execute(task);
    } catch (RejectedExecutionException e) {
      onFailure.accept(
          new BridgeException(
              Status.UNAVAILABLE,
              pool.isShutdown()
                  ? "The application has stopped"
                  : "All " + pool.getMaximumPoolSize() + " threads for bean calls are busy"));
    } catch (RuntimeException | OutOfMemoryError e) {
      onFailure.accept(e);
    }
  }

  /** Interrupts the calls that have outlived their requests. */
  @Override
  public void close() {
    starter.shutdown();
    pool.shutdown();
    try {
      // The last requests' scopes are being destroyed, which an interrupt would disturb.
      if (!pool.awaitTermination(1, TimeUnit.SECONDS)) {
        Log.warn("Interrupting bean calls that are still running", "calls", pool.getActiveCount());
        pool.shutdownNow();
        pool.awaitTermination(1, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      pool.shutdownNow();
      Thread.currentThread().interrupt();
    }
  }

  /** A class of its own, because only a full Jakarta EE server has the type that it uses. */
  private static final class ContainerContexts implements Supplier<Executor> {
    private final ContextService service;

    ContainerContexts(Object service) {
      this.service = (ContextService) service;
    }

    @Override
    public Executor get() {
      return service.createContextualProxy(DIRECTLY, Executor.class);
    }
  }
}
