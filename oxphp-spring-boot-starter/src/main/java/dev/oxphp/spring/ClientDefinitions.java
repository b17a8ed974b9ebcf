package dev.oxphp.spring;

import dev.oxphp.servlet.PhpClient;
import dev.oxphp.servlet.bridge.PhpClients;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ResourceLoaderAware;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;

/** Defines a bean for each {@link PhpClient} in the application's packages. */
final class ClientDefinitions implements BeanDefinitionRegistryPostProcessor, ResourceLoaderAware {
  private ResourceLoader loader = new DefaultResourceLoader();
  private @Nullable PhpClients clients;

  @Override
  public void setResourceLoader(ResourceLoader loader) {
    this.loader = loader;
  }

  @Override
  public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
    if (!(registry instanceof BeanFactory beans) || !AutoConfigurationPackages.has(beans)) {
      return;
    }
    var scanner =
        new ClassPathScanningCandidateComponentProvider(false) {
          @Override
          protected boolean isCandidateComponent(AnnotatedBeanDefinition anyKindOfType) {
            return true;
          }
        };
    scanner.setResourceLoader(loader);
    scanner.addIncludeFilter(new AnnotationTypeFilter(PhpClient.class, false));
    AutoConfigurationPackages.get(beans).stream()
        .flatMap(name -> scanner.findCandidateComponents(name).stream())
        .map(BeanDefinition::getBeanClassName)
        .distinct()
        .forEach(
            name -> define(registry, ClassUtils.resolveClassName(name, loader.getClassLoader())));
  }

  private <T> void define(BeanDefinitionRegistry registry, Class<T> type) {
    if (clients == null) {
      clients = new PhpClients();
    }
    T client = clients.create(type);
    registry.registerBeanDefinition(type.getName(), new RootBeanDefinition(type, () -> client));
  }

  /** Null if there are none. */
  @Nullable PhpClients clients() {
    return clients;
  }
}
