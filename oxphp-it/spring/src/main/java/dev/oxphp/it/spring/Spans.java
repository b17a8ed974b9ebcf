package dev.oxphp.it.spring;

import dev.oxphp.servlet.PhpCallable;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SpanProcessor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Keeps the spans that have ended. */
@Component
@Profile("traced")
public class Spans implements SpanProcessor {
  private final Map<String, ReadableSpan> ended = new ConcurrentHashMap<>();
  private final ObjectProvider<ObservationRegistry> observations;

  Spans(ObjectProvider<ObservationRegistry> observations) {
    this.observations = observations;
  }

  @PhpCallable
  public void observe() {
    Observation.start("observed", observations.getObject()).stop();
  }

  /** Each span of a trace, after those above it. */
  @PhpCallable
  public List<String> of(String trace) {
    return ended.values().stream()
        .filter(span -> span.getSpanContext().getTraceId().equals(trace))
        .map(this::pathOf)
        .toList();
  }

  private String pathOf(ReadableSpan span) {
    ReadableSpan parent = ended.get(span.getParentSpanContext().getSpanId());
    return (parent == null ? "" : pathOf(parent) + " > ") + span.getName();
  }

  @Override
  public void onEnd(ReadableSpan span) {
    ended.put(span.getSpanContext().getSpanId(), span);
  }

  @Override
  public boolean isEndRequired() {
    return true;
  }

  @Override
  public void onStart(Context parent, ReadWriteSpan span) {}

  @Override
  public boolean isStartRequired() {
    return false;
  }
}
