package dev.oxphp.engine.watch;

import dev.oxphp.config.Glob;
import dev.oxphp.engine.log.Log;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds changes by comparing scans. Unlike inotify, that also works on the shared folders of
 * containers and virtual machines.
 */
final class WatchedFiles {
  private static final int MOST_FILES = 100_000;

  private record Version(FileTime modified, long size, @Nullable Object inode) {}

  private final List<Glob> globs;
  private Map<Path, Version> reported;
  private Map<Path, Version> latest;

  WatchedFiles(List<Glob> globs) {
    this.globs = globs;
    latest = scan();
    reported = latest;
    if (latest.isEmpty() && !globs.isEmpty()) {
      Log.warn("WORKER_WATCH matches no file yet");
    } else if (latest.size() >= MOST_FILES) {
      Log.warn("WORKER_WATCH matches too many files, and ignores the rest", "limit", MOST_FILES);
    }
  }

  /**
   * The files that were added, changed or removed since the last answer. It is empty until two
   * scans in a row agree, so that a checkout or an editor's save is one change.
   */
  SortedSet<Path> settledChanges() {
    Map<Path, Version> before = latest;
    latest = scan();
    SortedSet<Path> changed = new TreeSet<>();
    if (latest.equals(before) && !latest.equals(reported)) {
      changed.addAll(reported.keySet());
      changed.addAll(latest.keySet());
      changed.removeIf(file -> Objects.equals(reported.get(file), latest.get(file)));
      reported = latest;
    }
    return changed;
  }

  private Map<Path, Version> scan() {
    Map<Path, Version> found = new HashMap<>();
    for (Glob glob : globs) {
      try {
        Files.walkFileTree(
            glob.folder(), Set.of(FileVisitOption.FOLLOW_LINKS), glob.depth(), visit(glob, found));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return found;
  }

  private static SimpleFileVisitor<Path> visit(Glob glob, Map<Path, Version> found) {
    return new SimpleFileVisitor<>() {
      @Override
      public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
        if (found.size() >= MOST_FILES) {
          return FileVisitResult.TERMINATE;
        }
        if (facts.isRegularFile() && glob.matches(file)) {
          found.put(file, new Version(facts.lastModifiedTime(), facts.size(), facts.fileKey()));
        }
        return FileVisitResult.CONTINUE;
      }

      /** It was removed just now, can't be read, or is a link to a folder above it. */
      @Override
      public FileVisitResult visitFileFailed(Path file, IOException cause) {
        return FileVisitResult.CONTINUE;
      }
    };
  }
}
