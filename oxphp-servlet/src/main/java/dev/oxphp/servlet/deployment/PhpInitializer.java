package dev.oxphp.servlet.deployment;

import dev.oxphp.servlet.PhpServlet;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRegistration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The container finds this class in any WAR that has our jar, so a WAR needs no {@code web.xml}.
 */
public final class PhpInitializer implements ServletContainerInitializer {
  private static final String SERVLET = PhpServlet.class.getName();

  @Override
  public void onStartup(@Nullable Set<Class<?>> classes, ServletContext context)
      throws ServletException {
    context.addListener(new WarLifecycle());
    if (context.getServletRegistrations().values().stream()
        .anyMatch(declared -> SERVLET.equals(declared.getClassName()))) {
      return;
    }
    ServletRegistration.Dynamic servlet = context.addServlet(SERVLET, PhpServlet.class);
    servlet.setAsyncSupported(true);
    servlet.setLoadOnStartup(1);
    if (!servlet.addMapping("/*").isEmpty()) {
      throw new ServletException(
          "Another servlet is mapped to /*: declare "
              + SERVLET
              + " in web.xml with a mapping of its own");
    }
  }
}
