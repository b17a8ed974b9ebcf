package dev.oxphp.spring;

import dev.oxphp.servlet.deployment.PhpApplication;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.web.context.WebServerGracefulShutdownLifecycle;
import org.springframework.context.SmartLifecycle;

/**
 * Drains PHP during the server's graceful shutdown, which would otherwise wait for streams that
 * nobody has told to end. Spring's own requests come first, since they may still call PHP.
 */
final class Drain implements SmartLifecycle {
  private final PhpLifecycle php;

  /** A sixth of the phase: by default, the 5 seconds that DRAIN_TIMEOUT_SECONDS leaves of it. */
  private final Duration waitForSpring;

  private final Set<CompletableFuture<Void>> springRequests = ConcurrentHashMap.newKeySet();
  private volatile boolean running;

  Drain(PhpLifecycle php, Duration phase) {
    this.php = php;
    waitForSpring = phase.dividedBy(6);
  }

  /** Passes on a request that is Spring's. */
  void passOn(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    CompletableFuture<Void> ended = new CompletableFuture<>();
    springRequests.add(ended);
    try {
      chain.doFilter(request, response);
    } finally {
      springRequests.remove(ended);
      ended.complete(null);
    }
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public void stop() {
    running = false;
    CompletableFuture.allOf(springRequests.toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, waitForSpring.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    PhpApplication application = php.application();
    if (application != null) {
      application.close();
    }
  }

  @Override
  public void stop(Runnable done) {
    Runnable drain =
        () -> {
          try {
            stop();
          } finally {
            done.run();
          }
        };
    new Thread(drain, "oxphp-drain").start();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return WebServerGracefulShutdownLifecycle.SMART_LIFECYCLE_PHASE;
  }
}
