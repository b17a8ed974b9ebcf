package dev.oxphp.engine.stats;

import dev.oxphp.engine.recycling.RecycleReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;

/** How many workers were recycled for each reason, and the last few of them. */
public final class Recycles {
  static final int REMEMBERED = 20;

  /** A recycled worker, as it was when it stopped taking requests. */
  public record Entry(
      Instant time,
      int worker,
      RecycleReason reason,
      Duration age,
      long requests,
      long heapBytes) {}

  private final Tally<RecycleReason> counts = new Tally<>(RecycleReason.class);
  private final ArrayDeque<Entry> recent = new ArrayDeque<>();

  public synchronized void add(Entry entry) {
    counts.add(entry.reason());
    recent.addFirst(entry);
    if (recent.size() > REMEMBERED) {
      recent.removeLast();
    }
  }

  public long count(RecycleReason reason) {
    return counts.of(reason);
  }

  public long total() {
    return counts.total();
  }

  /** The newest first. */
  public synchronized List<Entry> recent() {
    return List.copyOf(recent);
  }
}
