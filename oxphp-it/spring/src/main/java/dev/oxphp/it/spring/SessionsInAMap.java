package dev.oxphp.it.spring;

import java.util.concurrent.ConcurrentHashMap;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.session.MapSessionRepository;
import org.springframework.session.config.annotation.web.http.EnableSpringHttpSession;

/** A store that saves a session whole. */
@Configuration(proxyBeanMethods = false)
@Profile("map")
@EnableSpringHttpSession
class SessionsInAMap {
  @Bean
  MapSessionRepository sessions() {
    return new MapSessionRepository(new ConcurrentHashMap<>());
  }
}
