package dev.oxphp.it.spring;

import dev.oxphp.servlet.PhpCallable;
import jakarta.annotation.security.RolesAllowed;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Component;
import org.springframework.web.context.annotation.RequestScope;

/** What PHP may learn of its caller through a bean. */
@Component
@Profile("secured")
public class Desk {
  /** A filter fills it. */
  @Component
  @RequestScope
  @Profile("secured")
  public static class Basket {
    private final List<String> items = new ArrayList<>();

    @PhpCallable
    public List<String> add(String item) {
      items.add(item);
      return items;
    }
  }

  /** As late as a filter can be. */
  @Component
  @Profile("secured")
  static class Gifts implements Filter {
    private final Basket basket;

    Gifts(Basket basket) {
      this.basket = basket;
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
        throws IOException, ServletException {
      String gift = ((HttpServletRequest) request).getHeader("X-Gift");
      if (gift != null) {
        basket.add(gift);
      }
      chain.doFilter(request, response);
    }
  }

  private final HttpServletRequest request;

  Desk(HttpServletRequest request) {
    this.request = request;
  }

  @PhpCallable
  public String user() {
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    return user == null ? "nobody" : user.getName();
  }

  @PhpCallable
  public String header(String name) {
    return request.getHeader(name);
  }

  @PhpCallable
  @PreAuthorize("hasRole('ADMIN') and #owner == authentication.name")
  public String safe(String owner) {
    return "opened";
  }

  @PhpCallable
  @RolesAllowed("ADMIN")
  public String till() {
    return "opened";
  }

  public String unmarked() {
    return "SECRET";
  }
}
