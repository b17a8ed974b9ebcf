package dev.oxphp.servlet.bridge;

import io.undertow.server.session.Session;
import io.undertow.servlet.spec.HttpSessionImpl;
import jakarta.servlet.http.HttpSession;
import org.jspecify.annotations.Nullable;

/** What Undertow's Servlet API can't do. Only Undertow and WildFly ever load this class. */
final class UndertowSessions {
  private UndertowSessions() {}

  /**
   * The same session, tied to no request, or null if it has gone. WildFly replicates a request's
   * own when that request ends, and a write that meets that moment would reach no other node.
   */
  static @Nullable HttpSession lookUp(HttpSession requests, String id) {
    Session found = ((HttpSessionImpl) requests).getSession().getSessionManager().getSession(id);
    return found == null
        ? null
        : HttpSessionImpl.forSession(found, requests.getServletContext(), false);
  }
}
