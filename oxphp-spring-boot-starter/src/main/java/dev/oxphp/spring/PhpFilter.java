package dev.oxphp.spring;

import dev.oxphp.servlet.transfer.RequestHandler;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/**
 * The last filter, which takes PHP's requests from the dispatcher. That servlet would parse an
 * upload before it looked for a handler.
 */
final class PhpFilter implements Filter {
  private final PhpPaths paths;
  private final Drain drain;

  PhpFilter(PhpPaths paths, Drain drain) {
    this.paths = paths;
    this.drain = drain;
  }

  @Override
  public void doFilter(ServletRequest given, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) given;
    RequestHandler php = paths.takerOf(request);
    if (php != null) {
      php.handle(forPhp(request), (HttpServletResponse) response);
    } else if (paths.isForPhpServlet(request)) {
      chain.doFilter(forPhp(request), response);
    } else {
      drain.passOn(request, response, chain);
    }
  }

  private static HttpServletRequest forPhp(HttpServletRequest request) {
    return request.getAttribute(SessionStore.ATTRIBUTE) == null
        ? BodyFilter.unwrap(request)
        : SessionStore.wrap(request);
  }
}
