package dev.oxphp.standalone.http;

import dev.oxphp.config.FrontDoor.Logged;
import dev.oxphp.engine.background.Ticker;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.http.RequestIds;
import dev.oxphp.servlet.http.WireText;
import dev.oxphp.servlet.tracing.Tracing;
import io.undertow.server.HttpServerExchange;
import io.undertow.servlet.handlers.ServletRequestContext;
import io.undertow.util.Headers;
import jakarta.json.Json;
import jakarta.json.JsonBuilderFactory;
import jakarta.json.JsonObjectBuilder;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.jspecify.annotations.Nullable;

/**
 * A line for each request that has ended. An I/O thread only queues it, so an output that is slow
 * costs lines, which are counted, and delays no client.
 */
public final class AccessLog implements AutoCloseable {
  static final int QUEUE_BYTES = 8 << 20;

  private static final int ENTRY_BYTES = 400;
  private static final int MAX_TEXT = 2048;
  private static final Duration PERIOD = Duration.ofMillis(50);
  private static final JsonBuilderFactory JSON = Json.createBuilderFactory(Map.of());

  /** As in nginx, for a client that left before any response. */
  private static final int CLIENT_LEFT = 499;

  private final int lowestStatus;
  private final Consumer<LogRecord> output;
  private final Queue<Entry> queue = new ConcurrentLinkedQueue<>();
  private final Semaphore room = new Semaphore(QUEUE_BYTES);
  private final AtomicLong dropped = new AtomicLong();
  private final Ticker writer = new Ticker("oxphp-access-log", this::write);

  /** The output gets lines of the format of {@link Log}. */
  public AccessLog(Logged which, Consumer<LogRecord> output) {
    this.lowestStatus = which == Logged.ALL ? 0 : 400;
    this.output = output;
  }

  public void start() {
    writer.start();
  }

  /** Called when the request's head has arrived. */
  public void watch(HttpServerExchange exchange) {
    long began = System.nanoTime();
    exchange.addExchangeCompleteListener(
        (ended, next) -> {
          try {
            note(ended, System.nanoTime() - began);
          } finally {
            next.proceed();
          }
        });
  }

  private void note(HttpServerExchange exchange, long nanos) {
    int status = exchange.isResponseStarted() ? exchange.getStatusCode() : CLIENT_LEFT;
    if (status < lowestStatus) {
      return;
    }
    String query = exchange.getQueryString();
    Entry entry =
        new Entry(
            Instant.now(),
            exchange.getSourceAddress().getAddress(),
            clip(exchange.getRequestMethod().toString()),
            clip(exchange.getRequestHeaders().getFirst(Headers.HOST)),
            clip(exchange.getRequestURI() + (query.isEmpty() ? "" : "?" + query)),
            exchange.getProtocol().toString(),
            status,
            exchange.getResponseBytesSent(),
            TimeUnit.NANOSECONDS.toMicros(nanos),
            clip(exchange.getRequestHeaders().getFirst(Headers.REFERER)),
            clip(exchange.getRequestHeaders().getFirst(Headers.USER_AGENT)),
            clip(exchange.getResponseHeaders().getFirst(RequestIds.HEADER)),
            traceIdOf(exchange));
    if (room.tryAcquire(entry.heapBytes())) {
      queue.add(entry);
    } else {
      dropped.incrementAndGet();
    }
  }

  private static @Nullable String traceIdOf(HttpServerExchange exchange) {
    ServletRequestContext servlet = exchange.getAttachment(ServletRequestContext.ATTACHMENT_KEY);
    return servlet == null
        ? null
        : (String) servlet.getOriginalRequest().getAttribute(Tracing.ID_ATTRIBUTE);
  }

  private static String clip(@Nullable String text) {
    if (text == null) {
      return "";
    }
    return text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text;
  }

  private Duration write() {
    // No more than a queue's worth, so that a flood can't keep its losses from being told.
    for (int bytes = 0; bytes < QUEUE_BYTES; ) {
      Entry entry = queue.poll();
      if (entry == null) {
        break;
      }
      bytes += entry.heapBytes();
      room.release(entry.heapBytes());
      print(Level.INFO, entry.time, entry.toJson());
    }
    long lost = dropped.getAndSet(0);
    if (lost > 0) {
      String message = "The access log's output is too slow; lines were dropped";
      print(
          Level.WARNING,
          Instant.now(),
          JSON.createObjectBuilder().add("message", message).add("lines", lost).build().toString());
    }
    return queue.isEmpty() ? PERIOD : Duration.ZERO;
  }

  private void print(Level level, Instant time, String fields) {
    LogRecord line = new LogRecord(level, fields);
    line.setLoggerName(Log.NAME);
    line.setInstant(time);
    output.accept(line);
  }

  /** Writes what is still queued. */
  @Override
  public void close() {
    writer.stop();
    write();
  }

  private record Entry(
      Instant time,
      InetAddress client,
      String method,
      String host,
      String uri,
      String protocol,
      int status,
      long bytes,
      long micros,
      String referer,
      String agent,
      String id,
      @Nullable String traceId) {
    int heapBytes() {
      int texts = method.length() + host.length() + uri.length();
      return ENTRY_BYTES + texts + referer.length() + agent.length();
    }

    String toJson() {
      JsonObjectBuilder line =
          JSON.createObjectBuilder()
              .add("message", "Request")
              .add("remote_addr", WireText.address(client.getHostAddress()))
              .add("method", method)
              .add("host", readable(host))
              .add("uri", readable(uri))
              .add("protocol", protocol)
              .add("status", status)
              .add("bytes", bytes)
              .add("duration_us", micros)
              .add("referer", readable(referer))
              .add("user_agent", readable(agent))
              .add("request_id", id);
      return (traceId == null ? line : line.add("trace_id", traceId)).build().toString();
    }

    /** JSON escapes the ASCII controls, but a terminal or a viewer also obeys these. */
    private static String readable(String wire) {
      StringBuilder text = new StringBuilder(WireText.asUtf8(WireText.ofUndeclared(wire)));
      for (int i = 0; i < text.length(); i++) {
        char letter = text.charAt(i);
        if ((letter >= 0x7f && letter <= 0x9f) || letter == 0x2028 || letter == 0x2029) {
          text.setCharAt(i, '\uFFFD');
        }
      }
      return text.toString();
    }
  }
}
