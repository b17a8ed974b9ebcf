package dev.oxphp.servlet.storage;

import static dev.oxphp.servlet.storage.PackedFiles.PHP;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.oxphp.config.CachePaths;
import dev.oxphp.config.FileNames;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** One deployment's folder, which outlives the deployment, and is locked while this is open. */
public final class LastingFolder implements Closeable {
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private final Path home;
  private final FolderLock lock;
  private final Runnable beforeWrite;

  private LastingFolder(Path home, Runnable beforeWrite) throws IOException {
    this.home = home;
    this.lock = FolderLock.take(home);
    this.beforeWrite = beforeWrite;
  }

  /** Makes the folder if need be, and closes it to all but the server's user. */
  public static LastingFolder open(Path home) throws IOException {
    return open(home, () -> {});
  }

  static LastingFolder open(Path home, Runnable beforeWrite) throws IOException {
    if (!Files.isDirectory(home)) {
      Files.createDirectories(home, PosixFilePermissions.asFileAttribute(PRIVATE));
    }
    Files.setPosixFilePermissions(home, PRIVATE);
    return new LastingFolder(home.toRealPath(), beforeWrite);
  }

  /** Where PHP runs. */
  public Path php() {
    return home.resolve(PHP);
  }

  /**
   * Fills a new folder from the one into which a container has unpacked the release, and in which
   * PHP may have run already. What differs from the release then counts as PHP's.
   */
  public void adopt(Path unpacked, PackedFiles packed) throws IOException {
    Update update = Update.begin(home, beforeWrite);
    if (Files.exists(php(), NOFOLLOW_LINKS)) {
      return;
    }
    Path staged = update.add(PHP);
    Folders.copy(unpacked.toRealPath(), staged, beforeWrite);
    Map<Path, Entry> record = new HashMap<>();
    packed
        .entries()
        .forEach(
            (path, entry) -> {
              // PHP has not deleted what a container can't make: a link, a folder that holds only
              // links, or a name outside its locale.
              if ((entry instanceof Entry.File && FileNames.text(path).equals(path.toString()))
                  || Files.exists(staged.resolve(PHP.relativize(path)), NOFOLLOW_LINKS)) {
                record.put(path, entry);
              }
            });
    update.replaceRecord(record);
    update.commit();
  }

  /** Brings in what the release has changed, keeps what PHP has, and drops the caches. */
  public void merge(PackedFiles packed, CachePaths caches) throws IOException {
    Update update = Update.begin(home, beforeWrite);
    Map<Path, Entry> last = RecordFile.read(home.resolve(RecordFile.NAME));
    if (!Files.exists(php(), NOFOLLOW_LINKS)) {
      last = Map.of();
    } else if (!Files.isDirectory(php(), NOFOLLOW_LINKS)) {
      throw new IOException(php() + " must be a folder: to move it, set PHP_DATA_DIR");
    }
    Merge.plan(home, update, last, packed, caches);
    if (!last.equals(packed.entries())) {
      update.replaceRecord(packed.entries());
    }
    update.commit();
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
