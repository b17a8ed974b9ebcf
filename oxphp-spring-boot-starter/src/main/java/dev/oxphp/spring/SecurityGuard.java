package dev.oxphp.spring;

import dev.oxphp.servlet.constraints.Guard;
import dev.oxphp.servlet.routing.Resolution;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.SecurityContextHolderStrategy;

/**
 * Applies Spring Security's rules to the other paths of what a request leads to.
 *
 * <p>Servlet constraints give way where a more exact pattern opens the same page. Spring's rules
 * can only be asked, not read, so here a spelling gives way if the whole tree below it is closed
 * too: the open spelling is then an exception that someone has made, as {@code /} is under {@code
 * anyRequest().authenticated()}.
 */
record SecurityGuard(OtherPaths.Chains chains, SecurityContextHolderStrategy holder, Logins logins)
    implements Guard {
  private static final String NO_RULE_NAMES_THIS = "~oxphp";

  @Override
  public boolean admit(
      HttpServletRequest request,
      HttpServletResponse response,
      String prefix,
      List<String> paths,
      @Nullable String entry)
      throws IOException, ServletException {
    if (request.getDispatcherType() != DispatcherType.REQUEST) {
      return true;
    }
    OtherPaths rules = new OtherPaths(chains, holder, request, response, prefix);
    String closed = firstClosed(rules, paths, entry);
    if (closed != null) {
      rules.refuse(closed);
    }
    return closed == null;
  }

  private static @Nullable String firstClosed(
      OtherPaths rules, List<String> paths, @Nullable String entry)
      throws IOException, ServletException {
    for (String path : paths) {
      if (!rules.isOpen(path) && !isOpenAsOnePage(rules, path, paths)) {
        return path;
      }
      // Frameworks take /admin/ for /admin.
      String other = path.endsWith("/") ? path.substring(0, path.length() - 1) : path + "/";
      if (!path.equals("/") && isClosedAlone(rules, other)) {
        return other;
      }
    }
    if (entry != null
        && isClosedAlone(rules, entry)
        && rules.isOpen(
            folderOf(entry) + NO_RULE_NAMES_THIS + entry.substring(folderOf(entry).length()))) {
      return entry;
    }
    return null;
  }

  private static boolean isOpenAsOnePage(OtherPaths rules, String path, List<String> paths)
      throws IOException, ServletException {
    for (String other : paths) {
      if (Resolution.areOnePage(path, other) && rules.isOpen(other)) {
        return !rules.isOpen(below(folderOf(path)));
      }
    }
    return false;
  }

  private static boolean isClosedAlone(OtherPaths rules, String path)
      throws IOException, ServletException {
    return !rules.isOpen(path) && rules.isOpen(below(path));
  }

  private static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  /** Too deep for any wildcard but {@code **}. */
  private static String below(String path) {
    return (path.endsWith("/") ? path : path + "/")
        + (NO_RULE_NAMES_THIS + "/").repeat(3)
        + NO_RULE_NAMES_THIS;
  }

  @Override
  public HttpServletRequest pinUser(HttpServletRequest request) {
    return new Pinned(request, logins.capture());
  }

  private static final class Pinned extends HttpServletRequestWrapper {
    private final Executor user;

    Pinned(HttpServletRequest request, Executor user) {
      super(request);
      this.user = user;
    }

    @Override
    public boolean isUserInRole(String role) {
      return CompletableFuture.supplyAsync(() -> super.isUserInRole(role), user).join();
    }

    @Override
    public @Nullable Principal getUserPrincipal() {
      return CompletableFuture.supplyAsync(super::getUserPrincipal, user).join();
    }

    @Override
    public @Nullable String getRemoteUser() {
      return CompletableFuture.supplyAsync(super::getRemoteUser, user).join();
    }
  }
}
