package dev.oxphp.servlet.tracing;

import static dev.oxphp.servlet.tracing.PhpSpans.NO_FIBER;
import static io.opentelemetry.api.common.AttributeKey.longKey;
import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.engine.pool.ErrorResponse;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;
import org.junit.jupiter.api.Test;

class PhpSpansTest {
  private final InMemorySpanExporter exporter = InMemorySpanExporter.create();
  private final Telemetry telemetry =
      Telemetry.of(
          OpenTelemetrySdk.builder()
              .setTracerProvider(
                  SdkTracerProvider.builder()
                      .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                      .build())
              .build());
  private final RequestTrace trace = RequestTrace.ofCall(telemetry, "call", "id");

  private PhpSpans started() {
    trace.started(0);
    return trace.newSpans();
  }

  private SpanData phpAtItsEnd() {
    trace.ended();
    List<SpanData> spans = exporter.getFinishedSpanItems();
    return spans.get(spans.size() - 1);
  }

  @Test
  void aRequestAndItsTasksShareOneLimitOfSpans() {
    PhpSpans request = started();
    PhpSpans task = trace.newSpans();

    for (int i = 0; i < Allowance.SPANS; i++) {
      request.end(request.start(NO_FIBER, "a"));
      task.end(task.start(NO_FIBER, "b"));
    }

    assertThat(exporter.getFinishedSpanItems()).hasSize(Allowance.SPANS);
    assertThat(phpAtItsEnd().getAttributes().get(longKey("oxphp.dropped_spans")))
        .isEqualTo(Allowance.SPANS);
  }

  @Test
  void allTheTextOfARequestIsLimited() {
    PhpSpans spans = started();

    for (int i = 0; i < 100; i++) {
      long id = spans.start(NO_FIBER, "");
      for (int key = 0; key < PhpSpans.MOST_ATTRIBUTES; key++) {
        spans.set(id, "%024d".formatted(key), "a".repeat(1000));
      }
      spans.end(id);
    }

    assertThat(
            exporter.getFinishedSpanItems().stream()
                .mapToInt(SpanData::getTotalAttributeCount)
                .sum())
        .isEqualTo(1024);
    assertThat(phpAtItsEnd().getAttributes().get(longKey("oxphp.dropped_attributes")))
        .isEqualTo(3200 - 1024);
  }

  @Test
  void aCutSplitsNoCharacter() {
    assertThat(Telemetry.cut("ab😀cd", 4)).isEqualTo("ab…");
  }

  @Test
  void aScopeThatABeanLeavesOpenDoesNotStayOnItsThread() throws Exception {
    started()
        .place(NO_FIBER)
        .call("bean", () -> telemetry.tracer().spanBuilder("own").startSpan().makeCurrent());

    assertThat(Context.current()).isSameAs(Context.root());
    assertThat(Span.current().getSpanContext().isValid()).isFalse();
  }

  @Test
  void aRequestThatIsQueuedAgainHasASpanForEachStage() {
    trace.queued();
    trace.started(0);
    trace.queued();
    trace.failed(ErrorResponse.WAIT_TIMEOUT);
    trace.failed(ErrorResponse.FAILED);
    trace.ended();

    assertThat(exporter.getFinishedSpanItems())
        .map(span -> span.getName() + " " + span.getAttributes().get(stringKey("error.type")))
        .containsExactly("queue null", "php null", "queue wait_timeout");
  }
}
