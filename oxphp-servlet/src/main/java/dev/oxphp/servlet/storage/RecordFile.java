package dev.oxphp.servlet.storage;

import dev.oxphp.config.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The record of what the last WAR brought, by which PHP's changes are told from the next WAR's. */
final class RecordFile {
  static final Path NAME = Path.of("record");

  private RecordFile() {}

  /** Empty if there is no such file. */
  static Map<Path, Entry> read(Path file) throws IOException {
    Map<Path, Entry> entries = new HashMap<>();
    if (!Files.notExists(file)) {
      LineFile.read(file, words -> entries.put(FileNames.unescape(words.get(1)), entry(words)));
    }
    return entries;
  }

  private static Entry entry(List<String> words) {
    return switch (words.get(0)) {
      case "folder" -> Entry.FOLDER;
      case "file" -> new Entry.File(words.get(2));
      case "link" -> new Entry.Link(FileNames.unescape(words.get(2)));
      default -> throw new IllegalArgumentException(String.join(" ", words));
    };
  }

  static void write(Path file, Map<Path, Entry> entries) throws IOException {
    List<String> lines = new ArrayList<>();
    new TreeMap<>(entries).forEach((path, entry) -> lines.add(line(FileNames.escape(path), entry)));
    LineFile.write(file, lines);
  }

  private static String line(String path, Entry entry) {
    if (entry instanceof Entry.File file) {
      return "file " + path + " " + file.sha256();
    }
    return entry instanceof Entry.Link link
        ? "link " + path + " " + FileNames.escape(link.target())
        : "folder " + path;
  }
}
