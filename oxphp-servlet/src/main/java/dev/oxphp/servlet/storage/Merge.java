package dev.oxphp.servlet.storage;

import static dev.oxphp.servlet.storage.PackedFiles.PHP;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.oxphp.config.CachePaths;
import dev.oxphp.config.FileNames;
import dev.oxphp.config.PhpFiles;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.storage.Conflict.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Plans how a new WAR comes into a lasting folder, from three versions of each path: the last
 * WAR's, the new WAR's, and the live one, as PHP left it.
 *
 * <p>It visits only paths at or below which the two WARs differ, and descends only into real
 * folders, so nothing is read or written through a link.
 */
final class Merge {
  private static final Pattern WEB_CODE = Pattern.compile("(?is).*\\.(js|mjs|css|twig)");

  /** These say who may have the files beside and below them. */
  private static final Set<String> RULE_FILES = Set.of(".htaccess", ".user.ini");

  /** SQLite keeps a database's latest changes beside it. */
  private static final List<String> SQLITE_LOGS = List.of("-wal", "-journal");

  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH-mm-ss.SSS'Z'").withZone(ZoneOffset.UTC);

  private final Path home;
  private final Update update;
  private final PackedFiles packed;
  private final Map<Path, Entry> last;
  private final Map<Path, Entry> next;
  private final Set<Path> dropped;
  private final Instant now = Instant.now();
  private final Path aside = Path.of("conflicts", STAMP.format(now));

  /** For each folder, the children at or below which the WARs differ. */
  private final Map<Path, Set<Path>> changed = new HashMap<>();

  /** The paths at or below which the new WAR has something to write. */
  private final Set<Path> brought = new HashSet<>();

  private Merge(
      Path home, Update update, Map<Path, Entry> last, PackedFiles packed, Set<Path> dropped) {
    this.home = home;
    this.update = update;
    this.packed = packed;
    this.last = new HashMap<>(last);
    this.next = packed.entries();
    this.dropped = dropped;
  }

  static void plan(
      Path home, Update update, Map<Path, Entry> last, PackedFiles packed, CachePaths caches)
      throws IOException {
    Merge merge = new Merge(home, update, last, packed, Caches.in(home, caches));
    merge.dropped.forEach(update::remove);
    // A cache that the WAR itself brings is put back, as if it were new.
    merge.last.keySet().removeAll(merge.dropped);
    merge.compareWars();
    merge.merge(PHP);
    merge.reportLostData();
  }

  /** A site that moves over may have had its uploads in the first WAR. */
  private void reportLostData() {
    List<Path> lost =
        last.keySet().stream()
            .filter(
                path ->
                    last.get(path) instanceof Entry.File
                        && !next.containsKey(path)
                        && !isCode(path))
            .sorted()
            .toList();
    if (!lost.isEmpty()) {
      Log.info(
          "The new WAR lacks files of the last one that are not code; those that PHP left alone go",
          "files",
          lost.size(),
          "first",
          home.resolve(lost.get(0)));
    }
  }

  private void compareWars() {
    next.forEach(
        (path, entry) -> {
          if (!entry.equals(last.get(path))) {
            mark(path, true);
          }
        });
    last.keySet().stream()
        .filter(path -> !next.containsKey(path))
        .forEach(gone -> mark(gone, false));
  }

  private void mark(Path path, boolean writes) {
    if (writes) {
      brought.add(path);
    }
    Path parent = path.getParent();
    if (parent != null) {
      changed.computeIfAbsent(parent, first -> new TreeSet<>()).add(path);
      mark(parent, writes);
    }
  }

  private void merge(Path path) throws IOException {
    Entry live = live(path);
    Entry wanted = next.get(path);
    if (live instanceof Entry.Folder && wanted instanceof Entry.Folder) {
      mergeChildren(path);
    } else if (wanted == null) {
      if (live != null) {
        withdraw(path, live);
      }
    } else if (brought.contains(path) && !wanted.equals(live)) {
      bring(path, live);
    }
  }

  private void mergeChildren(Path folder) throws IOException {
    for (Path child : changed.getOrDefault(folder, Set.of())) {
      merge(child);
    }
  }

  private void withdraw(Path path, Entry live) throws IOException {
    Path folder = path.resolveSibling("");
    if (isRuleFile(path) && !isUntouched(folder, live(folder))) {
      update.report(new Conflict(Outcome.STILL_GUARDS, path, path));
    } else if (isUntouched(path, live)) {
      update.remove(path);
    } else if (live instanceof Entry.Folder && last.get(path) instanceof Entry.Folder) {
      mergeChildren(path);
    } else {
      update.report(new Conflict(Outcome.KEPT, path, path));
    }
  }

