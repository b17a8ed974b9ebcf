package dev.oxphp.servlet.values;

import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Persistence;
import java.lang.reflect.Method;

/** Asks JPA what is loaded. Without JPA, everything is. */
final class Entities {
  private static final boolean HAS_JPA = hasJpa();

  private Entities() {}

  private static boolean hasJpa() {
    try {
      Class.forName("jakarta.persistence.Persistence");
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  /** For a reference to an entity, or a collection. No class of the JDK's is lazy. */
  static boolean isLoaded(Object value) {
    return !HAS_JPA || value.getClass().getClassLoader() == null || Jpa.isLoaded(value);
  }

  static boolean isLoaded(Object owner, String property) {
    return !HAS_JPA || Jpa.isLoaded(owner, property);
  }

  /** The entity that a loaded proxy of Hibernate's stands for. JPA has no way to ask for it. */
  static Object behindProxy(Object value) throws ReflectiveOperationException {
    for (Class<?> type : value.getClass().getInterfaces()) {
      if (type.getName().equals("org.hibernate.proxy.HibernateProxy")) {
        Method loader = type.getMethod("getHibernateLazyInitializer");
        return loader.getReturnType().getMethod("getImplementation").invoke(loader.invoke(value));
      }
    }
    return value;
  }

  /** A class of its own, because only some servers have the types that it uses. */
  private static final class Jpa {
    static boolean isLoaded(Object value) {
      return Persistence.getPersistenceUtil().isLoaded(value);
    }

    static boolean isLoaded(Object owner, String property) {
      Class<?> type = owner.getClass();
      return !(type.isAnnotationPresent(Entity.class) || type.isAnnotationPresent(Embeddable.class))
          || Persistence.getPersistenceUtil().isLoaded(owner, property);
    }
  }
}
