package dev.oxphp.servlet.tracing;

import dev.oxphp.engine.trace.Trace;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The span of one request or call from Java, and its children for the queue and for PHP. PHP may go
 * on after the response, so its span may end after the request's.
 */
public final class RequestTrace implements Trace {
  private static final int LONGEST_PATH = 300;
  private static final Set<String> METHODS =
      Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "CONNECT", "TRACE");

  private final Telemetry telemetry;
  private final Allowance allowance = new Allowance();

  private final Context caller;
  private final Context context;
  private final String requestId;

  /** One that records nothing if the request's span is the container's, which we leave alone. */
  private final Span own;

  private final AtomicInteger holders = new AtomicInteger(1);
  private volatile String method = "";
  private volatile Context latestStage;
  private @Nullable Span stage;
  private boolean stageFailed;

  private RequestTrace(Telemetry telemetry, Context caller, @Nullable Span own, String requestId) {
    this.telemetry = telemetry;
    this.caller = caller;
    this.own = own == null ? Span.getInvalid() : own;
    this.requestId = requestId;
    context = own == null ? caller : caller.with(own);
    latestStage = context;
  }

  static RequestTrace ofRequest(Telemetry telemetry, HttpServletRequest request, String id) {
    RequestTrace trace =
        Span.current().getSpanContext().isValid()
            ? new RequestTrace(telemetry, Context.current(), null, id)
            : withServerSpan(telemetry, request, id);
    request.setAttribute(Tracing.ID_ATTRIBUTE, trace.id());
    return trace;
  }

  private static RequestTrace withServerSpan(
      Telemetry telemetry, HttpServletRequest request, String id) {
    boolean known = METHODS.contains(request.getMethod());
    String method = known ? request.getMethod() : "HTTP";
    // A parameter of the path may be a session's id.
    String path = request.getRequestURI().replaceAll(";[^/]*", "");
    Context client = telemetry.contextOf(request);
    Span span =
        telemetry
            .span(method, SpanKind.SERVER, client)
            .setAttribute("http.request.method", known ? method : "_OTHER")
            .setAttribute("url.scheme", request.isSecure() ? "https" : "http")
            .setAttribute("url.path", Telemetry.cut(path, LONGEST_PATH))
            .startSpan();
    RequestTrace trace = new RequestTrace(telemetry, client, span, id);
    trace.method = method;
    return trace;
  }

  static RequestTrace ofCall(Telemetry telemetry, String label, String id) {
    Context caller = Context.current();
    Span span = telemetry.span(label, SpanKind.INTERNAL, caller).startSpan();
    return new RequestTrace(telemetry, caller, span, id);
  }

  public Current makeCurrent() {
    return new Current(context);
  }

  /** Runs what the caller has left to be done after the call. */
  @SuppressWarnings("try")
  public void runAsCaller(Runnable task) {
    try (Current current = new Current(caller)) {
      task.run();
    }
  }

  /** The route is a script's name, of which there are few, and never a client's text. */
  public void routedTo(String route) {
    own.updateName(method + " " + route).setAttribute("http.route", route);
  }

  public void responded(int status) {
    own.setAttribute("http.response.status_code", status);
    if (status >= 500) {
      fail(Integer.toString(status));
    }
  }

  /** Marks the request's own span. */
  public void fail(String type) {
    Telemetry.fail(own, type);
  }

  /** Puts off the end of the request's span by one call of {@link #leave}. */
  public void hold() {
    holders.incrementAndGet();
  }

  /** Whoever began the trace calls this too. */
  public void leave() {
    if (holders.decrementAndGet() == 0) {
      own.end();
    }
  }

  /** For the request's PHP, or for one of its async tasks. */
  public PhpSpans newSpans() {
    return new PhpSpans(telemetry, latestStage, allowance);
  }

  @Override
  public String id() {
    return Span.fromContext(context).getSpanContext().getTraceId();
  }

  @Override
  public void queued() {
    begin("queue");
  }

  @Override
  public void started(int worker) {
    begin("php").setAttribute("oxphp.worker", worker);
  }

  private synchronized Span begin(String name) {
    ended();
    Span span =
        telemetry
            .span(name, SpanKind.INTERNAL, context)
            .setAttribute("oxphp.request_id", requestId)
            .startSpan();
    stage = span;
    stageFailed = false;
    latestStage = context.with(span);
    return span;
  }

  @Override
  public String traceparent() {
    return Telemetry.traceparentOf(latestStage);
  }

  @Override
  public synchronized void failed(Enum<?> cause) {
    if (stage != null && !stageFailed) {
      stageFailed = true;
      Telemetry.fail(stage, cause.name().toLowerCase(Locale.ROOT));
    }
  }

  @Override
  public synchronized void ended() {
    if (stage != null) {
      allowance.reportIn(stage);
      stage.end();
      stage = null;
    }
  }
}
