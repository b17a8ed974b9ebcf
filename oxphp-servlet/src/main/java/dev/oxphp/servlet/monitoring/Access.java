package dev.oxphp.servlet.monitoring;

import dev.oxphp.config.Networks;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import org.jspecify.annotations.Nullable;

/**
 * The rule of {@code INTERNAL_ALLOW_IPS}.
 *
 * @param allowed null if that is unset
 */
record Access(@Nullable Networks allowed) {
  private static final Networks LOOPBACK = Networks.parse("127.0.0.0/8,::1");

  boolean permits(HttpServletRequest request) {
    if (allowed != null) {
      return allowed.contains(request.getRemoteAddr());
    }
    // A filter that believes a proxy's headers hides them, and a client may have written them.
    if (request instanceof HttpServletRequestWrapper wrapper
        && wrapper.getRequest() instanceof HttpServletRequest inner
        && !permits(inner)) {
      return false;
    }
    // A proxy on this machine would otherwise let the whole world in.
    return request.getHeader("Forwarded") == null
        && request.getHeader("X-Forwarded-For") == null
        && LOOPBACK.contains(request.getRemoteAddr());
  }
}
