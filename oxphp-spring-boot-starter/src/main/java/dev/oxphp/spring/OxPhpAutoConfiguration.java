package dev.oxphp.spring;

import dev.oxphp.servlet.monitoring.Probe;
import dev.oxphp.servlet.tracing.Tracing;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.api.OpenTelemetry;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletContext;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.CompositeHealthContributor;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthContributor;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnNotWarDeployment;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.autoconfigure.web.servlet.ConditionalOnMissingFilterBean;
import org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.RegistrationBean;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.boot.web.servlet.filter.OrderedHiddenHttpMethodFilter;
import org.springframework.boot.web.servlet.filter.OrderedRequestContextFilter;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.security.web.FilterChainProxy;
import org.springframework.session.SessionRepository;
import org.springframework.web.context.request.RequestContextListener;
import org.springframework.web.filter.RequestContextFilter;

/** Starts PHP with the embedded server. In a container, a WAR's own initializer does that. */
@AutoConfiguration(after = WebMvcAutoConfiguration.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnNotWarDeployment
public final class OxPhpAutoConfiguration {
  OxPhpAutoConfiguration() {}

  @Bean
  static ClientDefinitions oxphpClientDefinitions() {
    return new ClientDefinitions();
  }

  @Bean
  static BeanFactoryPostProcessor oxphpRequestScope() {
    return LastingRequestScope::installIn;
  }

  @Bean
  PhpLifecycle oxphpLifecycle(ConfigurableApplicationContext spring) {
    return new PhpLifecycle(spring);
  }

  @Bean
  Drain oxphpDrain(PhpLifecycle php, ObjectProvider<LifecycleProperties> lifecycle) {
    return new Drain(
        php, lifecycle.getIfUnique(LifecycleProperties::new).getTimeoutPerShutdownPhase());
  }

  @Bean
  SpringRoutes oxphpRoutes(ApplicationContext spring) {
    return new SpringRoutes(spring);
  }

  @Bean
  PhpPaths oxphpPaths(
      PhpLifecycle php, SpringRoutes routes, ObjectProvider<ServletRegistrationBean<?>> servlets) {
    return new PhpPaths(
        php, routes, servlets.stream().filter(RegistrationBean::isEnabled).toList());
  }

  @Bean
  FilterRegistrationBean<Filter> oxphpBodyFilter(PhpPaths paths, ApplicationContext spring) {
    FilterRegistrationBean<Filter> filter =
        new FilterRegistrationBean<>(new BodyFilter(paths, spring));
    filter.setOrder(OrderedHiddenHttpMethodFilter.DEFAULT_ORDER - 1);
    return filter;
  }

  /** A container runs such a mapping last, so no filter of the application's is passed by. */
  @Bean
  FilterRegistrationBean<Filter> oxphpFilter(PhpPaths paths, Drain drain) {
    FilterRegistrationBean<Filter> filter =
        new FilterRegistrationBean<>(new PhpFilter(paths, drain));
    filter.addServletNames("*");
    filter.setMatchAfter(true);
    filter.setDispatcherTypes(EnumSet.allOf(DispatcherType.class));
    return filter;
  }

  /** Beans learn the request from it, and Boot leaves it out under {@code @EnableWebMvc}. */
  @Bean
  @ConditionalOnMissingBean(RequestContextListener.class)
  @ConditionalOnMissingFilterBean(RequestContextFilter.class)
  RequestContextFilter oxphpRequestContextFilter() {
    return new OrderedRequestContextFilter();
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(FilterChainProxy.class)
  static class WithSecurity {
    @Bean
    SecurityLogins oxphpLogins(ApplicationContext spring) {
      return new SecurityLogins(spring);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(SessionRepository.class)
  static final class WithSessions {
    private WithSessions() {}

    @Bean
    static WholeSessions oxphpWholeSessions() {
      return new WholeSessions();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MeterRegistry.class)
  static class WithMicrometer {
    @Bean
    SpringPlatform.Meters oxphpMeters(ObjectProvider<MeterRegistry> registries) {
      return () -> {
        MeterRegistry registry = registries.getIfUnique();
        return registry == null ? null : new MicrometerMirror(registry);
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(OpenTelemetry.class)
  static class WithOpenTelemetry {
    @Bean
    SmartInitializingSingleton oxphpTracing(
        ObjectProvider<OpenTelemetry> beans, ServletContext context, Environment environment) {
      return () -> {
        OpenTelemetry telemetry =
            environment.getProperty("otel.sdk.disabled", Boolean.class, false)
                ? OpenTelemetry.noop()
                : beans.getIfUnique();
        if (telemetry != null && context.getAttribute(Tracing.ATTRIBUTE) == null) {
          context.setAttribute(Tracing.ATTRIBUTE, telemetry);
        }
      };
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
  static class WithHealth {
    @Bean
    @ConditionalOnEnabledHealthIndicator("oxphp")
    HealthContributor oxphpHealthContributor(ServletContext context) {
      Map<String, HealthIndicator> checks = new LinkedHashMap<>();
      for (Probe probe : Probe.values()) {
        checks.put(
            probe.label(), () -> Health.status(probe.ask(context).getStatus().name()).build());
      }
      return CompositeHealthContributor.fromMap(checks);
    }
  }
}
