package dev.oxphp.servlet.monitoring;

import jakarta.servlet.ServletContext;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.eclipse.microprofile.metrics.Histogram;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.Tag;
import org.jspecify.annotations.Nullable;

/**
 * Metrics that are not ours, in which all our series also appear. One thread at a time calls this,
 * and a figure may be read only during an {@link #update}.
 */
public interface MetricsMirror extends AutoCloseable {
  /** Null if the container has no MicroProfile Metrics. Call this on the deployment's thread. */
  static @Nullable MetricsMirror ofContainer(ServletContext context) {
    return ContainerMetrics.find(context);
  }

  void counter(Metadata metadata, LongSupplier total, Tag... labels);

  void gauge(Metadata metadata, Supplier<Number> value, Tag... labels);

  /** Returns what takes the measurements that {@code own} gets. */
  LongConsumer histogram(Metadata metadata, Histogram own);

  void update();

  /** Takes the series out. */
  @Override
  void close();
}
