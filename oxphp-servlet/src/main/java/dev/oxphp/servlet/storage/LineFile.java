package dev.oxphp.servlet.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The format of the record and the journal: a version, lines of words, and a line to end them. */
final class LineFile {
  private static final String NAME = "oxphp-data ";
  private static final String HEAD = NAME + 1;
  private static final String END = "end";

  private LineFile() {}

  /** The file appears whole or not at all. */
  static void write(Path file, List<String> lines) throws IOException {
    List<String> all = new ArrayList<>(List.of(HEAD));
    all.addAll(lines);
    all.add(END);
    Path partial = Files.write(file.resolveSibling(file.getFileName() + ".part"), all, ISO_8859_1);
    try (FileChannel channel = FileChannel.open(partial, WRITE)) {
      channel.force(false);
    }
    Files.move(partial, file, ATOMIC_MOVE);
  }

  /**
   * Gives each line's words to the reader, which throws {@link IllegalArgumentException} or runs
   * past their end if they are wrong.
   */
  static void read(Path file, Consumer<List<String>> reader) throws IOException {
    List<String> lines = Files.readAllLines(file, ISO_8859_1);
    String head = lines.isEmpty() ? "" : lines.get(0);
    if (head.startsWith(NAME) && !head.equals(HEAD)) {
      throw new IOException(
          file + " has the format \"" + head + "\": deploy with the OxPHP that wrote it, or later");
    }
    try {
      if (!head.equals(HEAD) || !lines.get(lines.size() - 1).equals(END)) {
        throw new IllegalArgumentException("its first or last line is missing");
      }
      lines.subList(1, lines.size() - 1).forEach(line -> reader.accept(List.of(line.split(" "))));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IOException(
          file
              + " is damaged ("
              + e.getMessage()
              + "): restore it, or move it away to have all files taken for PHP's own",
          e);
    }
  }
}
