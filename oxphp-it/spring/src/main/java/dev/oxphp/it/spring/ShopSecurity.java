package dev.oxphp.it.spring;

import java.util.Map;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.annotation.Order;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.PortMapper;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;

/** Rules as a Spring application has them, behind the strict firewall and with CSRF tokens. */
@Configuration(proxyBeanMethods = false)
@Profile("secured")
@EnableMethodSecurity
class ShopSecurity {
  @Bean
  UserDetailsService customers() {
    return Users.of(Map.of("ann", "ADMIN", "bob", "CUSTOMER"));
  }

  /** A customer is nobody here. */
  @Bean
  @Order(1)
  SecurityFilterChain partners(HttpSecurity http) throws Exception {
    return http.securityMatcher("/partner/**")
        .authenticationManager(
            new ProviderManager(new DaoAuthenticationProvider(Users.of(Map.of("pat", "PARTNER")))))
        .httpBasic(basic -> basic.realmName("partners"))
        .authorizeHttpRequests(rules -> rules.anyRequest().authenticated())
        .build();
  }

  @Bean
  SecurityFilterChain everyoneElse(HttpSecurity http) throws Exception {
    return http.httpBasic(Customizer.withDefaults())
        .csrf(csrf -> csrf.ignoringRequestMatchers("/open/**"))
        .redirectToHttps(
            https ->
                https.requestMatchers(PathPatternRequestMatcher.withDefaults().matcher("/pay/**")))
        .portMapper(ports -> ports.portMapper(new AnyPort()))
        .authorizeHttpRequests(
            rules ->
                rules
                    .requestMatchers("/admin/**", "/open/users/*", "/open/office/index.php")
                    .hasRole("ADMIN")
                    .requestMatchers("/", "/error", "/about", "/open/**", "/actuator/health/**")
                    .permitAll()
                    .anyRequest()
                    .authenticated())
        .build();
  }

  private static final class AnyPort implements PortMapper {
    @Override
    public Integer lookupHttpPort(Integer https) {
      return 80;
    }

    @Override
    public Integer lookupHttpsPort(Integer http) {
      return 443;
    }
  }
}
