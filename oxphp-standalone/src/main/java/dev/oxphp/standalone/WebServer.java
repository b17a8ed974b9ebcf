package dev.oxphp.standalone;

import dev.oxphp.config.Settings;
import dev.oxphp.engine.StartupException;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.PhpServlet;
import dev.oxphp.servlet.deployment.PhpApplication;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import io.undertow.server.handlers.GracefulShutdownHandler;
import io.undertow.server.handlers.HttpContinueReadHandler;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentManager;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.xnio.Options;

/** Undertow with the servlet at the root. It drains and stops when the bean container closes. */
@Singleton
final class WebServer {
  private static final int CLIENT_TIMEOUT_MILLIS = 60_000;
  private static final int MAX_HEAD_BYTES = 64 << 10;
  private static final int LAST_FLUSH_MILLIS = 1000;

  // No lock, so that a signal can end a JVM whose bootstrap hangs.
  private volatile @Nullable PhpApplication application;
  private volatile @Nullable GracefulShutdownHandler handler;
  private volatile @Nullable Undertow undertow;

  /** Boots the workers, then listens, and returns the URL. */
  URI start(Settings settings, InetSocketAddress address)
      throws StartupException, IOException, ServletException {
    DeploymentManager deployment =
        Servlets.newContainer()
            .addDeployment(
                Servlets.deployment()
                    .setDeploymentName("oxphp")
                    .setContextPath("/")
                    .setClassLoader(WebServer.class.getClassLoader())
                    .setSecurityDisabled(true)
                    .addServlet(
                        Servlets.servlet(PhpServlet.class)
                            .addMapping("/*")
                            .setAsyncSupported(true)
                            .setLoadOnStartup(1)));
    deployment.deploy();
    application = PhpApplication.start(deployment.getDeployment().getServletContext(), settings);
    handler =
        new GracefulShutdownHandler(
            SendTimeout.around(
                new HttpContinueReadHandler(new PathDecoder(deployment.start())),
                CLIENT_TIMEOUT_MILLIS));

    Undertow server =
        Undertow.builder()
            .addHttpListener(address.getPort(), address.getAddress().getHostAddress(), handler)
            .setServerOption(UndertowOptions.DECODE_URL, false)
            .setServerOption(UndertowOptions.ALLOW_UNESCAPED_CHARACTERS_IN_URL, true)
            // The servlet limits the body, and PHP the number of variables.
            .setServerOption(UndertowOptions.MAX_ENTITY_SIZE, -1L)
            .setServerOption(UndertowOptions.MAX_HEADER_SIZE, MAX_HEAD_BYTES)
            .setServerOption(UndertowOptions.MAX_PARAMETERS, MAX_HEAD_BYTES)
            .setServerOption(UndertowOptions.MAX_COOKIES, MAX_HEAD_BYTES)
            .setServerOption(UndertowOptions.REQUEST_PARSE_TIMEOUT, CLIENT_TIMEOUT_MILLIS)
            .setServerOption(UndertowOptions.NO_REQUEST_TIMEOUT, CLIENT_TIMEOUT_MILLIS)
            .setSocketOption(Options.READ_TIMEOUT, CLIENT_TIMEOUT_MILLIS)
            .build();
    try {
      server.start();
    } catch (RuntimeException e) {
      String cause = Objects.requireNonNullElse(e.getCause(), e).getMessage();
      throw new IOException(
          "LISTEN_ADDR="
              + url(address, address.getPort()).getAuthority()
              + ": "
              + cause
              + "; choose another address or port",
          e);
    }
    undertow = server;
    return url(
        address, ((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort());
  }

  @PreDestroy
  void stop() {
    if (application != null) {
      application.close();
    }
    if (handler != null && undertow != null) {
      handler.shutdown();
      try {
        handler.awaitShutdown(LAST_FLUSH_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      undertow.stop();
      Log.info("Stopped");
    }
  }

  private static URI url(InetSocketAddress address, int port) {
    String host = address.getHostString();
    return URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port);
  }
}
