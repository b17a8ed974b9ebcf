package dev.oxphp.it.tracing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.oxphp.it.harness.Await;
import io.opentelemetry.proto.common.v1.AnyValue;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/** Takes spans as OTLP over HTTP, on loopback. */
final class OtlpReceiver implements AutoCloseable {
  /** The error is null unless it has failed. */
  record Received(
      String trace,
      String id,
      String parent,
      String name,
      Span.SpanKind kind,
      Map<String, Object> attributes,
      String error) {}

  record Trace(List<Received> spans) {
    Received named(String name) {
      return spans.stream().filter(span -> span.name.equals(name)).findFirst().orElseThrow();
    }

    /** The names below a span, sorted, as in {@code a(b, c), d}. */
    String below(String parent) {
      return spans.stream()
          .filter(span -> span.parent.equals(parent))
          .map(span -> span.name + ("(" + below(span.id) + ")").replace("()", ""))
          .sorted()
          .collect(Collectors.joining(", "));
    }
  }

  private final Queue<Received> spans = new ConcurrentLinkedQueue<>();
  private final HttpServer server;

  OtlpReceiver() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/v1/traces", this::receive);
    server.start();
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean gzip = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
      InputStream body = exchange.getRequestBody();
      TracesData.parseFrom(gzip ? new GZIPInputStream(body) : body).getResourceSpansList().stream()
          .flatMap(resource -> resource.getScopeSpansList().stream())
          .flatMap(scope -> scope.getSpansList().stream())
          .forEach(span -> spans.add(read(span)));
      exchange.sendResponseHeaders(200, -1);
    }
  }

  private static Received read(Span span) {
    Map<String, Object> attributes = new HashMap<>();
    span.getAttributesList().forEach(pair -> attributes.put(pair.getKey(), read(pair.getValue())));
    boolean failed = span.getStatus().getCode() == Status.StatusCode.STATUS_CODE_ERROR;
    return new Received(
        HexFormat.of().formatHex(span.getTraceId().toByteArray()),
        HexFormat.of().formatHex(span.getSpanId().toByteArray()),
        HexFormat.of().formatHex(span.getParentSpanId().toByteArray()),
        span.getName(),
        span.getKind(),
        attributes,
        failed ? span.getStatus().getMessage() : null);
  }

  private static Object read(AnyValue value) {
    return switch (value.getValueCase()) {
      case INT_VALUE -> value.getIntValue();
      case DOUBLE_VALUE -> value.getDoubleValue();
      case BOOL_VALUE -> value.getBoolValue();
      default -> value.getStringValue();
    };
  }

  /** What has come so far. */
  Trace trace(String id) {
    return new Trace(spans.stream().filter(span -> span.trace.equals(id)).toList());
  }

  Trace await(String id, int count) {
    Await.until(count + " spans of the trace " + id, () -> trace(id).spans.size() >= count);
    return trace(id);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
