package dev.oxphp.servlet.monitoring;

import dev.oxphp.engine.stats.Samples;
import io.smallrye.metrics.SharedMetricRegistries;
import io.smallrye.metrics.exporters.PrometheusMetricsExporter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.eclipse.microprofile.metrics.Counter;
import org.eclipse.microprofile.metrics.Histogram;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.Tag;
import org.jspecify.annotations.Nullable;

/**
 * Copies plain figures into MicroProfile Metrics, for one thread at a time.
 *
 * <p>SmallRye keeps its registries in static fields. Each WAR has its own, renamed copy of those
 * classes, which is what keeps two applications apart and lets a redeploy start at zero.
 */
final class Publisher {
  static final String PREFIX = "oxphp_";

  private final MetricRegistry registry =
      SharedMetricRegistries.getOrCreate(MetricRegistry.VENDOR_SCOPE);
  private final List<Runnable> updates = new ArrayList<>();
  private final @Nullable MetricsMirror container;

  /** Each series also goes into the container's metrics, if it has any. */
  Publisher(@Nullable MetricsMirror container) {
    this.container = container;
  }

  void counter(String name, String help, LongSupplier total, Tag... labels) {
    Counter counter = registry.counter(metadata(name, help), labels);
    atEachUpdate(() -> counter.inc(total.getAsLong() - counter.getCount()));
    if (container != null) {
      container.counter(metadata(name, help), total, labels);
    }
  }

  void gauge(String name, String help, Supplier<Number> value, Tag... labels) {
    registry.gauge(metadata(name, help), value, labels);
    if (container != null) {
      container.gauge(metadata(name, help), value, labels);
    }
  }

  void histogram(String name, String help, Samples samples) {
    Histogram histogram = registry.histogram(metadata(name, help));
    LongConsumer own = histogram::update;
    LongConsumer all =
        container == null ? own : own.andThen(container.histogram(metadata(name, help), histogram));
    atEachUpdate(() -> samples.drainTo(all));
  }

  void atEachUpdate(Runnable action) {
    updates.add(action);
  }

  void update() {
    updates.forEach(Runnable::run);
    if (container != null) {
      container.update();
    }
  }

  String prometheusText() {
    return new PrometheusMetricsExporter().exportOneScope(MetricRegistry.VENDOR_SCOPE);
  }

  private static Metadata metadata(String name, String help) {
    return Metadata.builder().withName(PREFIX + name).withDescription(help).build();
  }
}
