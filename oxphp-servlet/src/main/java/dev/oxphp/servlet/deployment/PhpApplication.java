package dev.oxphp.servlet.deployment;

import dev.oxphp.config.Application;
import dev.oxphp.config.Isolation;
import dev.oxphp.config.Settings;
import dev.oxphp.engine.Engines;
import dev.oxphp.engine.StartupException;
import dev.oxphp.engine.Workers;
import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.jobs.JobSupervisor;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.bridge.Bridges;
import dev.oxphp.servlet.constraints.Guard;
import dev.oxphp.servlet.container.Container;
import dev.oxphp.servlet.files.StaticFiles;
import dev.oxphp.servlet.monitoring.Monitor;
import dev.oxphp.servlet.releases.ReleaseListener;
import dev.oxphp.servlet.releases.ReleaseSource;
import dev.oxphp.servlet.releases.Releases;
import dev.oxphp.servlet.releases.RunningRelease;
import dev.oxphp.servlet.tracing.Tracing;
import dev.oxphp.servlet.transfer.InFlight;
import dev.oxphp.servlet.transfer.RequestHandler;
import dev.oxphp.servlet.transfer.Traffic;
import dev.oxphp.servlet.webapp.WarFiles;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The running PHP application of one servlet context. */
public final class PhpApplication implements AutoCloseable {
  private static final String ATTRIBUTE = PhpApplication.class.getName();

  /** Boots PHP for a release, as {@link Engines#start} does. */
  public interface Php {
    Workers start(Settings settings, CompletableFuture<?> abandoned) throws StartupException;
  }

  private final Container container;
  private final Guard constraints;
  private final StaticFiles files;
  private final WarFiles warFiles;
  private final Php php;
  private final Supplier<Executor> contexts;
  private final Tracing tracing;
  private final Traffic traffic = new Traffic();
  private final Releases releases;
  private final JobSupervisor jobs;
  private volatile @Nullable Bridges bridges;
  private volatile @Nullable Monitor monitor;
  private boolean closed;

  /** Boots the first release, and makes the application the one that the context's servlets use. */
  public static PhpApplication install(
      ServletContext context,
      Settings settings,
      ReleaseSource source,
      Php php,
      Supplier<Executor> contexts)
      throws StartupException {
    PhpApplication application = new PhpApplication(context, settings, source, php, contexts);
    context.setAttribute(ATTRIBUTE, application);
    return application;
  }

  /**
   * Starts PHP for the context, and returns when the workers have booted.
   *
   * @param source of the settings of each later release
   */
  public static PhpApplication start(
      ServletContext context, Settings settings, ReleaseSource source) throws StartupException {
    settings.warnings().forEach(Log::warn);
    Platform platform = Platform.of(context);
    Bridges bridges =
        new Bridges(
            context.getContextPath(),
            settings,
            platform.properties(),
            platform.beans(),
            platform.databases());
    Engines engines = new Engines(settings, bridges);
    PhpApplication application;
    try {
      application = install(context, settings, source, engines::start, bridges::captureContext);
    } catch (StartupException | RuntimeException e) {
      bridges.close();
      throw e;
    }
    application.bridges = bridges;
    Releases releases = application.releases;
    bridges.sendCallsTo(
        (request, responder) -> releases.handler().submit(request, responder), application.tracing);
    JobSupervisor jobs = application.jobs;
    application.monitor =
        Monitor.start(
            context,
            settings,
            engines.observations(),
            application.traffic,
            jobs,
            releases::status,
            platform.metrics(context));
    logLinks(settings);
    jobs.moveTo(settings);
    releases.addListener(
        new ReleaseListener() {
          @Override
          public void tookOver(Settings release) {
            jobs.moveTo(release);
          }

          @Override
          public boolean uses(Settings release) {
            return jobs.runIn(release.application());
          }
        });
    releases.watch();
    return application;
  }

  private static void logLinks(Settings settings) {
    var links = settings.application().release().links();
    links.forEach(
        (link, target) ->
            Log.info("Switching this link starts a release", "link", link, "target", target));
    if (!links.isEmpty() && settings.isolation() == Isolation.THREAD) {
      Log.warn(
          "Under WORKER_ISOLATION=thread a release is refused if php.ini changes, preloads, or"
              + " names this link; those need WORKER_ISOLATION=process");
    }
  }

  public static PhpApplication of(ServletContext context) {
    if (context.getAttribute(ATTRIBUTE) instanceof PhpApplication application) {
      return application;
    }
    throw new IllegalStateException(
        "PHP was not started, because the container did not run the ServletContainerInitializer of"
            + " oxphp-servlet: enable Jetty's ee10-annotations module, or add <others/> to"
            + " <absolute-ordering> in web.xml");
  }

  private PhpApplication(
      ServletContext context,
      Settings first,
      ReleaseSource source,
      Php php,
      Supplier<Executor> contexts)
      throws StartupException {
    container = Container.of(context);
    constraints = Platform.of(context).guard(context);
    files = new StaticFiles(context::getMimeType);
    warFiles = WarFiles.of(context);
    this.php = php;
    this.contexts = contexts;
    tracing = Tracing.of(context);
    jobs = new JobSupervisor(first.pool().drainTimeout());
    Releases.Starter next =
        abandoned -> {
          Settings settings = source.read();
          refuseIfEmpty(settings.application());
          settings.warnings().stream()
              .filter(warning -> !first.warnings().contains(warning))
              .forEach(Log::warn);
          return boot(settings, abandoned);
        };
    releases = new Releases(boot(first, new CompletableFuture<>()), next, Clock.system());
  }

  /** As when a link is switched before the files have been copied. */
  private static void refuseIfEmpty(Application release) throws IOException, StartupException {
    if (release.entryFile() != null) {
      return;
    }
    try (Stream<Path> files = Files.list(release.documentRoot())) {
      if (files.findAny().isEmpty()) {
        throw new StartupException("The document root " + release.documentRoot() + " is empty");
      }
    }
  }

  private RunningRelease boot(Settings settings, CompletableFuture<?> abandoned)
      throws StartupException {
    Workers workers = php.start(settings, abandoned);
    try {
      InFlight inFlight = new InFlight();
      RequestHandler handler =
          new RequestHandler(
              container,
              settings,
              constraints,
              files,
              warFiles,
              workers::submit,
              inFlight,
              traffic,
              contexts,
              tracing);
      return new RunningRelease(settings, handler, inFlight, workers);
    } catch (RuntimeException | Error e) {
      workers.close();
      throw e;
    }
  }

  /** That of the current release. */
  public RequestHandler handler() {
    return releases.handler();
  }

  public Releases releases() {
    return releases;
  }

  /**
   * Refuses new requests, and returns when those in flight have run and been sent, or the drain
   * timeout is over. Each of a container's hooks may call it; the first does the work.
   */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    jobs.drain();
    releases.close();
    jobs.awaitEnd();
    if (bridges != null) {
      bridges.close();
    }
    if (monitor != null) {
      monitor.close();
    }
  }
}
