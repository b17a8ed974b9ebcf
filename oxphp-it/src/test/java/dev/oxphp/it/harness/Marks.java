package dev.oxphp.it.harness;

import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the {@link In} and {@link Under} marks of one test say. */
record Marks(Class<?> testClass, Method method) {
  private static final Map<String, Class<? extends Annotation>> CONTAINERS =
      Map.of(
          "wildfly",
          In.WildFly.class,
          "tomcat",
          In.Tomcat.class,
          "standalone",
          In.Standalone.class,
          "jetty",
          In.Jetty.class,
          "tomcat11",
          In.Tomcat11.class,
          "payara",
          In.Payara.class,
          "liberty",
          In.Liberty.class,
          "spring",
          In.Spring.class);
  private static final List<Class<? extends Annotation>> ISOLATIONS =
      List.of(Under.Both.class, Under.Threads.class, Under.Processes.class);

  boolean runsIn(String container) {
    List<Class<? extends Annotation>> marks = nearest(CONTAINERS.values());
    return marks.isEmpty()
        ? container.equals("standalone")
        : marks.contains(CONTAINERS.get(container));
  }

  boolean runsUnderBoth() {
    return nearest(ISOLATIONS).contains(Under.Both.class);
  }

  /** The isolation without which the test doesn't hold. */
  Optional<Isolation> demandedIsolation() {
    List<Class<? extends Annotation>> marks = nearest(ISOLATIONS);
    if (marks.size() > 1) {
      throw new IllegalStateException(method + " has more than one @Under mark");
    }
    if (marks.contains(Under.Threads.class)) {
      return Optional.of(Isolation.THREAD);
    }
    return marks.contains(Under.Processes.class)
        ? Optional.of(Isolation.PROCESS)
        : Optional.empty();
  }

  /** Those of the marks that the method has, or if it has none, those that its class has. */
  private List<Class<? extends Annotation>> nearest(Collection<Class<? extends Annotation>> marks) {
    return Stream.of(method, testClass)
        .map(place -> marks.stream().filter(mark -> isAnnotated(place, mark)).toList())
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }
}
