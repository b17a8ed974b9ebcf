package dev.oxphp.servlet.monitoring;

import jakarta.servlet.ServletContext;
import java.util.Objects;

/** What tells two WARs with one context path apart in the container's own endpoints. */
final class VirtualHost {
  /** Not {@code host}, which collectors give to the machine. */
  static final String LABEL = "virtual_host";

  private VirtualHost() {}

  /** Its name in the server's configuration, on which no client has a say. */
  static String of(ServletContext context) {
    return Objects.requireNonNullElse(context.getVirtualServerName(), "default");
  }
}
