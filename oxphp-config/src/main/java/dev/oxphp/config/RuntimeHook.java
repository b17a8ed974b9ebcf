package dev.oxphp.config;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A kind of blocking call that suspends its request. In the order of the bits in state/worker.h.
 */
public enum RuntimeHook {
  SLEEP,
  STREAMS,
  NET,
  CURL,
  JAVA;

  /** A name that means nothing here is only a warning, as it is in OxPHP. */
  static Set<RuntimeHook> parse(String text, Consumer<String> warn) {
    Set<RuntimeHook> hooks = EnumSet.noneOf(RuntimeHook.class);
    for (String name : text.toUpperCase(Locale.ROOT).split("[,\\s]+", -1)) {
      switch (name) {
        case "ALL", "TRUE", "1", "YES", "ON" -> hooks.addAll(EnumSet.allOf(RuntimeHook.class));
        case "", "FALSE", "0", "NO", "OFF" -> {}
        default -> {
          try {
            hooks.add(valueOf(name));
          } catch (IllegalArgumentException unknown) {
            warn.accept(
                "RUNTIME_HOOKS: ignoring the unknown hook "
                    + name.toLowerCase(Locale.ROOT)
                    + "; there are sleep, streams, net, curl and java");
          }
        }
      }
    }
    if (!hooks.contains(STREAMS) && hooks.remove(NET)) {
      warn.accept("RUNTIME_HOOKS: ignoring net, which needs streams too");
    }
    return Set.copyOf(hooks);
  }

  @SuppressWarnings("EnumOrdinal") // The order is the protocol.
  public int bit() {
    return 1 << ordinal();
  }
}
