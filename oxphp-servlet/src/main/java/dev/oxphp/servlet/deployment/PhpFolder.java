package dev.oxphp.servlet.deployment;

import dev.oxphp.engine.log.Log;
import jakarta.servlet.ServletContext;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A WAR's {@code WEB-INF/php} as real files, which PHP needs: the container's own, or else a copy.
 */
final class PhpFolder implements AutoCloseable {
  private static final String RESOURCE = "/WEB-INF/php/";

  private final Path path;
  private final boolean copied;

  private PhpFolder(Path path, boolean copied) {
    this.path = path;
    this.copied = copied;
  }

  static PhpFolder of(ServletContext context) throws IOException {
    String real = context.getRealPath(RESOURCE);
    Set<String> entries = context.getResourcePaths(RESOURCE);
    if (entries == null
        || entries.isEmpty()
        || (real != null && Files.isDirectory(Path.of(real)))) {
      return new PhpFolder(Path.of(real != null ? real : RESOURCE), false);
    }
    Path copy =
        context.getAttribute(ServletContext.TEMPDIR) instanceof File temporary
            ? Files.createTempDirectory(temporary.toPath(), "php")
            : Files.createTempDirectory("oxphp-app");
    PhpFolder folder = new PhpFolder(copy, true);
    try {
      folder.copy(context, RESOURCE);
    } catch (IOException | InvalidPathException e) {
      folder.close();
      throw new IOException(e.toString(), e);
    }
    return folder;
  }

  /** The folder; it does not exist if the WAR has none. */
  Path path() {
    return path;
  }

  private void copy(ServletContext context, String directory) throws IOException {
    for (String entry :
        Objects.requireNonNullElse(context.getResourcePaths(directory), Set.<String>of())) {
      Path target = path.resolve(entry.substring(RESOURCE.length())).normalize();
      if (!target.startsWith(path)) {
        throw new IOException("the entry " + entry + " leaves the folder");
      }
      if (entry.endsWith("/")) {
        Files.createDirectories(target);
        copy(context, entry);
      } else {
        try (InputStream content = context.getResourceAsStream(entry)) {
          Files.copy(content, target);
        }
      }
    }
  }

  @Override
  public void close() {
    if (!copied) {
      return;
    }
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException | UncheckedIOException e) {
      Log.warn("The copy of WEB-INF/php can't be removed", "folder", path, "error", e);
    }
  }
}
