package dev.oxphp.spring;

import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.forms.KeptForm;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.web.filter.FormContentFilter;
import org.springframework.web.filter.HiddenHttpMethodFilter;
import org.springframework.web.filter.OncePerRequestFilter;

/** Keeps the filters after it from reading a form that is PHP's. */
final class BodyFilter implements Filter {
  private final PhpPaths paths;
  private final List<String> formFilters = new ArrayList<>();

  BodyFilter(PhpPaths paths, ListableBeanFactory beans) {
    this.paths = paths;
    for (Class<?> type : List.of(FormContentFilter.class, HiddenHttpMethodFilter.class)) {
      formFilters.addAll(List.of(beans.getBeanNamesForType(type)));
    }
  }

  @Override
  public void doFilter(ServletRequest given, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) given;
    String type = Objects.requireNonNullElse(request.getContentType(), "").toLowerCase(Locale.ROOT);
    boolean multipart = type.contains("multipart/");
    if ((multipart || type.contains("x-www-form-urlencoded"))
        && (paths.isForPhpServlet(request) || paths.takerOf(request) != null)) {
      formFilters.forEach(
          name -> given.setAttribute(name + OncePerRequestFilter.ALREADY_FILTERED_SUFFIX, true));
      chain.doFilter(multipart ? new UnreadUpload(request) : KeptForm.of(request), response);
    } else {
      chain.doFilter(request, response);
    }
  }

  /** Behind a wrapper, a request would hold its thread. */
  static HttpServletRequest unwrap(HttpServletRequest request) {
    return request instanceof UnreadUpload upload
        ? (HttpServletRequest) upload.getRequest()
        : KeptForm.unwrap(request);
  }

  /** The container parses an upload, under Spring's limits, if it is asked for any parameter. */
  private static final class UnreadUpload extends QueryOnly {
    /** Spring Security keeps the expected token in an attribute with the name of its field. */
    private static final String CSRF_TOKEN = "org.springframework.security.web.csrf.CsrfToken";

    UnreadUpload(HttpServletRequest request) {
      super(request);
    }

    @Override
    public @Nullable String getParameter(String name) {
      String inQuery = super.getParameter(name);
      Object token = getAttribute(CSRF_TOKEN);
      boolean wantsToken = token != null && (getAttribute(name) != null || name.equals("_csrf"));
      return inQuery == null && wantsToken ? field(name) : inQuery;
    }

    /** PHP then gets the parts from the container, so they must all be there. */
    private @Nullable String field(String name) {
      try {
        var unused = getParts();
      } catch (IOException | ServletException | IllegalStateException e) {
        Log.warn(
            "An upload can't be searched for its CSRF token; send that in a header, or raise the limits in spring.servlet.multipart",
            "error",
            e);
        return null;
      }
      return getRequest().getParameter(name);
    }
  }
}
