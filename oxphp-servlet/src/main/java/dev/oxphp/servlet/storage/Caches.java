package dev.oxphp.servlet.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.oxphp.config.CachePaths;
import dev.oxphp.engine.log.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;

/** Finds the files of compiled caches. Their folders stay, since frameworks expect some of them. */
final class Caches {
  private final Path home;
  private final Path project;
  private final CachePaths globs;
  private final Set<Path> found = new TreeSet<>();

  private Caches(Path home, CachePaths globs) {
    this.home = home;
    this.project = home.resolve(PackedFiles.PHP);
    this.globs = globs;
  }

  /** The files, relative to the lasting folder, by paths that have no link in them. */
  static Set<Path> in(Path home, CachePaths globs) throws IOException {
    Caches caches = new Caches(home, globs);
    for (Path start : globs.starts()) {
      Path named = caches.project.resolve(start);
      if (!Files.exists(named)) {
        continue;
      }
      Path real = named.toRealPath();
      if (real.startsWith(caches.project)) {
        caches.search(start, real);
      } else {
        Log.warn("A cache lies behind a link out of the project; empty it yourself", "path", named);
      }
    }
    return caches.found;
  }

  private void search(Path name, Path file) throws IOException {
    if (globs.excludes(name)) {
      return;
    }
    if (Files.isRegularFile(file, NOFOLLOW_LINKS) && globs.contains(name)) {
      found.add(home.relativize(file));
    }
    for (Path child : Folders.children(file)) {
      search(name.resolve(file.relativize(child)), child);
    }
  }
}
