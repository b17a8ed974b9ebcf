package dev.oxphp.servlet.bridge;

import jakarta.annotation.security.DenyAll;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the security annotations of a plain CDI bean. A container enforces them on enterprise beans
 * only, and would let anyone through to the others.
 */
final class Roles {
  private static final Set<String> ENTERPRISE_BEANS =
      Set.of("jakarta.ejb.Stateless", "jakarta.ejb.Stateful", "jakarta.ejb.Singleton");

  private Roles() {}

  /**
   * The roles of which a caller needs one, or null if there is nothing for us to check.
   *
   * @param beanClass the class of the object that is called. Its annotation also guards the methods
   *     that it inherits, unless they or their own class have one
   * @param body the method that runs
   * @param declared the same in the type through which it is called
   */
  static @Nullable List<String> required(Class<?> beanClass, Method body, Method declared) {
    if (Arrays.stream(beanClass.getAnnotations())
        .anyMatch(mark -> ENTERPRISE_BEANS.contains(mark.annotationType().getName()))) {
      return null;
    }
    List<AnnotatedElement> places =
        new ArrayList<>(
            List.of(body, body.getDeclaringClass(), declared, declared.getDeclaringClass()));
    for (Class<?> type = beanClass; type != null; type = type.getSuperclass()) {
      places.add(type);
    }
    for (AnnotatedElement place : places) {
      RolesAllowed allowed = place.getAnnotation(RolesAllowed.class);
      if (place.isAnnotationPresent(DenyAll.class)) {
        return List.of();
      } else if (allowed != null) {
        return List.of(allowed.value());
      } else if (place.isAnnotationPresent(PermitAll.class)) {
        return null;
      }
    }
    return null;
  }
}
