package dev.oxphp.servlet.constraints;

import dev.oxphp.servlet.container.Container;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Refuses or challenges a request as its container would have for the thing's other paths. */
public final class ConstraintGuard implements Guard {
  private final Constraints constraints;
  private final String contextPath;

  private ConstraintGuard(Constraints constraints, String contextPath) {
    this.constraints = constraints;
    this.contextPath = contextPath;
  }

  /** Reads the descriptors of the WAR whose classes this thread has. */
  public static ConstraintGuard of(ServletContext context) {
    try {
      ClassLoader classes = Thread.currentThread().getContextClassLoader();
      List<URL> fragments =
          Collections.list(classes.getResources("META-INF/web-fragment.xml")).stream()
              .filter(url -> url.toString().contains("/WEB-INF/lib/"))
              .toList();
      return new ConstraintGuard(
          Descriptors.read(context.getResource("/WEB-INF/web.xml"), fragments),
          context.getContextPath());
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The security constraints can't be read: " + e.getMessage(), e);
    }
  }

  @Override
  public boolean admit(
      HttpServletRequest request,
      HttpServletResponse response,
      String prefix,
      List<String> paths,
      @Nullable String entry)
      throws IOException {
    if (constraints.isEmpty() || request.getDispatcherType() != DispatcherType.REQUEST) {
      return true;
    }
    String servlet = prefix.substring(contextPath.length());
    Set<String> patterns =
        constraints.patternsOf(
            paths.stream().map(servlet::concat).toList(), entry == null ? null : servlet + entry);
    String enforced = patternThatTheContainerApplied(request);
    List<Demand> demands =
        patterns.stream()
            .filter(pattern -> !pattern.equals(enforced))
            .map(pattern -> constraints.demandOf(pattern, request.getMethod()))
            .toList();
    // Before any login, so that nobody is asked for a password in vain or in the clear.
    for (Demand demand : demands) {
      if (demand.equals(Demand.IMPOSSIBLE) || (demand.confidential() && !request.isSecure())) {
        return refuse(response);
      }
    }
    for (Demand demand : demands) {
      if (demand.roles() != null && !admitUser(request, response, demand.roles())) {
        return false;
      }
    }
    return true;
  }

  /** Null for any but a plain spelling, which alone is sure to be read there as it is here. */
  private @Nullable String patternThatTheContainerApplied(HttpServletRequest request) {
    String path = request.getServletPath() + Objects.requireNonNullElse(request.getPathInfo(), "");
    boolean plain = request.getRequestURI().equals(contextPath + path) && !path.contains("//");
    return plain ? constraints.bestPattern(path) : null;
  }

  private static boolean admitUser(
      HttpServletRequest request, HttpServletResponse response, Set<String> roles)
      throws IOException {
    try {
      if (request.getUserPrincipal() == null && !authenticate(request, response)) {
        return false; // The container has sent its challenge.
      }
    } catch (ServletException e) {
      return refuse(response); // The WAR has no way to log in.
    }
    boolean inRole =
        request.getUserPrincipal() != null
            && (roles.contains(Constraint.ANY_USER)
                || roles.stream().anyMatch(request::isUserInRole));
    return inRole || refuse(response);
  }

  private static boolean authenticate(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    Container.of(request.getServletContext()).prepareLogin();
    return request.authenticate(response);
  }

  /** With the WAR's error page, if it has one. */
  private static boolean refuse(HttpServletResponse response) throws IOException {
    if (!response.isCommitted()) {
      response.sendError(HttpServletResponse.SC_FORBIDDEN);
    }
    return false;
  }
}
