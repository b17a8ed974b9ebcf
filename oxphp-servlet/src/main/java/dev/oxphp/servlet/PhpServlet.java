package dev.oxphp.servlet;

import dev.oxphp.servlet.deployment.PhpApplication;
import dev.oxphp.servlet.forms.KeptForm;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * Serves the PHP application that the settings name.
 *
 * <p>It registers itself at {@code /*}, or at {@code /} in a WAR with pages such as JSP. To put it
 * elsewhere, declare it in {@code web.xml} with your own mapping and {@code
 * <async-supported>true</async-supported>}. All declarations in a WAR share one pool of workers.
 */
public final class PhpServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  private transient PhpApplication application;

  /** For the container. */
  @SuppressWarnings("NullAway.Init") // The container calls init() before anything else.
  public PhpServlet() {}

  @Override
  public void init() {
    application = PhpApplication.of(getServletContext());
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    application.handler().handle(KeptForm.unwrap(request), response);
  }

  /** Drains. Undertow and Jetty give no earlier sign of an undeploy than this. */
  @Override
  public void destroy() {
    application.close();
  }
}
