package dev.oxphp.servlet.bridge;

import dev.oxphp.servlet.transfer.RequestHandle;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.context.spi.CreationalContext;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.CDI;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An application's CDI. Only load this class where CDI's classes exist. */
final class CdiContainer implements BeanContainer {
  private final BeanManager manager;
  private final Instance<RequestContextController> scopes;

  private CdiContainer(BeanManager manager) {
    this.manager = manager;
    scopes = manager.createInstance().select(RequestContextController.class);
  }

  /** Null if the application on this thread has no bean container. */
  static @Nullable BeanContainer find() {
    BeanManager manager;
    try {
      manager = CDI.current().getBeanManager();
    } catch (IllegalStateException none) {
      return null;
    }
    return new CdiContainer(manager);
  }

  @Override
  public String noun() {
    return "CDI bean";
  }

  @Override
  public List<Managed> named() {
    List<Managed> named = new ArrayList<>();
    for (Bean<?> candidate : manager.getBeans(Object.class, Any.Literal.INSTANCE)) {
      String name = candidate.getName();
      // An alternative may stand in for the candidate.
      Bean<?> bean = name == null ? null : manager.resolve(manager.getBeans(name));
      if (bean != null) {
        named.add(new CdiBean(manager, bean));
      }
    }
    return named;
  }

  @Override
  public @Nullable PhpClients clients() {
    return manager.createInstance().select(PhpClientBeans.class).stream()
        .filter(PhpClientBeans::hasClients)
        .findFirst()
        .map(PhpClientBeans::clients)
        .orElse(null);
  }

  @Override
  public void inRequestScope(@Nullable RequestHandle handle, Runnable task) {
    RequestContextController scope = scopes.get();
    try {
      scope.activate();
      try {
        task.run();
      } finally {
        scope.deactivate();
      }
    } finally {
      scopes.destroy(scope);
    }
  }

  private record CdiBean(BeanManager manager, Bean<?> bean) implements Managed {
    @Override
    public String name() {
      return bean.getName();
    }

    @Override
    public Class<?> beanClass() {
      return bean.getBeanClass();
    }

    @Override
    public Set<Type> types() {
      return bean.getTypes();
    }

    @Override
    public byte[] use(Type view, Method method, Call call) throws ReflectiveOperationException {
      CreationalContext<?> dependents = manager.createCreationalContext(bean);
      try {
        Object reference = manager.getReference(bean, view, dependents);
        return call.run(reference, classBehind(reference, method));
      } finally {
        dependents.release();
      }
    }

    /** Of a produced bean CDI knows only the producer's class, so we look at the object. */
    private Class<?> classBehind(Object reference, Method method) {
      if (method.getDeclaringClass().isAssignableFrom(bean.getBeanClass())) {
        return bean.getBeanClass();
      }
      return (manager.isNormalScope(bean.getScope()) ? instanceOf(bean) : reference).getClass();
    }

    private <T> T instanceOf(Bean<T> scoped) {
      return manager
          .getContext(scoped.getScope())
          .get(scoped, manager.createCreationalContext(scoped));
    }
  }
}
