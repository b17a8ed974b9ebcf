package dev.oxphp.engine.stats;

import java.util.Arrays;
import java.util.function.LongConsumer;

/** Measurements that wait for another thread to put them into a histogram. */
public final class Samples {
  /** Further ones are dropped until the next {@link #drainTo}. */
  static final int LIMIT = 1 << 18;

  private static final int FIRST_CAPACITY = 1 << 10;

  private long[] values = new long[FIRST_CAPACITY];
  private int count;

  public synchronized void add(long value) {
    if (count == LIMIT) {
      return;
    }
    if (count == values.length) {
      values = Arrays.copyOf(values, 2 * count);
    }
    values[count++] = value;
  }

  public synchronized int size() {
    return count;
  }

  /** Hands over each measurement once. Recording goes on while the histogram works. */
  public void drainTo(LongConsumer histogram) {
    for (long value : take()) {
      histogram.accept(value);
    }
  }

  private synchronized long[] take() {
    long[] taken = Arrays.copyOf(values, count);
    count = 0;
    return taken;
  }
}
