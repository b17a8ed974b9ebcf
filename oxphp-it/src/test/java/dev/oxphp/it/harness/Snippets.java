package dev.oxphp.it.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Turns PHP that is written in a test into files, which the snippets fixture includes. */
final class Snippets {
  private static final Path FOLDER = Workspace.folder("snippets");
  private static final Map<String, String> NAMES = new ConcurrentHashMap<>();
  private static final AtomicInteger COUNT = new AtomicInteger();

  private Snippets() {}

  /** The fixture's bootstrap.php, ending in the given code. */
  static String bootstrap(String code) {
    return "<?php const SNIPPETS = '" + FOLDER + "';\n" + code;
  }

  /** The name of the file that has this code. */
  static String fileOf(String code) {
    return NAMES.computeIfAbsent(code, Snippets::write);
  }

  private static String write(String code) {
    Path file = Workspace.write(FOLDER.resolve(COUNT.incrementAndGet() + ".php"), "<?php " + code);
    // OPcache leaves out a file that was changed in the last two seconds.
    FileTime old = FileTime.fromMillis(System.currentTimeMillis() - 3_600_000);
    Workspace.unchecked(() -> Files.setLastModifiedTime(file, old));
    return file.getFileName().toString();
  }
}
