package dev.oxphp.servlet.constraints;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies the application's rules of access to the other paths of what a request leads to. */
public interface Guard {
  /**
   * No rule applies to a forward, an include or an error page.
   *
   * @param prefix the context path and the servlet's prefix
   * @param paths below the prefix, decoded
   * @param entry a further path, to which only a rule applies that names it exactly
   * @return whether the request may go on; if not, it has been answered
   */
  boolean admit(
      HttpServletRequest request,
      HttpServletResponse response,
      String prefix,
      List<String> paths,
      @Nullable String entry)
      throws IOException, ServletException;

  /** The request, so that any thread learns from it the user whom this thread has. */
  default HttpServletRequest pinUser(HttpServletRequest request) {
    return request;
  }
}
