package dev.oxphp.spring;

import dev.oxphp.servlet.PhpCallable;
import dev.oxphp.servlet.bridge.BeanContainer;
import dev.oxphp.servlet.bridge.PhpClients;
import dev.oxphp.servlet.transfer.RequestHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** The beans that have a {@link PhpCallable} method. To PHP, the others don't exist. */
record SpringBeans(
    ConfigurableListableBeanFactory factory, @Nullable PhpClients clients, Logins logins)
    implements BeanContainer {
  @Override
  public String noun() {
    return "Spring bean with a @PhpCallable method";
  }

  @Override
  public List<Managed> named() {
    List<Managed> named = new ArrayList<>();
    factory
        .getBeanNamesIterator()
        .forEachRemaining(
            name -> {
              if (!ScopedProxyUtils.isScopedTarget(name) && !isAbstract(name)) {
                consider(name, named);
              }
            });
    return named;
  }

  private boolean isAbstract(String name) {
    return factory.containsBeanDefinition(name) && factory.getBeanDefinition(name).isAbstract();
  }

  private void consider(String name, List<Managed> named) {
    // Only the bean behind a scope's proxy shows its real class, and it has all the other proxies.
    String scoped = ScopedProxyUtils.getTargetBeanName(name);
    String target = factory.containsBeanDefinition(scoped) ? scoped : name;
    Class<?> exposed = factory.getType(target, false);
    if (exposed == null) {
      return;
    }
    Class<?> beanClass =
        ClassUtils.getUserClass(
            Objects.requireNonNullElse(
                AutoProxyUtils.determineTargetClass(factory, target), exposed));
    Set<Class<?>> views =
        Proxy.isProxyClass(exposed)
            ? Set.of(exposed.getInterfaces())
            : Set.of(ClassUtils.getUserClass(exposed));
    if (!hasMark(beanClass) && views.stream().noneMatch(SpringBeans::hasMark)) {
      return;
    }
    Set<Type> types = new LinkedHashSet<>();
    views.forEach(view -> addTypes(view, view, types));
    named.add(new SpringBean(factory, name, target, beanClass, types));
    for (String alias : factory.getAliases(name)) {
      named.add(new SpringBean(factory, alias, target, beanClass, types));
    }
  }

  private static boolean hasMark(@Nullable Class<?> type) {
    if (type == null || type.getName().startsWith("java.")) {
      return false;
    }
    return type.isAnnotationPresent(PhpCallable.class)
        || hasMarkedMethod(type)
        || hasMark(type.getSuperclass())
        || Stream.of(type.getInterfaces()).anyMatch(SpringBeans::hasMark);
  }

  private static boolean hasMarkedMethod(Class<?> type) {
    try {
      return Stream.of(type.getDeclaredMethods())
          .anyMatch(method -> method.isAnnotationPresent(PhpCallable.class));
    } catch (NoClassDefFoundError ofAnOptionalLibrary) {
      return false;
    }
  }

  /** A type and all above it, with the arguments that the bean gives their variables. */
  private static void addTypes(@Nullable Type type, Class<?> bean, Set<Type> types) {
    if (type != null && types.add(GenericTypeResolver.resolveType(type, bean))) {
      Class<?> raw = ResolvableType.forType(type).toClass();
      addTypes(raw.getGenericSuperclass(), bean, types);
      Stream.of(raw.getGenericInterfaces()).forEach(above -> addTypes(above, bean, types));
    }
  }

  @Override
  public Supplier<Executor> contexts() {
    return () -> Caller.ofThisThread(logins);
  }

  @Override
  public void inRequestScope(@Nullable RequestHandle handle, Runnable task) {
    Caller.inRequestScope(handle, task);
  }

  private record SpringBean(
      BeanFactory factory, String name, String target, Class<?> beanClass, Set<Type> types)
      implements Managed {
    @Override
    public byte[] use(Type view, Method method, Call call) throws ReflectiveOperationException {
      Object reference = factory.getBean(target);
      try {
        return call.run(
            reference, ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(reference)));
      } finally {
        Caller.storeSessionBeans();
      }
    }
  }
}
