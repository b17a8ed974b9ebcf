package dev.oxphp.spring;

import dev.oxphp.servlet.constraints.Guard;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.security.concurrent.DelegatingSecurityContextRunnable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextHolderStrategy;
import org.springframework.security.web.FilterChainProxy;
import org.springframework.security.web.debug.DebugFilter;
import org.springframework.web.servlet.handler.HandlerMappingIntrospector;

/** Spring Security, which keeps the user in a variable of the thread. */
final class SecurityLogins implements Logins, SmartInitializingSingleton {
  private static final String FILTER = "springSecurityFilterChain";

  private final ApplicationContext spring;
  private volatile SecurityContextHolderStrategy holder =
      SecurityContextHolder.getContextHolderStrategy();

  SecurityLogins(ApplicationContext spring) {
    this.spring = spring;
  }

  @Override
  public void afterSingletonsInstantiated() {
    holder =
        spring
            .getBeanProvider(SecurityContextHolderStrategy.class)
            .getIfUnique(SecurityContextHolder::getContextHolderStrategy);
  }

  /** A session's requests share one context, so the task gets its own. */
  @Override
  public Executor capture() {
    Authentication user = holder.getContext().getAuthentication();
    return task -> {
      SecurityContext context = holder.createEmptyContext();
      context.setAuthentication(user);
      DelegatingSecurityContextRunnable asUser =
          new DelegatingSecurityContextRunnable(task, context);
      asUser.setSecurityContextHolderStrategy(holder);
      asUser.run();
    };
  }

  @Override
  public Guard guard() {
    if (!spring.containsBean(FILTER)) {
      return Logins.super.guard();
    }
    Object filter = spring.getBean(FILTER);
    if (filter instanceof DebugFilter debugged) {
      filter = debugged.getFilterChainProxy();
    }
    if (!(filter instanceof FilterChainProxy proxy)) {
      throw new IllegalStateException(
          "Spring Security's rules can't be applied to PHP, since "
              + FILTER
              + " is no FilterChainProxy but a "
              + filter.getClass().getName());
    }
    HandlerMappingIntrospector mvc =
        spring.getBeanProvider(HandlerMappingIntrospector.class).getIfUnique();
    return new SecurityGuard(new OtherPaths.Chains(proxy.getFilterChains(), mvc), holder, this);
  }
}
