package dev.oxphp.spring;

import dev.oxphp.servlet.monitoring.MetricsMirror;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.microprofile.metrics.Histogram;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.Snapshot;
import org.eclipse.microprofile.metrics.Tag;

/** Our series in Spring's registry. A scrape reads the figures of the last update. */
final class MicrometerMirror implements MetricsMirror {
  private final MeterRegistry registry;
  private final List<Meter> meters = new ArrayList<>();

  /** They also hold the figures, to which Micrometer has only weak references. */
  private final List<Runnable> updates = new ArrayList<>();

  private boolean closed;

  MicrometerMirror(MeterRegistry registry) {
    this.registry = registry;
  }

  @Override
  public void counter(Metadata metadata, LongSupplier total, Tag... labels) {
    AtomicLong last = new AtomicLong();
    if (add(
        () ->
            FunctionCounter.builder(metadata.getName(), last, AtomicLong::get)
                .description(metadata.getDescription())
                .tags(tagsOf(labels))
                .register(registry))) {
      updates.add(() -> last.set(total.getAsLong()));
    }
  }

  @Override
  public void gauge(Metadata metadata, Supplier<Number> value, Tag... labels) {
    AtomicReference<Number> last = new AtomicReference<>(0);
    if (add(
        () ->
            Gauge.builder(metadata.getName(), last::get)
                .description(metadata.getDescription())
                .tags(tagsOf(labels))
                .register(registry))) {
      updates.add(() -> last.set(value.get()));
    }
  }

  @Override
  public LongConsumer histogram(Metadata metadata, Histogram own) {
    double[] bounds =
        Stream.of(own.getSnapshot().bucketValues())
            .mapToDouble(Snapshot.HistogramBucket::getBucket)
            .filter(Double::isFinite)
            .toArray();
    DistributionSummary summary =
        DistributionSummary.builder(metadata.getName())
            .description(metadata.getDescription())
            .serviceLevelObjectives(bounds)
            .register(registry);
    meters.add(summary);
    return micros -> summary.record((double) micros);
  }

  private boolean add(Supplier<Meter> registration) {
    return !closed && meters.add(registration.get());
  }

  private static String[] tagsOf(Tag[] labels) {
    return Stream.of(labels)
        .flatMap(label -> Stream.of(label.getTagName(), label.getTagValue()))
        .toArray(String[]::new);
  }

  @Override
  public void update() {
    updates.forEach(Runnable::run);
  }

  @Override
  public void close() {
    closed = true;
    updates.clear();
    meters.forEach(registry::remove);
  }
}
