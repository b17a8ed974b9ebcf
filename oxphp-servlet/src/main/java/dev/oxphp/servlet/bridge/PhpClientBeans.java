package dev.oxphp.servlet.bridge;

import dev.oxphp.servlet.PhpClient;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.ProcessInjectionPoint;
import jakarta.enterprise.inject.spi.WithAnnotations;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives CDI a bean for each interface that is marked {@link PhpClient}. It is not final, since CDI
 * gives out a proxy of it.
 */
public class PhpClientBeans implements Extension {
  private final Set<Class<?>> found = ConcurrentHashMap.newKeySet();
  private final PhpClients clients = new PhpClients();

  void discovered(@Observes @WithAnnotations(PhpClient.class) ProcessAnnotatedType<?> event) {
    consider(event.getAnnotatedType().getJavaClass());
  }

  /** For an interface in a jar that is no bean archive. */
  void injected(@Observes ProcessInjectionPoint<?, ?> event) {
    if (event.getInjectionPoint().getType() instanceof Class<?> type) {
      consider(type);
    }
  }

  private void consider(Class<?> type) {
    if (type.isAnnotationPresent(PhpClient.class)) {
      found.add(type);
    }
  }

  void addBeans(@Observes AfterBeanDiscovery event) {
    for (Class<?> type : found) {
      Object client = clients.create(type);
      event
          .addBean()
          .id(PhpClient.class.getName() + ":" + type.getName())
          .beanClass(type)
          .types(type, Object.class)
          .qualifiers(Default.Literal.INSTANCE, Any.Literal.INSTANCE)
          .scope(ApplicationScoped.class)
          .createWith(context -> client);
    }
  }

  boolean hasClients() {
    return !found.isEmpty();
  }

  PhpClients clients() {
    return clients;
  }
}
