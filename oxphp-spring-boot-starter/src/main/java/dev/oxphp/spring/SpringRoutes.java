package dev.oxphp.spring;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationContext;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.resource.DefaultServletHttpRequestHandler;
import org.springframework.web.servlet.resource.ResourceHttpRequestHandler;
import org.springframework.web.util.ServletRequestPathUtils;

/** Asks Spring MVC whether it has a handler or a static file for a request. */
final class SpringRoutes implements SmartInitializingSingleton {
  /** Boot's two mappings for {@code index.html} are not public. */
  private static final String WELCOME =
      "org.springframework.boot.autoconfigure.web.servlet.WelcomePage";

  private final ApplicationContext spring;
  private volatile List<HandlerMapping> mappings = List.of();

  SpringRoutes(ApplicationContext spring) {
    this.spring = spring;
  }

  @Override
  public void afterSingletonsInstantiated() {
    mappings = spring.getBeanProvider(HandlerMapping.class).orderedStream().toList();
    StaticResources.hidePhp(mappings, new PackagedPhp(spring));
  }

  /**
   * A controller has its paths for every method. A static file comes after the document root's.
   *
   * @param phpHas whether the document root has something at a path
   */
  boolean answers(HttpServletRequest request, Predicate<String> phpHas) {
    HttpServletRequest rehearsal = new WithoutOrigin(request);
    try {
      ServletRequestPathUtils.parseAndCache(rehearsal);
    } catch (IllegalArgumentException noPathOfSprings) {
      return false;
    }
    for (HandlerMapping mapping : mappings) {
      HandlerExecutionChain found;
      try {
        found = mapping.getHandler(rehearsal);
      } catch (Exception wrongMethodOrType) {
        return true;
      }
      if (found == null || found.getHandler() instanceof DefaultServletHttpRequestHandler) {
        continue;
      }
      if (found.getHandler() instanceof ResourceHttpRequestHandler files) {
        String path = pathOf(request);
        return StaticResources.has(mapping, files, rehearsal, path) && !phpHas.test(path);
      }
      return !mapping.getClass().getName().startsWith(WELCOME) || !phpHas.test("/");
    }
    return false;
  }

  private static String pathOf(HttpServletRequest request) {
    if (request.getAttribute(RequestDispatcher.INCLUDE_SERVLET_PATH) instanceof String included) {
      return included
          + Objects.toString(request.getAttribute(RequestDispatcher.INCLUDE_PATH_INFO), "");
    }
    return request.getServletPath() + Objects.toString(request.getPathInfo(), "");
  }

  /** Any mapping has a handler for a CORS preflight, even one for files that don't exist. */
  private static final class WithoutOrigin extends Rehearsal {
    WithoutOrigin(HttpServletRequest request) {
      super(request, attributesOf(request));
    }

    @Override
    public @Nullable String getHeader(String name) {
      return name.equalsIgnoreCase("Origin") ? null : super.getHeader(name);
    }
  }
}
