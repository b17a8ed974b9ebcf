package dev.oxphp.servlet.tracing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The spans that one request or async task has started in PHP. Only its worker calls this.
 *
 * <p>A Fiber's current span is the latest that it has left open; else that of the code outside any
 * Fiber, which is what runs them all; else the span of PHP itself.
 */
public final class PhpSpans {
  /** Stands for the code outside any Fiber. */
  public static final long NO_FIBER = 0;

  static final int MOST_ATTRIBUTES = 32;
  static final int LONGEST_TEXT = 1024;

  /** Unique in the JVM, since PHP may keep a span's object for a later request. */
  private static final AtomicLong IDS = new AtomicLong();

  private record Open(long id, long fiber, Span span, Set<String> attributes) {}

  private final Telemetry telemetry;
  private final Context php;
  private final Allowance allowance;
  private final List<Open> open = new ArrayList<>();

  PhpSpans(Telemetry telemetry, Context php, Allowance allowance) {
    this.telemetry = telemetry;
    this.php = php;
    this.allowance = allowance;
  }

  /** Where in the trace this Fiber is. */
  public Place place(long fiber) {
    return new Place(telemetry, contextOf(fiber));
  }

  private Context contextOf(long fiber) {
    for (int i = open.size() - 1; i >= 0; i--) {
      if (open.get(i).fiber == fiber) {
        return php.with(open.get(i).span);
      }
    }
    return fiber == NO_FIBER ? php : contextOf(NO_FIBER);
  }

  public String traceparent(long fiber) {
    return Telemetry.traceparentOf(contextOf(fiber));
  }

  public Map<String, String> headers(long fiber) {
    return telemetry.headersOf(contextOf(fiber));
  }

  /** Returns its id, or 0 if the request may have no more. */
  public long start(long fiber, String name) {
    String kept = text(name);
    if (!allowance.admitsSpan(kept.length())) {
      return 0;
    }
    long id = IDS.incrementAndGet();
    Span span = telemetry.span(kept, SpanKind.INTERNAL, contextOf(fiber)).startSpan();
    open.add(new Open(id, fiber, span, new HashSet<>()));
    return id;
  }

  /** Like the next two, this ignores an id that is not open here. */
  public void set(long id, String name, @Nullable Object value) {
    Open found = find(id);
    if (found == null || value == null) {
      return;
    }
    String key = text(name);
    String text = text(value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString());
    boolean hasRoom = found.attributes.size() < MOST_ATTRIBUTES || found.attributes.contains(key);
    if (!allowance.admitsAttribute(hasRoom, key.length() + text.length())) {
      return;
    }
    found.attributes.add(key);
    if (value instanceof Long number) {
      found.span.setAttribute(key, number);
    } else if (value instanceof Double number) {
      found.span.setAttribute(key, number);
    } else if (value instanceof Boolean flag) {
      found.span.setAttribute(key, flag);
    } else {
      found.span.setAttribute(key, text);
    }
  }

  /** The type is empty for an error that is no exception. */
  public void fail(long id, String type, String message) {
    Open found = find(id);
    if (found != null) {
      String kept = text(message);
      found.span.setStatus(
          StatusCode.ERROR, allowance.admitsAttribute(true, kept.length()) ? kept : "");
      set(id, "error.type", type.isEmpty() ? null : type);
    }
  }

  public void end(long id) {
    Open found = find(id);
    if (found != null) {
      open.remove(found);
      found.span.end();
    }
  }

  /** Ends those that PHP has left open. */
  public void endAll() {
    while (!open.isEmpty()) {
      open.remove(open.size() - 1).span.setAttribute("oxphp.unfinished", true).end();
    }
  }

  private @Nullable Open find(long id) {
    return open.stream().filter(one -> one.id == id).findFirst().orElse(null);
  }

  private static String text(String text) {
    return Telemetry.cut(text, LONGEST_TEXT);
  }
}