  private void bring(Path path, @Nullable Entry live) throws IOException {
    if (isLogOfAnotherDatabase(path)) {
      keepPhps(path);
    } else if (live == null) {
      install(path);
      reportRestored(path);
    } else if (isUntouched(path, live)) {
      update.remove(path);
      install(path);
    } else if (bringsNewCode(path)) {
      Path kept = aside.resolve("php").resolve(PHP.relativize(path));
      update.move(path, kept);
      install(path);
      update.report(new Conflict(Outcome.WARS_IS_USED, path, kept));
    } else {
      keepPhps(path);
    }
  }

  private void keepPhps(Path path) throws IOException {
    Path kept = aside.resolve("war").resolve(PHP.relativize(path));
    stage(path, update.add(kept));
    update.report(new Conflict(Outcome.PHPS_IS_USED, path, kept));
  }

  private void install(Path path) throws IOException {
    stage(path, update.add(path));
  }

  private void stage(Path path, Path to) throws IOException {
    update.copy(packed, path, to);
    if (next.get(path) instanceof Entry.File && !last.isEmpty()) {
      Files.setLastModifiedTime(to, laterDate(path));
    }
    for (Path child : changed.getOrDefault(path, Set.of())) {
      if (brought.contains(child)) {
        stage(child, to.resolve(path.relativize(child)));
      }
    }
  }

  /**
   * Caches tell by its date, in whole seconds, whether a file has changed. The date in a WAR may be
   * fixed, or be earlier than the time when the old file was last compiled.
   */
  private FileTime laterDate(Path path) throws IOException {
    Path old = home.resolve(path);
    boolean sameSecond =
        Files.exists(old)
            && Files.getLastModifiedTime(old).toInstant().getEpochSecond() == now.getEpochSecond();
    return FileTime.from(sameSecond ? now.plusSeconds(1) : now);
  }

  private void reportRestored(Path path) {
    if (last.containsKey(path) && !(last.get(path) instanceof Entry.Folder)) {
      update.report(new Conflict(Outcome.RESTORED, path, path));
    }
    changed.getOrDefault(path, Set.of()).stream()
        .filter(brought::contains)
        .forEach(this::reportRestored);
  }

  private @Nullable Entry live(Path path) throws IOException {
    return dropped.contains(path) ? null : Entry.at(home.resolve(path));
  }

  /** Whether there is nothing at or below the path but what the last WAR brought. */
  private boolean isUntouched(Path path, @Nullable Entry live) throws IOException {
    if (live == null) {
      return true;
    }
    if (!live.equals(last.get(path))) {
      return false;
    }
    for (Path file : Folders.children(home.resolve(path))) {
      Path child = home.relativize(file);
      if (!isUntouched(child, live(child))) {
        return false;
      }
    }
    for (String suffix : SQLITE_LOGS) {
      Path log = FileNames.unescape(FileNames.escape(path) + suffix);
      if (Files.isRegularFile(home.resolve(log), NOFOLLOW_LINKS) && !isUntouched(log, live(log))) {
        return false;
      }
    }
    return true;
  }

  /** SQLite would apply the log of the WAR's database to the one that PHP has changed. */
  private boolean isLogOfAnotherDatabase(Path path) throws IOException {
    String name = FileNames.escape(path);
    for (String suffix : SQLITE_LOGS) {
      if (name.endsWith(suffix)) {
        Path database = FileNames.unescape(name.substring(0, name.length() - suffix.length()));
        return next.get(database) instanceof Entry.File && !isUntouched(database, live(database));
      }
    }
    return false;
  }

  /** What PHP put in place of a folder stays for as long as the WARs have a folder there. */
  private boolean bringsNewCode(Path path) {
    return !(last.get(path) instanceof Entry.Folder && next.get(path) instanceof Entry.Folder)
        && holdsCode(path);
  }

  private boolean holdsCode(Path path) {
    Entry entry = next.get(path);
    if (entry instanceof Entry.Folder) {
      return changed.getOrDefault(path, Set.of()).stream().anyMatch(this::holdsCode);
    }
    return entry != null && isCode(path);
  }

  private static boolean isCode(Path path) {
    return PhpFiles.isSource(path)
        || isRuleFile(path)
        || WEB_CODE.matcher(path.toString()).matches();
  }

  private static boolean isRuleFile(Path path) {
    return RULE_FILES.contains(String.valueOf(path.getFileName()));
  }
}
