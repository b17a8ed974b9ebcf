package dev.oxphp.servlet.constraints;

import dev.oxphp.servlet.routing.Resolution;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Servlet 6.0 §13.8, over paths below the context path. */
final class Constraints {
  private static final String DEFAULT_PATTERN = "/";

  private final Map<String, List<Constraint>> byPattern;
  private final boolean denyUncoveredMethods;

  /** The patterns that end in a wildcard, without it, the longest first. */
  private final List<String> prefixes;

  Constraints(List<Constraint> all, boolean denyUncoveredMethods) {
    this.byPattern = all.stream().collect(Collectors.groupingBy(Constraint::pattern));
    this.denyUncoveredMethods = denyUncoveredMethods;
    this.prefixes =
        byPattern.keySet().stream()
            .filter(pattern -> pattern.endsWith("/*"))
            .map(pattern -> pattern.substring(0, pattern.length() - "/*".length()))
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  boolean isEmpty() {
    return byPattern.isEmpty();
  }

  /**
   * The patterns that govern a thing with these paths.
   *
   * @param entry a path that counts only if a pattern names it exactly
   */
  Set<String> patternsOf(List<String> paths, @Nullable String entry) {
    Set<String> patterns = new LinkedHashSet<>();
    Consumer<@Nullable String> add =
        pattern -> {
          if (pattern != null) {
            patterns.add(pattern);
          }
        };
    for (String path : paths) {
      String exact = exactPattern(path);
      if (exact != null) {
        patterns.add(exact);
        continue;
      }
      // Frameworks take /admin/ for /admin.
      add.accept(
          exactPattern(path.endsWith("/") ? path.substring(0, path.length() - 1) : path + "/"));
      // A folder and its index are one page, so the pattern that names either is the best for both.
      if (paths.stream()
          .noneMatch(other -> Resolution.areOnePage(path, other) && exactPattern(other) != null)) {
        add.accept(bestPattern(path));
      }
    }
    add.accept(entry == null ? null : exactPattern(entry));
    return patterns;
  }

  /** The one pattern by which a container judges this path, or null. */
  @Nullable String bestPattern(String path) {
    String exact = exactPattern(path);
    if (exact != null) {
      return exact;
    }
    for (String prefix : prefixes) {
      if (path.equals(prefix)
          || (path.startsWith(prefix) && path.startsWith("/", prefix.length()))) {
        return prefix + "/*";
      }
    }
    int dot = path.lastIndexOf('.');
    if (dot > path.lastIndexOf('/') && byPattern.containsKey("*" + path.substring(dot))) {
      return "*" + path.substring(dot);
    }
    return byPattern.containsKey(DEFAULT_PATTERN) ? DEFAULT_PATTERN : null;
  }

  Demand demandOf(String pattern, String method) {
    boolean covered = false;
    boolean login = true;
    boolean confidential = true;
    Set<String> roles = new HashSet<>();
    for (Constraint constraint : byPattern.getOrDefault(pattern, List.of())) {
      if (!constraint.covers(method)) {
        continue;
      }
      covered = true;
      confidential &= constraint.confidential();
      if (constraint.roles() == null) {
        login = false;
      } else if (constraint.roles().isEmpty()) {
        return Demand.IMPOSSIBLE;
      } else {
        roles.addAll(constraint.roles());
      }
    }
    if (!covered) {
      return denyUncoveredMethods ? Demand.IMPOSSIBLE : Demand.NOTHING;
    }
    return new Demand(login ? roles : null, confidential);
  }

  private @Nullable String exactPattern(String path) {
    // The empty pattern is the one for the context's root.
    String pattern = path.equals("/") ? "" : path;
    return !pattern.endsWith("/*") && byPattern.containsKey(pattern) ? pattern : null;
  }
}
