package dev.oxphp.servlet.tracing;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An {@code OpenTelemetry} that is turned on. */
record Telemetry(Tracer tracer, TextMapPropagator propagator) {
  /** Null for one that does nothing. */
  static @Nullable Telemetry of(OpenTelemetry source) {
    Tracer tracer = source.getTracer("dev.oxphp");
    // This span is never ended, and so never exported.
    if (!tracer.spanBuilder("probe").setNoParent().startSpan().getSpanContext().isValid()) {
      return null;
    }
    TextMapPropagator own = source.getPropagators().getTextMapPropagator();
    return new Telemetry(
        tracer, own.fields().isEmpty() ? W3CTraceContextPropagator.getInstance() : own);
  }

  SpanBuilder span(String name, SpanKind kind, Context parent) {
    return tracer.spanBuilder(name).setSpanKind(kind).setParent(parent);
  }

  /** What the client's headers continue. */
  Context contextOf(HttpServletRequest request) {
    return propagator.extract(Context.root(), request, new Headers());
  }

  Map<String, String> headersOf(Context context) {
    return inject(propagator, context);
  }

  static String traceparentOf(Context context) {
    return inject(W3CTraceContextPropagator.getInstance(), context).getOrDefault("traceparent", "");
  }

  private static Map<String, String> inject(TextMapPropagator format, Context context) {
    Map<String, String> headers = new LinkedHashMap<>();
    format.inject(context, headers, (same, name, value) -> headers.put(name, value));
    return headers;
  }

  static void fail(Span span, String type) {
    span.setStatus(StatusCode.ERROR).setAttribute("error.type", type);
  }

  /** With a mark where it is cut. */
  static String cut(String text, int mostChars) {
    if (text.length() <= mostChars) {
      return text;
    }
    int end = mostChars - 1;
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "…";
  }

  private static final class Headers implements TextMapGetter<HttpServletRequest> {
    @Override
    public Iterable<String> keys(HttpServletRequest request) {
      return Collections.list(request.getHeaderNames());
    }

    /** A list may be spread over lines. Two of {@code traceparent} make one that is not valid. */
    @Override
    public @Nullable String get(@Nullable HttpServletRequest request, String name) {
      return request == null || request.getHeader(name) == null
          ? null
          : String.join(",", Collections.list(request.getHeaders(name)));
    }
  }
}
