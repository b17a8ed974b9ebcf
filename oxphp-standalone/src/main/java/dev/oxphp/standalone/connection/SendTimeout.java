package dev.oxphp.standalone.connection;

import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.http.RequestIds;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.WorkerUtils;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.xnio.IoUtils;
import org.xnio.XnioExecutor;
import org.xnio.conduits.AbstractStreamSinkConduit;
import org.xnio.conduits.StreamSinkConduit;

/**
 * Closes the connection of a client that takes no byte of a waiting response for a whole period.
 * Undertow's own write timeout also closes a stream that merely had nothing to say for that long.
 */
final class SendTimeout extends AbstractStreamSinkConduit<StreamSinkConduit> {
  private final HttpServerExchange exchange;
  private final long periodMillis;
  private final Consumer<Boolean> onWait;
  private XnioExecutor.@Nullable Key timer;

  private SendTimeout(
      StreamSinkConduit next,
      HttpServerExchange exchange,
      long periodMillis,
      Consumer<Boolean> onWait) {
    super(next);
    this.exchange = exchange;
    this.periodMillis = periodMillis;
    this.onWait = onWait;
  }

  /** Tells {@code onWait} whenever the response begins or stops waiting for its client. */
  static void watch(HttpServerExchange exchange, long periodMillis, Consumer<Boolean> onWait) {
    exchange.addResponseWrapper(
        (conduit, same) -> new SendTimeout(conduit.create(), exchange, periodMillis, onWait));
  }

  /** Called when the socket is full. */
  @Override
  public synchronized void resumeWrites() {
    super.resumeWrites();
    if (timer == null) {
      startPeriod();
    }
  }

  @Override
  public synchronized void suspendWrites() {
    super.suspendWrites();
    if (timer != null) {
      timer.remove();
      timer = null;
      onWait.accept(false);
    }
  }

  private synchronized void startPeriod() {
    onWait.accept(true);
    long sent = exchange.getResponseBytesSent();
    timer =
        WorkerUtils.executeAfter(
            exchange.getIoThread(), () -> check(sent), periodMillis, TimeUnit.MILLISECONDS);
  }

  private void check(long sentBefore) {
    if (exchange.isResponseComplete() || !exchange.getConnection().isOpen()) {
      return;
    }
    if (exchange.getResponseBytesSent() > sentBefore) {
      startPeriod();
    } else {
      String id = exchange.getResponseHeaders().getFirst(RequestIds.HEADER);
      Log.info("Dropped a client that stopped reading", "request_id", Objects.toString(id, ""));
      IoUtils.safeClose(exchange.getConnection());
    }
  }
}
