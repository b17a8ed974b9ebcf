package dev.oxphp.engine.stats;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/** A counter for each constant of an enum. */
public final class Tally<K extends Enum<K>> {
  private final Map<K, LongAdder> counts;

  public Tally(Class<K> keys) {
    counts = new EnumMap<>(keys);
    for (K key : keys.getEnumConstants()) {
      counts.put(key, new LongAdder());
    }
  }

  public void add(K key) {
    counter(key).increment();
  }

  public long of(K key) {
    return counter(key).sum();
  }

  public long total() {
    return counts.values().stream().mapToLong(LongAdder::sum).sum();
  }

  private LongAdder counter(K key) {
    return Objects.requireNonNull(counts.get(key));
  }
}
