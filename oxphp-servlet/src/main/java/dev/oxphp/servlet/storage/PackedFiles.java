package dev.oxphp.servlet.storage;

import dev.oxphp.config.FileNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What one WAR has in {@code WEB-INF/php}. */
public final class PackedFiles {
  /** Paths start with this, as they do in the lasting folder. */
  static final Path PHP = Path.of("php");

  private final Map<Path, Entry> entries = new HashMap<>();
  private final Map<Path, Path> sources = new HashMap<>();

  private PackedFiles() {}

  /** Reads a folder, which may lie in an archive, and must stay readable until it is merged. */
  public static PackedFiles of(Path folder, Links links) throws IOException {
    PackedFiles packed = new PackedFiles();
    Path real = folder.toRealPath();
    boolean onDisk = real.getFileSystem().equals(PHP.getFileSystem());
    try (Stream<Path> files = Files.walk(real)) {
      for (Path file : files.toList()) {
        Path name = real.relativize(file);
        Path path = PHP.resolve(onDisk ? name : FileNames.of(name.toString()));
        Entry entry = Objects.requireNonNullElseGet(Entry.at(file), Entry.Other::new);
        if (entry instanceof Entry.Other || !path.equals(path.normalize())) {
          throw new IOException(file + " is not a readable file or folder in WEB-INF/php");
        }
        packed.entries.put(path, entry);
        packed.sources.put(path, file);
      }
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
    for (Map.Entry<Path, Path> link : links.targets().entrySet()) {
      packed.add(PHP.resolve(link.getKey()), new Entry.Link(link.getValue()));
    }
    return packed;
  }

  private void add(Path path, Entry entry) throws IOException {
    Entry known = entries.putIfAbsent(path, entry);
    if (known == null) {
      add(path.resolveSibling(""), Entry.FOLDER);
    } else if (!known.equals(entry)) {
      throw new IOException(
          Links.FILE + " can't be followed, since the WAR has something else at WEB-INF/" + path);
    }
  }

  Map<Path, Entry> entries() {
    return entries;
  }

  /** Makes one entry, without what a folder holds, at a path where nothing is. */
  void copy(Path path, Path to) throws IOException {
    Entry entry = entries.get(path);
    if (entry instanceof Entry.Link link) {
      Files.createSymbolicLink(to, link.target());
    } else if (entry instanceof Entry.Folder) {
      Files.createDirectory(to);
    } else {
      Path source = Objects.requireNonNull(sources.get(path));
      Files.copy(source, to);
      Files.setLastModifiedTime(to, Files.getLastModifiedTime(source));
    }
  }
}
