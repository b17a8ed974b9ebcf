package dev.oxphp.servlet.bridge;

import dev.oxphp.servlet.values.Arguments;
import dev.oxphp.servlet.values.BridgeException;
import dev.oxphp.servlet.values.Wire.Status;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The named beans of one application. */
final class Beans {
  final BeanContainer container;

  private final Map<String, NamedBean> byName = new HashMap<>();
  private @Nullable Arguments arguments;

  Beans(BeanContainer container) {
    this.container = container;
    Supplier<Arguments> mapper = this::arguments;
    for (BeanContainer.Managed bean : container.named()) {
      byName.computeIfAbsent(bean.name(), first -> new NamedBean(bean, mapper));
    }
  }

  /** Made for the first marked method, so that other applications never load the mapper. */
  private Arguments arguments() {
    if (arguments == null) {
      arguments = new Arguments();
    }
    return arguments;
  }

  boolean anyIsCallable() {
    return byName.values().stream().anyMatch(NamedBean::isCallable);
  }

  NamedBean named(String name) {
    NamedBean bean = byName.get(name);
    if (bean == null) {
      throw new BridgeException(
          Status.INVALID_ARGUMENT, "No " + container.noun() + " is named \"" + name + "\"");
    }
    return bean;
  }
}
