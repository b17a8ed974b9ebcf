package dev.oxphp.servlet.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.oxphp.config.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A change to a lasting folder that happens wholly or not at all. Paths are relative to the folder.
 *
 * <p>New files are first made in {@code update/}, and nothing else is touched. The journal then
 * appears there, and lists renames: out of the way, and into place. None replaces anything, and
 * each can tell whether it has happened. So the next deployment finishes an update that has a
 * journal, and discards one that has none.
 */
final class Update {
  private static final Path WORK = Path.of("update");
  private static final Path JOURNAL = WORK.resolve("journal");

  private record Move(Path from, Path to) {}

  private final Path home;
  private final Runnable beforeWrite;
  private final List<Move> moves = new ArrayList<>();
  private final List<Conflict> conflicts = new ArrayList<>();
  private int names;

  private Update(Path home, Runnable beforeWrite) {
    this.home = home;
    this.beforeWrite = beforeWrite;
  }

  /**
   * Starts an update, after it has dealt with one that was cut short.
   *
   * @param beforeWrite runs before each change on disk, which is where a test stops the update
   */
  static Update begin(Path home, Runnable beforeWrite) throws IOException {
    Update earlier = new Update(home, beforeWrite);
    if (Files.exists(home.resolve(JOURNAL))) {
      LineFile.read(home.resolve(JOURNAL), earlier::readLine);
      earlier.finish();
    }
    Folders.delete(home.resolve(WORK), beforeWrite);
    return new Update(home, beforeWrite);
  }

  private void readLine(List<String> words) {
    Path first = FileNames.unescape(words.get(1));
    Path second = FileNames.unescape(words.get(2));
    if (words.get(0).equals("move")) {
      moves.add(new Move(first, second));
    } else {
      conflicts.add(new Conflict(Conflict.Outcome.valueOf(words.get(0)), first, second));
    }
  }

  /** Returns an absolute path at which to make what will be moved to the given one. */
  Path add(Path path) throws IOException {
    beforeWrite.run();
    Files.createDirectories(home.resolve(WORK));
    Path staged = WORK.resolve("new-" + names++);
    move(staged, path);
    return home.resolve(staged);
  }

  /** Makes one entry of a release at or below a path that {@link #add} gave. */
  void copy(PackedFiles packed, Path path, Path to) throws IOException {
    beforeWrite.run();
    packed.copy(path, to);
  }

  void remove(Path path) {
    move(path, WORK.resolve("old-" + names++));
  }

  void move(Path from, Path to) {
    moves.add(new Move(from, to));
  }

  void report(Conflict conflict) {
    conflicts.add(conflict);
  }

  void replaceRecord(Map<Path, Entry> entries) throws IOException {
    if (Files.exists(home.resolve(RecordFile.NAME))) {
      remove(RecordFile.NAME);
    }
    RecordFile.write(add(RecordFile.NAME), entries);
  }

  void commit() throws IOException {
    if (moves.isEmpty()) {
      return;
    }
    List<String> lines = new ArrayList<>();
    moves.forEach(move -> lines.add(line("move", move.from(), move.to())));
    conflicts.forEach(each -> lines.add(line(each.outcome().name(), each.path(), each.aside())));
    beforeWrite.run();
    Files.createDirectories(home.resolve(WORK));
    LineFile.write(home.resolve(JOURNAL), lines);
    finish();
    Folders.delete(home.resolve(WORK), beforeWrite);
  }

  private static String line(String word, Path first, Path second) {
    return word + " " + FileNames.escape(first) + " " + FileNames.escape(second);
  }

  private void finish() throws IOException {
    for (Move move : moves) {
      Path from = home.resolve(move.from());
      Path to = home.resolve(move.to());
      // Once something is out of the way, its path may hold what replaced it.
      boolean done = !move.from().startsWith(WORK) && Files.exists(to, NOFOLLOW_LINKS);
      if (!done && Files.exists(from, NOFOLLOW_LINKS)) {
        beforeWrite.run();
        Files.createDirectories(to.resolveSibling(""));
        for (Path folder : List.of(from.resolveSibling(""), from, to.resolveSibling(""))) {
          Folders.makeWritable(folder);
        }
        Files.move(from, to);
      }
    }
    beforeWrite.run();
    conflicts.forEach(conflict -> conflict.log(home));
    Files.delete(home.resolve(JOURNAL));
  }
}
