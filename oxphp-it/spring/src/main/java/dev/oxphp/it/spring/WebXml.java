package dev.oxphp.it.spring;

import dev.oxphp.servlet.PhpServlet;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnResource;
import org.springframework.boot.autoconfigure.security.SecurityProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpMethod;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationManager;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.RequestAuthorizationContext;
import org.springframework.security.web.authentication.LoginUrlAuthenticationEntryPoint;
import org.springframework.security.web.authentication.www.BasicAuthenticationEntryPoint;
import org.springframework.security.web.firewall.DefaultHttpFirewall;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.savedrequest.HttpSessionRequestCache;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.RegexRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.web.util.ServletRequestPathUtils;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Says in Spring's terms what a fixture's {@code web.xml} says, so that one suite serves both. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnResource(resources = "classpath:web.xml")
class WebXml {
  /** Of this thread's last refusal. Where no login would help, a container asks for none. */
  private static final ThreadLocal<Boolean> CLOSED_TO_ALL = ThreadLocal.withInitial(() -> false);

  private final List<Element> descriptors = new ArrayList<>();

  WebXml() throws Exception {
    for (String name : List.of("web.xml", "META-INF/web-fragment.xml")) {
      Resource file = new ClassPathResource(name);
      if (file.exists()) {
        try (InputStream xml = file.getInputStream()) {
          descriptors.add(
              DocumentBuilderFactory.newInstance()
                  .newDocumentBuilder()
                  .parse(xml)
                  .getDocumentElement());
        }
      }
    }
  }

  private List<Element> all(String name) {
    return descriptors.stream().flatMap(root -> in(root, name).stream()).toList();
  }

  private static List<Element> in(Element parent, String name) {
    NodeList found = parent.getElementsByTagName(name);
    return IntStream.range(0, found.getLength()).mapToObj(i -> (Element) found.item(i)).toList();
  }

  private static String text(Element parent, String name) {
    return in(parent, name).stream().map(Element::getTextContent).findFirst().orElse("");
  }

  @Bean
  ServletRegistrationBean<PhpServlet> php() {
    String[] patterns =
        all("servlet-mapping").stream()
            .flatMap(mapping -> in(mapping, "url-pattern").stream())
            .map(Element::getTextContent)
            .toArray(String[]::new);
    var servlet = new ServletRegistrationBean<>(new PhpServlet(), patterns);
    servlet.setEnabled(patterns.length > 0);
    return servlet;
  }

  /** Spring Security answers 500 to a path that Spring can't parse, before any of our code runs. */
  @Bean
  FilterRegistrationBean<Filter> unparsed() {
    var filter =
        new FilterRegistrationBean<Filter>(
            (request, response, chain) -> {
              try {
                ServletRequestPathUtils.parseAndCache((HttpServletRequest) request);
              } catch (IllegalArgumentException e) {
                ((HttpServletResponse) response).setStatus(HttpServletResponse.SC_BAD_REQUEST);
                return;
              }
              chain.doFilter(request, response);
            });
    filter.setOrder(SecurityProperties.DEFAULT_FILTER_ORDER - 1);
    return filter;
  }

  /** The strict one would refuse most of the spellings that are meant for us. */
  @Bean
  HttpFirewall firewall() {
    return new DefaultHttpFirewall();
  }

  @Bean
  UserDetailsService users() {
    return Users.of(Map.of("user1", "member", "user2", "even"));
  }

  @Bean
  SecurityFilterChain constraints(HttpSecurity http) throws Exception {
    http.authorizeHttpRequests(
        rules -> {
          all("security-constraint").stream()
              .sorted(
                  Comparator.comparing((Element each) -> text(each, "url-pattern").startsWith("*"))
                      .thenComparing(each -> text(each, "url-pattern").endsWith("*"))
                      .thenComparing(each -> -text(each, "url-pattern").length())
                      .thenComparing(each -> text(each, "http-method").isEmpty()))
              .forEach(each -> rules.requestMatchers(matcherOf(each)).access(demandOf(each)));
          rules.anyRequest().permitAll();
        });
    AuthenticationEntryPoint challenge = logIn(http);
    HttpSessionRequestCache saved = new HttpSessionRequestCache();
    saved.setMatchingRequestParameterName(null);
    return http.csrf(csrf -> csrf.disable())
        .requestCache(cache -> cache.requestCache(saved))
        .exceptionHandling(
            errors ->
                errors.authenticationEntryPoint(
                    (request, response, refusal) -> {
                      if (CLOSED_TO_ALL.get()) {
                        response.sendError(HttpServletResponse.SC_FORBIDDEN);
                      } else {
                        challenge.commence(request, response, refusal);
                      }
                    }))
        .build();
  }

  private AuthenticationEntryPoint logIn(HttpSecurity http) throws Exception {
    String page = text(descriptors.get(0), "form-login-page");
    if (page.isEmpty()) {
      http.httpBasic(Customizer.withDefaults());
      BasicAuthenticationEntryPoint basic = new BasicAuthenticationEntryPoint();
      basic.setRealmName("ApplicationRealm");
      return basic;
    }
    http.formLogin(
        form ->
            form.loginPage(page)
                .loginProcessingUrl("/php/j_security_check")
                .usernameParameter("j_username")
                .passwordParameter("j_password"));
    return new LoginUrlAuthenticationEntryPoint(page);
  }

  private static RequestMatcher matcherOf(Element constraint) {
    String pattern = text(constraint, "url-pattern");
    String method = text(constraint, "http-method");
    return pattern.startsWith("*")
        ? RegexRequestMatcher.regexMatcher(".*\\" + pattern.substring(1) + "(\\?.*)?")
        : PathPatternRequestMatcher.withDefaults()
            .matcher(
                method.isEmpty() ? null : HttpMethod.valueOf(method), pattern.replace("*", "**"));
  }

  private static AuthorizationManager<RequestAuthorizationContext> demandOf(Element constraint) {
    String role = text(constraint, "role-name");
    boolean open =
        in(constraint, "auth-constraint").isEmpty()
            && in(constraint, "transport-guarantee").isEmpty();
    return (user, request) -> {
      CLOSED_TO_ALL.set(role.isEmpty());
      return new AuthorizationDecision(open || (!role.isEmpty() && hasRole(user.get(), role)));
    };
  }

  private static boolean hasRole(Authentication user, String role) {
    Set<String> roles = AuthorityUtils.authorityListToSet(user.getAuthorities());
    return role.equals("**") ? !roles.contains("ROLE_ANONYMOUS") : roles.contains("ROLE_" + role);
  }
}
