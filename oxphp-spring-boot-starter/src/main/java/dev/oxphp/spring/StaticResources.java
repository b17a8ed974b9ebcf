package dev.oxphp.spring;

import dev.oxphp.config.PhpFiles;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.util.AntPathMatcher;
import org.springframework.util.PathMatcher;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.handler.AbstractUrlHandlerMapping;
import org.springframework.web.servlet.resource.ResourceHandlerUtils;
import org.springframework.web.servlet.resource.ResourceHttpRequestHandler;
import org.springframework.web.servlet.resource.ResourceResolver;
import org.springframework.web.servlet.resource.ResourceResolverChain;

/** Spring's handlers of static files. */
final class StaticResources {
  private static final PathMatcher PATTERNS = new AntPathMatcher();

  private StaticResources() {}

  /** To each handler, PHP source and all of PHP's folder no longer exist, wherever it looks. */
  static void hidePhp(List<HandlerMapping> mappings, PackagedPhp php) {
    ResourceResolver hider = new Hider(php.place());
    for (HandlerMapping mapping : mappings) {
      for (Object handler : handlersOf(mapping).values()) {
        if (handler instanceof ResourceHttpRequestHandler files
            && !files.getResourceResolvers().contains(hider)) {
          files.getResourceResolvers().add(0, hider);
          try {
            files.afterPropertiesSet();
          } catch (Exception e) {
            throw new IllegalStateException("PHP's files can't be hidden from " + files, e);
          }
        }
      }
    }
  }

  /** Whether the handler, which the mapping has chosen for the path, would find a file. */
  static boolean has(
      HandlerMapping mapping,
      ResourceHttpRequestHandler files,
      HttpServletRequest request,
      String path) {
    for (Map.Entry<String, Object> entry : handlersOf(mapping).entrySet()) {
      String pattern = entry.getKey();
      if (files.equals(entry.getValue()) && PATTERNS.match(pattern, path)) {
        String name =
            ResourceHandlerUtils.normalizeInputPath(
                PATTERNS.isPattern(pattern)
                    ? PATTERNS.extractPathWithinPattern(pattern, path)
                    : path);
        if (!path.endsWith("/")
            && !ResourceHandlerUtils.shouldIgnoreInputPath(name)
            && new Chain(files.getResourceResolvers())
                    .resolveResource(request, name, files.getLocations())
                != null) {
          return true;
        }
      }
    }
    return false;
  }

  private static Map<String, Object> handlersOf(HandlerMapping mapping) {
    return mapping instanceof AbstractUrlHandlerMapping urls ? urls.getHandlerMap() : Map.of();
  }

  private record Hider(@Nullable String folder) implements ResourceResolver {
    @Override
    public @Nullable Resource resolveResource(
        @Nullable HttpServletRequest request,
        String path,
        List<? extends Resource> locations,
        ResourceResolverChain rest) {
      Resource found = rest.resolveResource(request, path, locations);
      return found == null || isPhps(found) ? null : found;
    }

    private boolean isPhps(Resource resource) {
      String place = PackagedPhp.placeOf(resource);
      return (folder != null && place.startsWith(folder))
          || PhpFiles.isSource(Objects.toString(resource.getFilename(), ""))
          || PhpFiles.isSource(place.substring(place.lastIndexOf('/') + 1));
    }

    @Override
    public @Nullable String resolveUrlPath(
        String path, List<? extends Resource> locations, ResourceResolverChain rest) {
      return rest.resolveUrlPath(path, locations);
    }
  }

  /** Spring's own is not public. */
  private record Chain(List<ResourceResolver> resolvers) implements ResourceResolverChain {
    @Override
    public @Nullable Resource resolveResource(
        @Nullable HttpServletRequest request, String path, List<? extends Resource> locations) {
      return resolvers.isEmpty()
          ? null
          : resolvers.get(0).resolveResource(request, path, locations, rest());
    }

    @Override
    public @Nullable String resolveUrlPath(String path, List<? extends Resource> locations) {
      return resolvers.isEmpty() ? null : resolvers.get(0).resolveUrlPath(path, locations, rest());
    }

    private Chain rest() {
      return new Chain(resolvers.subList(1, resolvers.size()));
    }
  }
}
