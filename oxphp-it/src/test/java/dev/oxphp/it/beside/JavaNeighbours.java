package dev.oxphp.it.beside;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Java code that shares a WAR with PHP at {@code /php/*}. None of it is asynchronous. */
@SuppressWarnings("serial")
public final class JavaNeighbours {
  private JavaNeighbours() {}

  @WebServlet("/java/*")
  public static final class Dispatcher extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException {
      var php = request.getRequestDispatcher("/php/target?from=java");
      switch (request.getPathInfo()) {
        case "/forward" -> php.forward(request, response);
        case "/include-in-writer" -> {
          response.setContentType("text/plain; charset=UTF-8");
          response.getWriter().print("before ");
          php.include(request, response);
          response.getWriter().print(" after");
        }
        case "/include-in-stream" -> {
          response.getOutputStream().print("before ");
          php.include(request, response);
          response.getOutputStream().print(" after");
        }
        default -> response.getWriter().print("Java");
      }
    }
  }

  /** Reads a form, as a CSRF filter does, and then vouches for a user. */
  @WebFilter("/php/filtered/*")
  public static final class Gate extends HttpFilter {
    @Override
    protected void doFilter(
        HttpServletRequest request, HttpServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      request.setCharacterEncoding("UTF-8");
      response.setHeader("X-Token", request.getParameter("token"));
      chain.doFilter(new LoggedIn(request), response);
    }
  }

  private static final class LoggedIn extends HttpServletRequestWrapper {
    LoggedIn(HttpServletRequest request) {
      super(request);
    }

    @Override
    public String getRemoteUser() {
      return "ann";
    }

    @Override
    public String getAuthType() {
      return FORM_AUTH;
    }

    @Override
    public boolean isSecure() {
      return true;
    }

    @Override
    public String getScheme() {
      return "https";
    }
  }
}
