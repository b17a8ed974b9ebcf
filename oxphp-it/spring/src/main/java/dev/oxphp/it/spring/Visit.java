package dev.oxphp.it.spring;

import dev.oxphp.servlet.PhpCallable;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.web.context.annotation.RequestScope;
import org.springframework.web.context.annotation.SessionScope;

/** Beans that last for a request or for a session. */
@Configuration(proxyBeanMethods = false)
@Profile("pages")
public class Visit {
  /** A filter opens it. */
  public static class Tenant implements DisposableBean {
    private static final List<String> CLOSED = new CopyOnWriteArrayList<>();

    private volatile String name = "none";

    public void open(String given) {
      name = given;
    }

    @PhpCallable
    public String name() {
      return name;
    }

    @PhpCallable
    public List<String> closed() {
      return CLOSED;
    }

    @Override
    public void destroy() {
      CLOSED.add(name);
      name = "closed";
    }
  }

  /** It is changed in place. */
  public static class Cart implements Serializable {
    private static final long serialVersionUID = 1L;

    private final ArrayList<String> items = new ArrayList<>();

    @PhpCallable
    public String add(String item) {
      items.add(item);
      return String.join("", items);
    }
  }

  @Bean
  @RequestScope
  Tenant tenant() {
    return new Tenant();
  }

  @Bean
  @SessionScope
  Cart cart() {
    return new Cart();
  }

  @Bean
  Filter tenants(Tenant tenant) {
    return (request, response, chain) -> {
      String name = ((HttpServletRequest) request).getHeader("X-Tenant");
      if (name != null) {
        tenant.open(name);
      }
      chain.doFilter(request, response);
    };
  }
}
