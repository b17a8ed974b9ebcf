package dev.oxphp.servlet.bridge;

import dev.oxphp.config.Mode;
import dev.oxphp.config.Settings;
import dev.oxphp.engine.exchange.Bridge;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.Responder;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.trace.Trace;
import dev.oxphp.servlet.database.BeanTransactions;
import dev.oxphp.servlet.database.DataSources;
import dev.oxphp.servlet.database.Directory;
import dev.oxphp.servlet.tracing.RequestTrace;
import dev.oxphp.servlet.tracing.Tracing;
import dev.oxphp.servlet.transfer.RequestHandle;
import dev.oxphp.servlet.values.BridgeException;
import dev.oxphp.servlet.values.Wire.Status;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the bridges of one application share. */
public final class Bridges implements Bridge.Source, AutoCloseable {
  private static final Executor NO_CONTEXT = Runnable::run;

  final String contextPath;
  final Function<String, @Nullable String> properties;
  final DataSources dataSources;

  private final @Nullable Beans beans;

  /** Null unless some method is marked for PHP, or a DataSource is listed. */
  private final @Nullable BeanThreads threads;

  /** Null when {@link #threads} is. */
  private final @Nullable BeanTransactions beanTransactions;

  /** For code without a client, such as the bootstrap. Nobody is logged in there. */
  private final Executor deploymentsContext;

  /** How many requests the pool can carry. */
  private final int capacity;

  /** Null unless some interface is marked as a client of PHP's. */
  private volatile @Nullable PhpCalls phpCalls;

  /** Call this on a thread of the deployment. */
  public Bridges(
      String contextPath,
      Settings settings,
      Function<String, @Nullable String> properties,
      @Nullable BeanContainer container,
      Directory databases) {
    this.contextPath = contextPath;
    this.properties = properties;
    beans = container == null ? null : new Beans(container);
    boolean overlaps = settings.application().mode() == Mode.WORKER;
    capacity = settings.pool().maxWorkers() * (overlaps ? settings.overlap().maxFibers() : 1);
    dataSources = new DataSources(settings.databases(), databases);
    boolean used = !dataSources.isEmpty() || (beans != null && beans.anyIsCallable());
    threads =
        used ? new BeanThreads(capacity, container == null ? null : container.contexts()) : null;
    beanTransactions = used ? new BeanTransactions(databases) : null;
    deploymentsContext = captureContext();
  }

  /** Lets Java call PHP, which has started. Call this once, on a thread of the deployment. */
  public void sendCallsTo(BiConsumer<PhpRequest, Responder> engine, Tracing tracing) {
    PhpClients clients = beans == null ? null : beans.container.clients();
    if (clients != null) {
      PhpCalls opened =
          new PhpCalls(
              engine,
              new BeanThreads(capacity, beans().container.contexts()),
              tracing,
              dataSources.directory.transactionDetector());
      phpCalls = opened;
      clients.connect(opened);
    }
  }

  /** Notes who the caller is. Only the thread that brought a request can tell. */
  public Executor captureContext() {
    return threads == null ? NO_CONTEXT : threads.captureContext();
  }

  @Override
  public Bridge open(@Nullable Responder client, @Nullable Trace trace) {
    Bridge bridge =
        new RequestBridge(
            this,
            client instanceof RequestHandle.Owner owner ? owner.handle() : null,
            trace instanceof RequestTrace traced ? traced.newSpans() : null);
    return client instanceof PhpCall call ? call.bridge(bridge) : bridge;
  }

  Beans beans() {
    if (beans == null) {
      throw new BridgeException(
          Status.UNAVAILABLE,
          "This application has no CDI: it needs a bean or a beans.xml, in the WAR of a Jakarta EE"
              + " server or on the standalone server's class path");
    }
    return beans;
  }

  BeanTransactions beanTransactions() {
    return Objects.requireNonNull(beanTransactions);
  }

  BeanCallQueue newCallQueue(@Nullable RequestHandle handle) {
    if (threads == null) {
      throw new BridgeException(
          Status.UNAVAILABLE,
          "JTA would have nothing to do: JAKARTA_DATASOURCES is empty, and no bean has a"
              + " @PhpCallable method");
    }
    BeanCallQueue calls = new BeanCallQueue();
    Executor context = handle == null ? deploymentsContext : handle.callersContext();
    Beans scoped = beans;
    calls.start(
        threads,
        context,
        scoped == null ? NO_CONTEXT : task -> scoped.container.inRequestScope(handle, task));
    return calls;
  }

  /** For what a request's own thread is too busy to do. */
  void runAside(Runnable task) {
    Objects.requireNonNull(threads)
        .start(task, failure -> Log.warn("Can't cancel a statement", "error", failure));
  }

  /** Call this once PHP has stopped. */
  @Override
  public void close() {
    if (phpCalls != null) {
      phpCalls.close();
    }
    if (threads != null) {
      threads.close();
    }
  }
}
