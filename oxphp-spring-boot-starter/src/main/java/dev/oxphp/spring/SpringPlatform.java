package dev.oxphp.spring;

import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.bridge.BeanContainer;
import dev.oxphp.servlet.constraints.Guard;
import dev.oxphp.servlet.database.Directory;
import dev.oxphp.servlet.deployment.Platform;
import dev.oxphp.servlet.deployment.WarFolder;
import dev.oxphp.servlet.monitoring.MetricsMirror;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** What a WAR has from its container, an embedded server has from Spring. */
final class SpringPlatform implements Platform {
  /** A bean if Micrometer is on the class path. */
  interface Meters {
    @Nullable MetricsMirror open();
  }

  /** A project that has run on the standalone server brings it along. */
  private static final String JARS_SETTINGS = "php/microprofile-config.properties";

  private final ConfigurableApplicationContext spring;
  private final Config settings;
  private final PackagedPhp files;

  SpringPlatform(ConfigurableApplicationContext spring) {
    this.spring = spring;
    settings = SpringSettings.of(spring.getEnvironment(), applicationName(spring));
    files = new PackagedPhp(spring);
    if (spring.getResource("classpath:" + JARS_SETTINGS).exists()) {
      Log.warn(
          "This file is not read: put its settings into Spring's, with \"oxphp.\" before each",
          "file",
          JARS_SETTINGS);
    }
  }

  /** Every embedded server has the same host, and most the same context path. */
  private static String applicationName(ApplicationContext spring) {
    String name = spring.getEnvironment().getProperty("spring.application.name", "").strip();
    if (!name.isEmpty()) {
      return name;
    }
    return Stream.of(spring.getBeanNamesForAnnotation(SpringBootConfiguration.class))
        .map(spring::getType)
        .filter(Objects::nonNull)
        .map(type -> ClassUtils.getUserClass(type).getName())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Set spring.application.name, after which the folder for PHP's files is named"));
  }

  @Override
  public Config settings() {
    return settings;
  }

  @Override
  public Function<String, @Nullable String> properties() {
    Environment environment = spring.getEnvironment();
    return name -> {
      String value = environment.getProperty(name);
      return StringUtils.hasLength(value) ? value : null;
    };
  }

  @Override
  public WarFolder phpFiles(ServletContext context) throws IOException {
    return files.open(context);
  }

  @Override
  public @Nullable InputStream phpLinks(ServletContext context) {
    return files.links();
  }

  /** An embedded server's base is a temporary folder. */
  @Override
  public @Nullable String dataFolder(ServletContext context) {
    return null;
  }

  /** What PHP wrote on the class path would be packed into the next jar. */
  @Override
  public boolean runsInPlace(ServletContext context, Path php) {
    return false;
  }

  @Override
  public @Nullable Path buildFolder(Path php) {
    return PackagedPhp.buildFolderOf(php);
  }

  @Override
  public Guard guard(ServletContext context) {
    return logins().guard();
  }

  @Override
  public BeanContainer beans() {
    return new SpringBeans(
        spring.getBeanFactory(), spring.getBean(ClientDefinitions.class).clients(), logins());
  }

  private Logins logins() {
    return spring.getBeanProvider(Logins.class).getIfAvailable(() -> new Logins() {});
  }

  @Override
  public Directory databases() {
    return new SpringDatabases(spring.getBeanFactory());
  }

  @Override
  public @Nullable MetricsMirror metrics(ServletContext context) {
    Meters meters = spring.getBeanProvider(Meters.class).getIfAvailable();
    return meters == null ? null : meters.open();
  }
}
