package dev.oxphp.spring;

import dev.oxphp.servlet.PhpServlet;
import dev.oxphp.servlet.deployment.PhpApplication;
import dev.oxphp.servlet.transfer.RequestHandler;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServletMapping;
import jakarta.servlet.http.HttpServletRequest;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.web.servlet.DispatcherServlet;

/** Gives PHP every path that no other servlet, and no handler of Spring MVC, has. */
final class PhpPaths implements ServletContextInitializer {
  private static final String SERVLET = PhpServlet.class.getName();

  private final PhpLifecycle php;
  private final SpringRoutes routes;

  /** The names of the servlets that are PHP's own. */
  private final Set<String> servlets = new HashSet<>();

  /** The name of the servlet whose paths PHP shares, if any. */
  private final @Nullable String dispatcher;

  private final boolean addsServlet;

  PhpPaths(PhpLifecycle php, SpringRoutes routes, List<ServletRegistrationBean<?>> registrations) {
    this.php = php;
    this.routes = routes;
    ServletRegistrationBean<?> root = null;
    for (ServletRegistrationBean<?> servlet : registrations) {
      if (servlet.getServlet() instanceof PhpServlet) {
        // Its init() needs PHP, which starts after the server's servlets.
        servlet.setLoadOnStartup(-1);
        servlets.add(servlet.getServletName());
      } else if (servlet.getUrlMappings().stream().anyMatch(Set.of("/", "/*")::contains)) {
        root = servlet;
      }
    }
    addsServlet = servlets.isEmpty() && root == null;
    dispatcher = servlets.isEmpty() && root != null ? nameOfDispatcher(root) : null;
    if (addsServlet) {
      servlets.add(SERVLET);
    }
  }

  private static String nameOfDispatcher(ServletRegistrationBean<?> root) {
    if (!(root.getServlet() instanceof DispatcherServlet)) {
      throw new IllegalStateException(
          "The servlet "
              + root.getServletName()
              + " has every path: give "
              + SERVLET
              + " a ServletRegistrationBean with a mapping of its own");
    }
    return root.getServletName();
  }

  @Override
  public void onStartup(ServletContext context) {
    php.prepare(context);
    if (addsServlet) {
      ServletRegistration.Dynamic servlet = context.addServlet(SERVLET, PhpServlet.class);
      servlet.setAsyncSupported(true);
      servlet.addMapping("/");
    }
  }

  boolean isForPhpServlet(HttpServletRequest request) {
    return servlets.contains(servletOf(request));
  }

  /** PHP's handler, if the request is for the dispatcher and Spring has no answer of its own. */
  @Nullable RequestHandler takerOf(HttpServletRequest request) {
    PhpApplication application = php.application();
    if (application == null || !servletOf(request).equals(dispatcher)) {
      return null;
    }
    RequestHandler handler = application.handler();
    return routes.answers(request, handler::has) ? null : handler;
  }

  private static String servletOf(HttpServletRequest request) {
    HttpServletMapping mapping =
        request.getAttribute(RequestDispatcher.INCLUDE_MAPPING)
                instanceof HttpServletMapping included
            ? included
            : request.getHttpServletMapping();
    return Objects.requireNonNullElse(mapping.getServletName(), "");
  }
}
