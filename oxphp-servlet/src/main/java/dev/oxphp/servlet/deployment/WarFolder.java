package dev.oxphp.servlet.deployment;

import dev.oxphp.config.FileNames;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.storage.Folders;
import jakarta.servlet.ServletContext;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * A WAR's {@code WEB-INF/php} as real files, which PHP needs: the container's own, or else a copy.
 */
public final class WarFolder implements AutoCloseable {
  static final String RESOURCE = "/WEB-INF/php/";

  /** Reads a file of an archive. */
  public interface Opener {
    InputStream open(String name) throws IOException;
  }

  private final Path path;
  private final boolean copied;

  private WarFolder(Path path, boolean copied) {
    this.path = path;
    this.copied = copied;
  }

  static WarFolder of(ServletContext context) throws IOException {
    String real = context.getRealPath(RESOURCE);
    Set<String> entries = context.getResourcePaths(RESOURCE);
    if (entries == null
        || entries.isEmpty()
        || (real != null && Files.isDirectory(Path.of(real)))) {
      return at(Path.of(real != null ? real : RESOURCE));
    }
    List<String> names = new ArrayList<>();
    list(context, RESOURCE, names);
    return copyOf(context, names, name -> context.getResourceAsStream(RESOURCE + name));
  }

  private static void list(ServletContext context, String directory, List<String> names) {
    for (String entry :
        Objects.requireNonNullElse(context.getResourcePaths(directory), Set.<String>of())) {
      names.add(entry.substring(RESOURCE.length()));
      if (entry.endsWith("/")) {
        list(context, entry, names);
      }
    }
  }

  /** A folder that is not ours to delete. */
  public static WarFolder at(Path path) {
    return new WarFolder(path, false);
  }

  /**
   * Unpacks an archive's PHP files.
   *
   * @param names below PHP's folder, with a slash after each folder's
   */
  public static WarFolder copyOf(ServletContext context, List<String> names, Opener opener)
      throws IOException {
    Path copy =
        context.getAttribute(ServletContext.TEMPDIR) instanceof File temporary
            ? Files.createTempDirectory(temporary.toPath(), "php")
            : Files.createTempDirectory("oxphp-app");
    WarFolder folder = new WarFolder(copy, true);
    try {
      folder.copy(names, opener);
    } catch (IOException | IllegalArgumentException e) {
      folder.close();
      throw new IOException("WEB-INF/php can't be unpacked: " + e, e);
    }
    return folder;
  }

  /** The folder; it does not exist if the WAR has none. */
  Path path() {
    return path;
  }

  /** Whether we made it, because the container left the WAR packed. */
  boolean isCopied() {
    return copied;
  }

  private void copy(List<String> names, Opener opener) throws IOException {
    for (String entry : names) {
      Path target = path.resolve(FileNames.of(entry)).normalize();
      if (!target.startsWith(path)) {
        throw new IOException("the entry " + entry + " leaves the folder");
      }
      if (entry.endsWith("/")) {
        Files.createDirectories(target);
      } else {
        Files.createDirectories(target.resolveSibling(""));
        try (InputStream content = opener.open(entry)) {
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
    try {
      Folders.delete(path);
    } catch (IOException e) {
      Log.warn("The copy of WEB-INF/php can't be removed", "folder", path, "error", e);
    }
  }
}
