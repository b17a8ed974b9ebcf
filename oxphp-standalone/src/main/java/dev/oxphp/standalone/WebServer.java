package dev.oxphp.standalone;

import dev.oxphp.config.FrontDoor;
import dev.oxphp.config.StandaloneSettings;
import dev.oxphp.engine.StartupException;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.PhpServlet;
import dev.oxphp.servlet.deployment.PhpApplication;
import dev.oxphp.servlet.monitoring.Monitor;
import dev.oxphp.servlet.monitoring.MonitoringServlet;
import dev.oxphp.servlet.releases.ReleaseSource;
import dev.oxphp.standalone.connection.Listener;
import dev.oxphp.standalone.http.AccessLog;
import dev.oxphp.standalone.http.Gzip;
import dev.oxphp.standalone.http.SecureSessionCookie;
import dev.oxphp.standalone.http.TrustedProxies;
import dev.oxphp.standalone.tls.Certificate;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.handlers.GracefulShutdownHandler;
import io.undertow.server.handlers.HttpContinueReadHandler;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentManager;
import io.undertow.servlet.api.MimeMapping;
import io.undertow.servlet.api.ServletInfo;
import io.undertow.servlet.api.ServletSessionConfig;
import io.undertow.servlet.core.InMemorySessionManagerFactory;
import io.undertow.util.SameThreadExecutor;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.SessionTrackingMode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Undertow with the servlet at the root. */
final class WebServer {
  private static final Duration HEAD_TIME = Duration.ofSeconds(20);
  private static final Duration SILENCE = Duration.ofSeconds(60);
  private static final int MAX_SESSIONS = 100_000;
  private static final int LAST_FLUSH_MILLIS = 1000;
  private static final int INTERNAL_HEAP_BYTES = 4 << 20;

  // No lock, so that a signal can end a JVM whose bootstrap hangs.
  private volatile @Nullable PhpApplication application;
  private volatile @Nullable GracefulShutdownHandler handler;
  private volatile @Nullable Listener listener;
  private volatile @Nullable Listener internal;
  private volatile @Nullable Certificate certificate;
  private volatile @Nullable AccessLog accessLog;

  /** Boots the workers, then listens, and returns the URL. */
  URI start(StandaloneSettings settings, ReleaseSource releases, Hangups hangups)
      throws StartupException, IOException, ServletException {
    InetSocketAddress address = settings.listenAddress();
    InetSocketAddress internalAddress = settings.internalAddress();
    FrontDoor door = settings.frontDoor();
    // Before the workers boot, so that a wrong key is told at once.
    Certificate tls = door.tls() == null ? null : new Certificate(door.tls());
    ServletInfo php =
        Servlets.servlet(PhpServlet.class)
            .addMapping("/*")
            .setAsyncSupported(true)
            // With no filter before it, the servlet never waits, so it can stay on the I/O thread.
            .setExecutor(SameThreadExecutor.INSTANCE)
            .setLoadOnStartup(1);
    ServletInfo monitoring =
        Servlets.servlet(MonitoringServlet.class)
            .addMappings(MonitoringServlet.paths(settings.settings().monitoring()));
    DeploymentManager deployment =
        deploy(internalAddress == null ? List.of(php, monitoring) : List.of(php));
    ServletContext context = deployment.getDeployment().getServletContext();
    PhpApplication running = PhpApplication.start(context, settings.settings(), releases);
    application = running;
    hangups.handle(
        () -> {
          var unused = running.releases().reload();
        });
    if (internalAddress != null) {
      serveInternally(monitoring, Objects.requireNonNull(Monitor.of(context)), internalAddress);
    }
    GracefulShutdownHandler root =
        new GracefulShutdownHandler(
            new HttpContinueReadHandler(new PathDecoder(deployment.start())));
    handler = root;
    Runtime jvm = Runtime.getRuntime();
    int threads = Math.max(jvm.availableProcessors(), 2);
    if (tls != null) {
      certificate = tls;
      tls.watch();
    }
    long heapBytes = jvm.maxMemory() / 3;
    Listener started =
        listen("LISTEN_ADDR", address, threads, heapBytes, tls, observer(door), behind(door, root));
    listener = started;
    return url(tls == null ? "http" : "https", address, started.port());
  }

