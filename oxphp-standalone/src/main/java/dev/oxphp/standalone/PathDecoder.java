package dev.oxphp.standalone;

import dev.oxphp.servlet.http.WireText;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import java.util.regex.Pattern;

/**
 * Decodes the path as nginx does: {@code %2F} is a slash, repeated slashes are one, and {@code ;}
 * is an ordinary character. Undertow's own decoding is off.
 */
final class PathDecoder implements HttpHandler {
  private static final Pattern SLASHES = Pattern.compile("//+");

  private final HttpHandler next;

  PathDecoder(HttpHandler next) {
    this.next = next;
  }

  @Override
  public void handleRequest(HttpServerExchange exchange) throws Exception {
    String raw =
        exchange.isHostIncludedInRequestURI()
            ? exchange.getRequestPath()
            : exchange.getRequestURI();
    if (!raw.isEmpty() && !raw.startsWith("/")) {
      exchange.setStatusCode(400);
      return;
    }
    String path = WireText.asUtf8(WireText.percentDecode(WireText.ofUndeclared(raw)));
    exchange.setRelativePath(path.contains("//") ? SLASHES.matcher(path).replaceAll("/") : path);
    next.handleRequest(exchange);
  }
}
