package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.Connection;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.Login;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.engine.trace.Origin;
import dev.oxphp.servlet.files.ScriptFiles;
import dev.oxphp.servlet.htaccess.Client;
import dev.oxphp.servlet.http.WireText;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;

/** Copies what PHP may know of a servlet request, so that a worker needs none of its objects. */
final class PhpRequests {
  private PhpRequests() {}

  static Client client(HttpServletRequest request, Target target, ScriptFiles files) {
    List<Header> headers = headers(request);
    files.offerIn(headers);
    return new Client(request.getMethod(), target.uri(), connection(request), headers);
  }

  /** The request with a body that is still empty. */
  static PhpRequest copy(
      HttpServletRequest request, Client client, Origin origin, Target target, Script script) {
    String user = request.getRemoteUser();
    return new PhpRequest(
        origin.id(),
        client.method(),
        client.uri(),
        Objects.requireNonNullElse(target.query(), ""),
        script,
        client.connection(),
        user == null
            ? null
            : new Login(user, Objects.requireNonNullElse(request.getAuthType(), "")),
        client.headers(),
        new Spool(),
        origin.trace());
  }

  /** The same request with a {@code Content-Length} that fits the body that it has now. */
  static PhpRequest withTrueLength(PhpRequest request) {
    List<Header> headers = new ArrayList<>(request.headers());
    headers.removeIf(header -> header.name().equalsIgnoreCase("Content-Length"));
    headers.add(new Header("Content-Length", Long.toString(request.body().length())));
    return new PhpRequest(
        request.id(),
        request.method(),
        request.uri(),
        request.query(),
        request.script(),
        request.connection(),
        request.login(),
        headers,
        request.body(),
        request.trace());
  }

  private static Connection connection(HttpServletRequest request) {
    return new Connection(
        request.getProtocol(),
        request.isSecure(),
        request.getServerName(),
        WireText.address(request.getLocalAddr()),
        request.getServerPort(),
        WireText.address(request.getRemoteAddr()),
        request.getRemotePort());
  }

  private static List<Header> headers(HttpServletRequest request) {
    List<Header> headers = new ArrayList<>();
    for (Enumeration<String> names = request.getHeaderNames(); names.hasMoreElements(); ) {
      String name = names.nextElement();
      for (Enumeration<String> values = request.getHeaders(name); values.hasMoreElements(); ) {
        headers.add(new Header(name, WireText.ofHeader(values.nextElement())));
      }
    }
    // HTTP/2 has :authority instead, and not every container turns that into a header.
    if (!request.getProtocol().startsWith("HTTP/1") && request.getHeader("Host") == null) {
      int port = request.getServerPort();
      boolean usual = port == (request.isSecure() ? 443 : 80);
      headers.add(new Header("Host", request.getServerName() + (usual ? "" : ":" + port)));
    }
    return headers;
  }
}
