package dev.oxphp.servlet.monitoring;

import dev.oxphp.config.Settings;
import dev.oxphp.engine.Observations;
import dev.oxphp.engine.background.Ticker;
import dev.oxphp.engine.jobs.JobSupervisor;
import dev.oxphp.engine.stats.Samples;
import dev.oxphp.servlet.releases.ReleaseStatus;
import dev.oxphp.servlet.transfer.Traffic;
import jakarta.servlet.ServletContext;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The metrics and health of one running application.
 *
 * <p>Requests only add to plain counters and lists of durations. Those are copied into the metrics
 * at each scrape, and by a thread of this class when many durations are waiting. The metrics
 * library loads when that first happens, which keeps it out of the time that a deployment takes.
 * Where the container has metrics too, they are copied at each tick.
 */
public final class Monitor implements AutoCloseable {
  private static final String ATTRIBUTE = Monitor.class.getName();
  private static final Duration TICK = Duration.ofMillis(250);
  private static final int BACKLOG_SAMPLES = 4096;

  private final Settings settings;
  private final Observations engine;
  private final Traffic traffic;
  private final JobSupervisor jobs;
  private final JobCatalogue jobCatalogue = new JobCatalogue();
  private final Supplier<ReleaseStatus> releases;
  private final Ticker ticker = new Ticker("oxphp-metrics", this::relieveBacklog);
  private final @Nullable MetricsMirror container;
  private @Nullable Publisher publisher;

  private Monitor(
      Settings settings,
      Observations engine,
      Traffic traffic,
      JobSupervisor jobs,
      Supplier<ReleaseStatus> releases,
      @Nullable MetricsMirror container) {
    this.container = container;
    this.settings = settings;
    this.engine = engine;
    this.traffic = traffic;
    this.jobs = jobs;
    this.releases = releases;
  }

  /** Starts to watch a started engine, for the {@link MonitoringServlet} of the context. */
  public static Monitor start(
      ServletContext context,
      Settings settings,
      Observations engine,
      Traffic traffic,
      JobSupervisor jobs,
      Supplier<ReleaseStatus> releases,
      @Nullable MetricsMirror container) {
    Monitor monitor = new Monitor(settings, engine, traffic, jobs, releases, container);
    monitor.serveIn(context);
    if (monitor.container != null) {
      monitor.update();
    }
    if (monitor.container != null || settings.monitoring().metricsPath() != null) {
      monitor.ticker.start();
    }
    return monitor;
  }

  /** Tells the checks in the container's own health endpoint which WAR they are about. */
  public static void announce(ServletContext context) {
    HealthBeans.attach(context);
  }

  /** Null until the context's workers have booted. */
  public static @Nullable Monitor of(ServletContext context) {
    return context.getAttribute(ATTRIBUTE) instanceof Monitor monitor ? monitor : null;
  }

  /** Makes this the one that the context's {@link MonitoringServlet} shows. */
  public void serveIn(ServletContext context) {
    context.setAttribute(ATTRIBUTE, this);
  }

  Settings settings() {
    return settings;
  }

  Observations engine() {
    return engine;
  }

  ReleaseStatus releases() {
    return releases.get();
  }

  synchronized String scrape() {
    update();
    return publisher().prometheusText();
  }

  private synchronized void update() {
    jobCatalogue.registerNew(publisher(), jobs.figures());
    publisher().update();
  }

  private synchronized Duration relieveBacklog() {
    if (container != null
        || Stream.of(traffic.durationMicros, engine.work().queueWaitMicros, engine.work().runMicros)
            .mapToInt(Samples::size)
            .anyMatch(waiting -> waiting >= BACKLOG_SAMPLES)) {
      update();
    }
    return TICK;
  }

  private Publisher publisher() {
    if (publisher == null) {
      publisher = new Publisher(container);
      new Catalogue(publisher, settings, engine, traffic, releases).register();
    }
    return publisher;
  }

  @Override
  public void close() {
    ticker.stop();
    if (container != null) {
      synchronized (this) {
        container.close();
      }
    }
  }
}
