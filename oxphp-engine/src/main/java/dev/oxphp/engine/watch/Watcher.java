package dev.oxphp.engine.watch;

import dev.oxphp.config.Glob;
import dev.oxphp.engine.background.Ticker;
import dev.oxphp.engine.log.Log;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.function.Consumer;

/** Tells a listener of the watched files that have changed since this was made. */
public final class Watcher {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(150);

  /** So that watching a large tree takes at most a tenth of a CPU. */
  private static final int PAUSES_PER_SCAN = 9;

  private final boolean hasGlobs;
  private final WatchedFiles files;
  private final Consumer<Collection<Path>> listener;
  private final Ticker ticker = new Ticker("oxphp-watcher", this::look);

  public Watcher(List<Glob> globs, Consumer<Collection<Path>> listener) {
    hasGlobs = !globs.isEmpty();
    files = new WatchedFiles(globs);
    this.listener = listener;
  }

  public void start() {
    if (hasGlobs) {
      ticker.start();
    }
  }

  public void stop() {
    ticker.stop();
  }

  private Duration look() {
    long start = System.nanoTime();
    SortedSet<Path> changed = files.settledChanges();
    long pauseNanos = PAUSES_PER_SCAN * (System.nanoTime() - start);
    if (!changed.isEmpty()) {
      Log.info(
          "Watched files changed; restarting the workers",
          "files",
          changed.size(),
          "first",
          changed.first());
      listener.accept(changed);
    }
    return SHORTEST_PAUSE.plusNanos(pauseNanos);
  }
}
