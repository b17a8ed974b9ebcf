package dev.oxphp.servlet.forms;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Collectors;

/** Stands before a WAR's own filters, and gives them a {@link KeptForm} if the form is PHP's. */
public final class FormKeeper implements Filter {
  private static final String FORM = "application/x-www-form-urlencoded";

  private final Set<String> servlets;

  private FormKeeper(Set<String> servlets) {
    this.servlets = servlets;
  }

  /** Call this once the servlets of this class have been added. */
  public static void install(ServletContext context, String servletClass) {
    Set<String> servlets =
        context.getServletRegistrations().values().stream()
            .filter(servlet -> servletClass.equals(servlet.getClassName()))
            .map(servlet -> servlet.getName())
            .collect(Collectors.toSet());
    FilterRegistration.Dynamic filter =
        context.addFilter(FormKeeper.class.getName(), new FormKeeper(servlets));
    filter.setAsyncSupported(true);
    // A mapping to the servlets' names would come after all filters that have URL patterns.
    filter.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
  }

  @Override
  public void doFilter(ServletRequest given, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    chain.doFilter(
        given instanceof HttpServletRequest request && isPhpsForm(request)
            ? KeptForm.of(request)
            : given,
        response);
  }

  private boolean isPhpsForm(HttpServletRequest request) {
    String type = request.getContentType();
    return type != null
        && type.regionMatches(true, 0, FORM, 0, FORM.length())
        && servlets.contains(request.getHttpServletMapping().getServletName());
  }
}
