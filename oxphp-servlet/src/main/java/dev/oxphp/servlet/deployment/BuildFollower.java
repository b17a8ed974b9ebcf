package dev.oxphp.servlet.deployment;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.oxphp.config.CachePaths;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.storage.LastingFolder;
import dev.oxphp.servlet.storage.Links;
import dev.oxphp.servlet.storage.PackedFiles;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Merges a build's output into the folder in which PHP runs, whenever the build has changed it. */
final class BuildFollower implements AutoCloseable {
  private static final long PAUSE_MILLIS = 400;

  /** PHP is using its caches. */
  private static final CachePaths NO_CACHES = CachePaths.parse("off");

  private record Stamp(long size, FileTime modified) {}

  private final Path built;
  private final Links links;
  private final LastingFolder copy;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "oxphp-build");
            thread.setDaemon(true);
            return thread;
          });
  private Map<Path, Stamp> merged;
  private Map<Path, Stamp> seen;

  private BuildFollower(Path built, Links links, LastingFolder copy) {
    this.built = built;
    this.links = links;
    this.copy = copy;
    merged = stampsIn(built);
    seen = merged;
  }

  /** Returns when the copy is up to date. */
  static BuildFollower start(Path built, Links links, LastingFolder copy, CachePaths caches)
      throws IOException {
    BuildFollower follower = new BuildFollower(built, links, copy);
    copy.merge(PackedFiles.of(built, links), caches);
    var unused =
        follower.timer.scheduleWithFixedDelay(
            follower::look, PAUSE_MILLIS, PAUSE_MILLIS, MILLISECONDS);
    return follower;
  }

  /** Waits for the build to stand still, since it may delete files before it writes them again. */
  private void look() {
    Map<Path, Stamp> before = seen;
    seen = stampsIn(built);
    if (seen.isEmpty() || seen.equals(merged) || !seen.equals(before)) {
      return;
    }
    merged = seen;
    try {
      copy.merge(PackedFiles.of(built, links), NO_CACHES);
    } catch (IOException | RuntimeException e) {
      Log.warn("PHP's copy can't follow the build", "folder", copy.php(), "error", e);
    }
  }

  /** Empty while a build is deleting the folder or its files. */
  private static Map<Path, Stamp> stampsIn(Path folder) {
    Map<Path, Stamp> stamps = new HashMap<>();
    try {
      Files.walkFileTree(
          folder.toRealPath(),
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              stamps.put(file, new Stamp(attributes.size(), attributes.lastModifiedTime()));
              return FileVisitResult.CONTINUE;
            }
          });
      return stamps;
    } catch (IOException e) {
      return Map.of();
    }
  }

  /** Lets a merge finish, which needs the folder's lock. */
  @Override
  public void close() {
    timer.shutdown();
    try {
      var unused = timer.awaitTermination(1, MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