  /** Only the handlers that the settings ask for. */
  private static HttpHandler behind(FrontDoor door, HttpHandler root) {
    HttpHandler handler = door.gzipLevel() > 0 ? new Gzip(door.gzipLevel(), root) : root;
    if (door.tls() != null || door.proxies() != null) {
      handler = new SecureSessionCookie(handler);
    }
    return door.proxies() == null
        ? handler
        : new TrustedProxies(door.proxies(), door.proxyHeaders(), handler);
  }

  private Consumer<HttpServerExchange> observer(FrontDoor door) {
    if (door.accessLog() == FrontDoor.Logged.OFF) {
      return unobserved -> {};
    }
    AccessLog log = new AccessLog(door.accessLog(), JsonLines::print);
    log.start();
    accessLog = log;
    return log::watch;
  }

  /** On threads of its own, so that it answers however busy the other listener is. */
  private void serveInternally(ServletInfo servlet, Monitor monitor, InetSocketAddress address)
      throws IOException, ServletException {
    DeploymentManager deployment = deploy(List.of(servlet));
    monitor.serveIn(deployment.getDeployment().getServletContext());
    Listener started =
        listen(
            "INTERNAL_ADDR",
            address,
            1,
            INTERNAL_HEAP_BYTES,
            null,
            unobserved -> {},
            deployment.start());
    Log.info("Serving metrics and health", "url", url("http", address, started.port()));
    internal = started;
  }

  private static DeploymentManager deploy(List<ServletInfo> servlets) {
    DeploymentManager deployment =
        Servlets.newContainer()
            .addDeployment(
                Servlets.deployment()
                    .setDeploymentName("oxphp")
                    .setContextPath("/")
                    .setClassLoader(WebServer.class.getClassLoader())
                    // Undertow's table has obsolete names for these, which ExpiresByType misses.
                    .addMimeMappings(
                        new MimeMapping("js", "text/javascript"),
                        new MimeMapping("otf", "font/otf"),
                        new MimeMapping("ttf", "font/ttf"),
                        new MimeMapping("woff", "font/woff"),
                        new MimeMapping("woff2", "font/woff2"))
                    .setSecurityDisabled(true)
                    .setSessionManagerFactory(new InMemorySessionManagerFactory(MAX_SESSIONS, true))
                    .addSessionListener(new SessionBudget(Runtime.getRuntime().maxMemory() / 4))
                    .setServletSessionConfig(
                        new ServletSessionConfig()
                            .setHttpOnly(true)
                            .setSessionTrackingModes(Set.of(SessionTrackingMode.COOKIE)))
                    .addServlets(servlets));
    deployment.deploy();
    return deployment;
  }

  private static Listener listen(
      String setting,
      InetSocketAddress address,
      int threads,
      long heapBytes,
      @Nullable Certificate tls,
      Consumer<HttpServerExchange> observer,
      HttpHandler root)
      throws IOException {
    try {
      return new Listener(
          address,
          threads,
          new Listener.Limits(HEAD_TIME, SILENCE, heapBytes),
          tls == null ? null : tls::context,
          observer,
          root);
    } catch (IOException e) {
      throw new IOException(
          setting
              + "="
              + url("http", address, address.getPort()).getAuthority()
              + ": "
              + e.getMessage()
              + "; choose another address or port",
          e);
    }
  }

  /** Drains first. Any thread may call this, also during the start. */
  void stop() {
    if (application != null) {
      application.close();
    }
    if (internal != null) {
      internal.close();
    }
    if (handler != null && listener != null) {
      handler.shutdown();
      try {
        handler.awaitShutdown(LAST_FLUSH_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      listener.close();
      if (certificate != null) {
        certificate.close();
      }
      if (accessLog != null) {
        accessLog.close();
      }
      Log.info("Stopped");
    }
  }

  private static URI url(String scheme, InetSocketAddress address, int port) {
    String host = address.getHostString();
    return URI.create(scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port);
  }
}
