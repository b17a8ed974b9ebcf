package dev.oxphp.servlet.monitoring;

import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.container.Container;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.servlet.ServletContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.microprofile.metrics.Counter;
import org.eclipse.microprofile.metrics.Histogram;
import org.eclipse.microprofile.metrics.Metadata;
import org.eclipse.microprofile.metrics.MetricID;
import org.eclipse.microprofile.metrics.MetricRegistry;
import org.eclipse.microprofile.metrics.Snapshot;
import org.eclipse.microprofile.metrics.Tag;
import org.jspecify.annotations.Nullable;

/**
 * One application's series in the container's own MicroProfile Metrics, for one thread at a time.
 * The container tells nobody of a scrape, and reads the figures of the last {@link #update}.
 */
final class ContainerMetrics implements MetricsMirror {
  private final MetricRegistry registry;
  private final List<Tag> application;
  private final boolean countsBuckets;
  private final List<MetricID> registered = new ArrayList<>();
  private final List<Runnable> updates = new ArrayList<>();
  private boolean warned;
  private boolean closed;

  private ContainerMetrics(MetricRegistry registry, ServletContext context) {
    this.registry = registry;
    String path = context.getContextPath();
    application =
        List.of(
            new Tag("context", path.isEmpty() ? "/" : path),
            new Tag(VirtualHost.LABEL, VirtualHost.of(context)));
    countsBuckets = Container.of(context).countsBuckets();
  }

  /** Null if the container has none. Call this on the deployment's thread. */
  static @Nullable ContainerMetrics find(ServletContext context) {
    MetricRegistry registry;
    try {
      Class.forName("jakarta.enterprise.inject.spi.CDI");
      registry = Vendor.registry();
    } catch (ClassNotFoundException | IllegalStateException noCdi) {
      return null;
    }
    return registry == null ? null : new ContainerMetrics(registry, context);
  }

  @Override
  public void counter(Metadata metadata, LongSupplier total, Tag... labels) {
    add(
        metadata,
        labels,
        tags -> {
          Counter counter = registry.counter(metadata, tags);
          AtomicLong counted = new AtomicLong();
          updates.add(
              () -> {
                long now = total.getAsLong();
                counter.inc(now - counted.getAndSet(now));
              });
        });
  }

  @Override
  public void gauge(Metadata metadata, Supplier<Number> value, Tag... labels) {
    add(
        metadata,
        labels,
        tags -> {
          AtomicReference<Number> last = new AtomicReference<>(0);
          registry.gauge(metadata, last::get, tags);
          updates.add(() -> last.set(value.get()));
        });
  }

  @Override
  public LongConsumer histogram(Metadata metadata, Histogram own) {
    List<Histogram> theirs = new ArrayList<>();
    if (countsBuckets) {
      add(metadata, new Tag[0], tags -> theirs.add(registry.histogram(metadata, tags)));
    } else {
      copyAsGauges(metadata, own);
    }
    return theirs.isEmpty() ? value -> {} : theirs.get(0)::update;
  }

  /** The series that a histogram has in Prometheus text, so that the same queries work. */
  private void copyAsGauges(Metadata metadata, Histogram own) {
    Snapshot[] last = {own.getSnapshot()};
    updates.add(() -> last[0] = own.getSnapshot());
    Metadata bucket = named(metadata, "_bucket");
    for (int i = 0; i < last[0].bucketValues().length; i++) {
      int index = i;
      Tag bound = new Tag("le", Double.toString(last[0].bucketValues()[i].getBucket()));
      gauge(bucket, () -> last[0].bucketValues()[index].getCount(), bound);
    }
    gauge(bucket, own::getCount, new Tag("le", "+Inf"));
    gauge(named(metadata, "_count"), own::getCount);
    gauge(named(metadata, "_sum"), own::getSum);
    gauge(named(metadata, "_max"), () -> last[0].getMax());
  }

  private static Metadata named(Metadata metadata, String suffix) {
    return Metadata.builder(metadata).withName(metadata.getName() + suffix).build();
  }

  private void add(Metadata metadata, Tag[] labels, Consumer<Tag[]> registration) {
    if (closed) {
      return;
    }
    Tag[] tags = Stream.concat(Stream.of(labels), application.stream()).toArray(Tag[]::new);
    try {
      registration.accept(tags);
      registered.add(new MetricID(metadata.getName(), tags));
    } catch (IllegalArgumentException e) {
      if (!warned) {
        warned = true;
        Log.warn(
            "The container's metrics lack series of this WAR; give mp.metrics.appName to all WARs"
                + " or to none",
            "error",
            e.toString());
      }
    }
  }

  @Override
  public void update() {
    updates.forEach(Runnable::run);
  }

  @Override
  public void close() {
    closed = true;
    updates.clear();
    registered.forEach(registry::remove);
  }

  /** The one qualifier that each version of MicroProfile Metrics 5 takes in a look-up. */
  @SuppressWarnings("deprecation")
  private static final class Vendor
      extends AnnotationLiteral<org.eclipse.microprofile.metrics.annotation.RegistryType>
      implements org.eclipse.microprofile.metrics.annotation.RegistryType {
    private static final long serialVersionUID = 1L;

    static @Nullable MetricRegistry registry() {
      Instance<MetricRegistry> found = CDI.current().select(MetricRegistry.class, new Vendor());
      return found.isResolvable() ? found.get() : null;
    }

    @Override
    public MetricRegistry.Type type() {
      return MetricRegistry.Type.VENDOR;
    }
  }
}
