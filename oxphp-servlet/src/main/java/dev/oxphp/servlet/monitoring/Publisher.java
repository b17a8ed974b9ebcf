package dev.oxphp.servlet.monitoring;

import dev.oxphp.engine.stats.Samples;
import io.smallrye.metrics.SharedMetricRegistries;
import io.smallrye.metrics.exporters.PrometheusMetricsExporter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.eclipse.microprofile.metrics.Counter;
import org.eclipse.microprofile.metrics.Histogram;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.Tag;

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

  void counter(String name, String help, LongSupplier total, Tag... labels) {
    Counter counter = registry.counter(metadata(name, help), labels);
    atEachUpdate(() -> counter.inc(total.getAsLong() - counter.getCount()));
  }

  void gauge(String name, String help, Supplier<Number> value, Tag... labels) {
    registry.gauge(metadata(name, help), value, labels);
  }

  void histogram(String name, String help, Samples samples) {
    Histogram histogram = registry.histogram(metadata(name, help));
    atEachUpdate(() -> samples.drainTo(histogram::update));
  }

  void atEachUpdate(Runnable action) {
    updates.add(action);
  }

  void update() {
    updates.forEach(Runnable::run);
  }

  String prometheusText() {
    return new PrometheusMetricsExporter().exportOneScope(MetricRegistry.VENDOR_SCOPE);
  }

  private static Metadata metadata(String name, String help) {
    return Metadata.builder().withName(PREFIX + name).withDescription(help).build();
  }
}
