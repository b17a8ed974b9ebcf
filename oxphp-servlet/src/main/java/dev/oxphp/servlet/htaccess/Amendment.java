package dev.oxphp.servlet.htaccess;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.Login;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the files change in a request that has been routed, and in its response. */
public final class Amendment {
  private final Visit visit;
  private final @Nullable String staticType;
  private final Outcome.@Nullable Answer error;

  /** The type is null unless a static file answers, and the error unless its page does. */
  Amendment(Visit visit, @Nullable String staticType, Outcome.@Nullable Answer error) {
    this.visit = visit;
    this.staticType = staticType;
    this.error = error;
  }

  /** Then the client's method, body, conditions and ranges were meant for something else. */
  public boolean isErrorPage() {
    return error != null;
  }

  /** As it was before any change. */
  public Client client() {
    return visit.exchange.client;
  }

  public long mostBodyBytes() {
    return visit.last(scope -> scope.documents.mostBodyBytes, Long.MAX_VALUE);
  }

  /** A header of the request, after {@code RequestHeader}. */
  public @Nullable String requestHeader(String name) {
    return visit.exchange.requestHeaders.get(name);
  }

  public PhpRequest amend(PhpRequest request) {
    Map<String, String> variables = variables();
    Login login = request.login();
    if (login != null) {
      // A rule can copy a client's text into these, which must not pose as the container's user.
      variables.remove("REMOTE_USER");
      variables.remove("AUTH_TYPE");
    }
    if (visit.user != null) {
      variables.put("REMOTE_USER", visit.user);
      variables.put("AUTH_TYPE", Access.typeOf(visit));
    }
    return new PhpRequest(
        request.id(),
        visit.method,
        request.uri(),
        Objects.requireNonNullElse(visit.query, ""),
        request.script().with(PhpValues.of(visit), variables, error == null ? 200 : error.status()),
        request.connection(),
        login,
        visit.exchange.requestHeaders.lines(),
        request.body(),
        request.trace());
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>(visit.environment);
    // getenv() knows a name as it was typed, and $_SERVER with underscores for dots.
    visit.environment.forEach(
        (name, value) -> variables.putIfAbsent(name.replace('.', '_'), value));
    Visit previous = visit.previous;
    if (previous != null) {
      variables.put("REDIRECT_URL", previous.uri());
      if (previous.query != null) {
        variables.put("REDIRECT_QUERY_STRING", previous.query);
      }
    }
    for (; visit.user == null && previous != null; previous = previous.previous) {
      if (previous.user != null) {
        variables.putIfAbsent("REDIRECT_REMOTE_USER", previous.user);
      }
    }
    return variables;
  }

  /** Call it once. If a rule fails, the response is closed and a 500 takes its place. */
  public PhpResponse amend(PhpResponse response) {
    if (leavesResponseAlone()) {
      return response;
    }
    visit.exchange.effort = new Effort(true);
    visit.status =
        error != null && staticType != null && !response.isOwn()
            ? error.status()
            : response.status();
    visit.responseHeaders = new HeaderTable(response.headers());
    try {
      if (!response.isOwn()) {
        amendContent();
      }
      HeaderRules.editLasting(visit);
    } catch (Fault fault) {
      visit.exchange.complaints.error(fault);
      response.body().close();
      return ErrorPages.plain(500, List.of());
    }
    List<Header> headers = visit.responseHeaders.lines();
    headers.addAll(0, visit.exchange.lastingHeaders.lines());
    if (error != null) {
      headers.addAll(error.headers());
    }
    return new PhpResponse(visit.status, headers, response.body(), response.isOwn());
  }

  private boolean leavesResponseAlone() {
    return error == null
        && staticType == null
        && visit.exchange.varies.isEmpty()
        && visit.exchange.lastingHeaders.lines().isEmpty()
        && !Expiry.isActive(visit)
        && !visit.last(scope -> scope.headers.editsResponses() ? true : null, false);
  }

  private void amendContent() {
    HeaderTable headers = visit.responseHeaders;
    if (staticType != null && headers.get("Content-Type") != null) {
      headers.set("Content-Type", staticType);
      String encoding = Types.contentEncoding(visit);
      if (encoding != null) {
        headers.set("Content-Encoding", encoding);
      }
    }
    visit.exchange.varies.forEach(name -> headers.merge("Vary", name));
    Expiry.apply(visit, staticType != null ? staticType : headers.getOrEmpty("Content-Type"));
    HeaderRules.editResponse(visit);
  }
}
