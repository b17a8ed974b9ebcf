package dev.oxphp.it.tracing;

import dev.oxphp.servlet.PhpCallable;
import dev.oxphp.servlet.PhpClient;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.concurrent.CompletionStage;

/** A bean that makes spans of its own, and calls PHP. */
public final class TracedBeans {
  private TracedBeans() {}

  @PhpClient("page")
  public interface Page {
    String render();

    CompletionStage<String> later();
  }

  @Named("shop")
  @ApplicationScoped
  @PhpCallable
  public static class Shop {
    @Inject OpenTelemetry telemetry;
    @Inject Page page;

    public String price(String sku) {
      telemetry.getTracer("shop").spanBuilder("lookup").startSpan().end();
      return Span.current().getSpanContext().getTraceId();
    }

    public void refuse(String text) {
      throw new IllegalStateException(text);
    }

    public String render() {
      return page.render();
    }

    public void renderLater() {
      page.later().thenAccept(this::price);
    }
  }
}
