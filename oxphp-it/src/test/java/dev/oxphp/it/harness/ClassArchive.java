package dev.oxphp.it.harness;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A class data sharing archive of oxphp.jar, which takes a quarter off each start of the standalone
 * server. The first JVM of the tests that needs it makes it for the others.
 */
final class ClassArchive {
  private static final Path FILE = Workspace.CHECKOUT.resolve("oxphp-it/target/oxphp.jsa");

  /** Has the JDK and the jar that the archive is of. */
  private static final Path STAMP = Path.of(FILE + ".inputs");

  private static boolean current;

  private ClassArchive() {}

  /** The JVM option that uses it. */
  static synchronized String option() {
    current = current || Workspace.unchecked(ClassArchive::update);
    return "-XX:SharedArchiveFile=" + FILE;
  }

  private static boolean update() throws IOException {
    String inputs = Workspace.JDK + " " + Files.getLastModifiedTime(Workspace.JAR);
    try (FileChannel lock = FileChannel.open(Path.of(FILE + ".lock"), CREATE, WRITE)) {
      lock.lock();
      if (!Files.exists(STAMP) || !Files.readString(STAMP).equals(inputs)) {
        record();
        Files.writeString(STAMP, inputs);
      }
    }
    return true;
  }

  /** A JVM archives the classes that it has loaded when it ends. */
  private static void record() throws IOException {
    Files.deleteIfExists(FILE);
    Path folder = Workspace.folder("class-archive");
    Workspace.write(folder.resolve("index.php"), "<?php oxphp_worker(fn () => print 'ok');");
    int port = Ports.free();
    ProcessBuilder command =
        StandaloneContainer.java(
            List.of("-XX:ArchiveClassesAtExit=" + FILE, "-jar", Workspace.JAR.toString()), port);
    command
        .environment()
        .putAll(
            Map.of(
                "DOCUMENT_ROOT", ".",
                "ENTRY_FILE", "index.php",
                "WORKER_MODE_ENABLED", "true",
                "PHP_WORKERS", "1"));
    command.environment().put(Isolation.SETTING, Isolation.ofThisRun().toString());
    Server server = Server.start(command.directory(folder.toFile()), port);
    try {
      new App(server, "").get("/").ok();
    } finally {
      server.stop();
    }
  }
}
