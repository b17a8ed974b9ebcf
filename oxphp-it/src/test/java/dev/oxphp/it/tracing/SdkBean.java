package dev.oxphp.it.tracing;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;

/** What an application with the plain SDK has. */
@Dependent
public class SdkBean {
  @Produces
  @Singleton
  OpenTelemetry telemetry() {
    var exporter = OtlpHttpSpanExporter.builder().setEndpoint(System.getenv("RECEIVER")).build();
    var processor =
        BatchSpanProcessor.builder(exporter).setScheduleDelay(Duration.ofMillis(20)).build();
    return OpenTelemetrySdk.builder()
        .setTracerProvider(SdkTracerProvider.builder().addSpanProcessor(processor).build())
        .build();
  }
}
