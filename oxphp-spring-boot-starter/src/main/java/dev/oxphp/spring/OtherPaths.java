package dev.oxphp.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.MappingMatch;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.ExceptionTranslationFilter;
import org.springframework.security.web.access.channel.ChannelProcessingFilter;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.security.web.access.intercept.FilterSecurityInterceptor;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.transport.HttpsRedirectFilter;
import org.springframework.security.web.util.UrlUtils;
import org.springframework.web.servlet.handler.HandlerMappingIntrospector;
import org.springframework.web.util.UriUtils;

/**
 * What Spring Security would have done with one request, had that come under another path.
 *
 * <p>The request's own filter chain has logged its user in, so only its deciding filters run again.
 * Another chain has its own idea of who the user is, and runs whole.
 */
final class OtherPaths {
  /** The application's filter chains, and what their matchers ask if they are Spring MVC's. */
  record Chains(List<SecurityFilterChain> all, @Nullable HandlerMappingIntrospector mvc) {
    @Nullable SecurityFilterChain of(HttpServletRequest rehearsal) {
      if (mvc != null) {
        mvc.setCache(rehearsal); // Or each matcher would look for a controller, and warn.
      }
      return all.stream().filter(chain -> chain.matches(rehearsal)).findFirst().orElse(null);
    }
  }

  @SuppressWarnings("deprecation") // Applications still have them.
  private static final List<Class<?>> DECIDING =
      List.of(
          ChannelProcessingFilter.class,
          HttpsRedirectFilter.class,
          ExceptionTranslationFilter.class,
          FilterSecurityInterceptor.class,
          AuthorizationFilter.class);

  private static final Pattern PLAIN = Pattern.compile("(?!.*/[/.])[\\w/.-]*");
  private static final Pattern SPRINGS_ATTRIBUTE =
      Pattern.compile("^org\\.springframework\\.|^__spring_|\\.(FILTERED|APPLIED)$");

  private final Chains chains;
  private final SecurityContextHolderStrategy holder;
  private final HttpServletRequest request;
  private final HttpServletResponse response;
  private final String servlet;
  private final @Nullable SecurityFilterChain own;
  private final Map<String, Boolean> verdicts = new HashMap<>();

  /** {@code prefix} is the context path and the servlet's prefix. */
  OtherPaths(
      Chains chains,
      SecurityContextHolderStrategy holder,
      HttpServletRequest request,
      HttpServletResponse response,
      String prefix) {
    this.chains = chains;
    this.holder = holder;
    this.request = request;
    this.response = response;
    servlet = prefix.substring(request.getServletContext().getContextPath().length());
    own = chains.of(new Rehearsal(request, Rehearsal.attributesOf(request)));
    // Only a plain spelling is sure to have been read there as it is here.
    String sent = request.getRequestURI();
    if (sent.startsWith(prefix) && PLAIN.matcher(sent).matches()) {
      verdicts.put(sent.substring(prefix.length()), true);
    }
  }

  /** Without those by which a filter knows that it has run, or Spring remembers the path. */
  private Map<String, Object> applicationsAttributes() {
    Map<String, Object> attributes = Rehearsal.attributesOf(request);
    attributes.keySet().removeIf(SPRINGS_ATTRIBUTE.asPredicate());
    return attributes;
  }

  boolean isOpen(String path) throws IOException, ServletException {
    Boolean open = verdicts.get(path);
    if (open == null) {
      open = passes(path, false);
      verdicts.put(path, open);
    }
    return open;
  }

  /** With the challenge, redirect or error that the path itself gets. */
  void refuse(String path) throws IOException, ServletException {
    var unused = passes(path, true);
    if (!response.isCommitted() && response.getStatus() < HttpServletResponse.SC_MULTIPLE_CHOICES) {
      response.sendError(HttpServletResponse.SC_FORBIDDEN);
    }
  }

  private boolean passes(String path, boolean answering) throws IOException, ServletException {
    HttpServletRequest moved = new Moved(request, applicationsAttributes(), servlet, path);
    SecurityFilterChain chain = chains.of(moved);
    if (chain == null) {
      return true;
    }
    boolean isOwn = chain.equals(own);
    Run run = new Run(chain, isOwn, answering, moved);
    SecurityContext user = holder.getContext();
    try {
      if (!isOwn) {
        holder.clearContext();
      }
      run.doFilter(moved, answering ? response : new Unsent(response));
    } catch (AccessDeniedException | AuthenticationException refusal) {
      return false;
    } finally {
      holder.setContext(user);
    }
    return run.passed;
  }

  /** One way through a chain's filters. */
  private final class Run implements FilterChain {
    private final Iterator<Filter> filters;
    private final boolean isOwn;
    private final boolean answering;
    private final HttpServletRequest moved;
    private boolean passed;

    Run(SecurityFilterChain chain, boolean isOwn, boolean answering, HttpServletRequest moved) {
      this.isOwn = isOwn;
      this.answering = answering;
      this.moved = moved;
      filters = chain.getFilters().iterator();
    }

    @Override
    public void doFilter(ServletRequest passedOn, ServletResponse answer)
        throws IOException, ServletException {
      while (filters.hasNext()) {
        Filter filter = filters.next();
        if (isOwn && filter instanceof ExceptionTranslationFilter && answering) {
          // After a login, the client returns to the path that it asked for.
          filter.doFilter(request, answer, (same, later) -> doFilter(moved, later));
          return;
        }
        if (runs(filter)) {
          filter.doFilter(passedOn, answer, this);
          return;
        }
      }
      passed = true;
    }

    /** The client has sent a CSRF token, or needed none, for the path that it named. */
    private boolean runs(Filter filter) {
      if (filter instanceof ExceptionTranslationFilter) {
        return answering;
      }
      return isOwn
          ? DECIDING.stream().anyMatch(type -> type.isInstance(filter))
          : !(filter instanceof CsrfFilter);
    }
  }

  /** The request under another path. */
  private static final class Moved extends Rehearsal {
    private final String servlet;
    private final String path;
    private final boolean underPrefix;

    Moved(HttpServletRequest request, Map<String, Object> attributes, String servlet, String path) {
      super(request, attributes);
      this.servlet = servlet;
      this.path = path;
      underPrefix = request.getHttpServletMapping().getMappingMatch() == MappingMatch.PATH;
    }

    @Override
    public String getRequestURI() {
      return getContextPath() + UriUtils.encodePath(servlet + path, UTF_8).replace(";", "%3B");
    }

    @Override
    @SuppressWarnings("JdkObsolete") // The Servlet API's type.
    public StringBuffer getRequestURL() {
      return new StringBuffer(
          UrlUtils.buildFullRequestUrl(
              getScheme(), getServerName(), getServerPort(), getRequestURI(), null));
    }

    @Override
    public String getServletPath() {
      return underPrefix ? servlet : servlet + path;
    }

    @Override
    public @Nullable String getPathInfo() {
      return underPrefix && !path.isEmpty() ? path : null;
    }
  }
}
