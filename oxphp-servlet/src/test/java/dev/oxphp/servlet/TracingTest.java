package dev.oxphp.servlet;

import static io.opentelemetry.api.common.AttributeKey.longKey;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.servlet.tracing.RequestTrace;
import dev.oxphp.servlet.tracing.Tracing;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Proxy;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Where the {@code OpenTelemetry} comes from, and the span of the request itself. */
class TracingTest extends ServletFixture {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String TRACEPARENT = "traceparent: 00-" + TRACE + "-00f067aa0ba902b7-01";

  private final BlockingQueue<SpanData> ended = new LinkedBlockingQueue<>();
  private final OpenTelemetry sdk =
      OpenTelemetrySdk.builder()
          .setTracerProvider(SdkTracerProvider.builder().addSpanProcessor(new Collector()).build())
          .build();

  @AfterEach
  void forgetTheGlobal() {
    GlobalOpenTelemetry.resetForTest();
  }

  @Test
  void theGlobalOneCanStillBeSetAfterARequest() throws Exception {
    wire.request("GET /ctx/", TRACEPARENT);
    assertThat(served().request().trace()).isNull();

    GlobalOpenTelemetry.set(sdk);

    wire.request("GET /ctx/", TRACEPARENT);
    assertThat(served().request().trace().id()).isEqualTo(TRACE);
  }

  @Test
  void oneThatDoesNothingIsNotUsed() throws Exception {
    GlobalOpenTelemetry.set(OpenTelemetry.noop());

    wire.request("GET /ctx/", TRACEPARENT);

    assertThat(served().request().trace()).isNull();
  }

  @Test
  void theRequestsSpanLastsUntilItsResponseIsSent() throws Exception {
    servletContext.setAttribute(Tracing.ATTRIBUTE, sdk);

    for (String prefix : new String[] {"/ctx", "/ctx/blocking"}) {
      wire.request("GET " + prefix + "/page", "traceparent: nonsense");
      Call call = nextCall();
      call.answer(502, ScriptedBody.of("later"));
      wire.response();

      SpanData span = ended.take();
      assertThat(span.getName()).isEqualTo("GET " + prefix + "/index.php");
      assertThat(span.getKind()).isEqualTo(SpanKind.SERVER);
      assertThat(span.getParentSpanContext().isValid()).isFalse();
      assertThat(span.getTraceId()).isEqualTo(call.request().trace().id());
      assertThat(span.getAttributes().get(longKey("http.response.status_code"))).isEqualTo(502);
      assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
    }
  }

  @Test
  @SuppressWarnings("try")
  void theContainersSpanIsTheParentAndIsLeftAlone() {
    servletContext.setAttribute(Tracing.ATTRIBUTE, sdk);
    Span containers = sdk.getTracer("container").spanBuilder("own").startSpan();
    HttpServletRequest request =
        (HttpServletRequest)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {HttpServletRequest.class},
                (proxy, method, arguments) -> null);

    try (Scope scope = containers.makeCurrent()) {
      RequestTrace trace = Tracing.of(servletContext).ofRequest(request, "id");
      trace.routedTo("/index.php");
      trace.queued();
      trace.ended();
      trace.leave();
    }

    assertThat(ended)
        .map(SpanData::getParentSpanContext)
        .containsExactly(containers.getSpanContext());
    assertThat(((ReadableSpan) containers).getName()).isEqualTo("own");
  }

  private final class Collector implements SpanProcessor {
    @Override
    public void onStart(Context parent, ReadWriteSpan span) {}

    @Override
    public boolean isStartRequired() {
      return false;
    }

    @Override
    public void onEnd(ReadableSpan span) {
      ended.add(span.toSpanData());
    }

    @Override
    public boolean isEndRequired() {
      return true;
    }
  }
}
