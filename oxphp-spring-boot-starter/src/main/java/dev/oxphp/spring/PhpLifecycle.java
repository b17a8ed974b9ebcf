package dev.oxphp.spring;

import dev.oxphp.servlet.deployment.PhpApplication;
import dev.oxphp.servlet.deployment.PhpInitializer;
import dev.oxphp.servlet.deployment.WarLifecycle;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Starts PHP when the beans exist, so that its bootstrap can call them, and before the port opens.
 */
final class PhpLifecycle implements SmartLifecycle {
  private final ConfigurableApplicationContext spring;
  private final WarLifecycle deployment = new WarLifecycle();
  private volatile @Nullable ServletContext context;
  private volatile @Nullable PhpApplication application;

  PhpLifecycle(ConfigurableApplicationContext spring) {
    this.spring = spring;
  }

  /** A test's mock of a server never calls this, and gets no PHP. */
  void prepare(ServletContext starting) {
    SpringLog.install();
    new SpringPlatform(spring).installIn(starting);
    PhpInitializer.addMonitoring(starting);
    context = starting;
  }

  /** Null unless PHP has started. */
  @Nullable PhpApplication application() {
    return application;
  }

  @Override
  public void start() {
    ServletContext prepared = context;
    if (prepared == null) {
      return;
    }
    try {
      deployment.contextInitialized(new ServletContextEvent(prepared));
    } catch (IllegalStateException e) {
      throw new StartFailure(e);
    }
    application = PhpApplication.of(prepared);
  }

  @Override
  public void stop() {
    deployment.contextDestroyed(new ServletContextEvent(Objects.requireNonNull(context)));
    application = null;
  }

  @Override
  public boolean isRunning() {
    return application != null;
  }

  @Override
  public int getPhase() {
    return 0;
  }
}
