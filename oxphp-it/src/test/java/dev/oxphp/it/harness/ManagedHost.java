package dev.oxphp.it.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.Archive;

/** A container that its Arquillian adapter starts once, and that hosts every deployment. */
abstract class ManagedHost implements Host {
  /** The unpacked distribution, which is only read. */
  final Path home = Path.of(System.getProperty("it.home"));

  /** This run's configuration, deployments and logs. */
  final Path base = Workspace.ROOT.resolve("base");

  final int httpPort = Ports.free();

  /** Puts crash reports with the logs, and marks the process as this run's container. */
  final String errorFileOption = "-XX:ErrorFile=" + Workspace.ROOT.resolve("hs_err_pid%p.log");

  private Server server;

  abstract Path logFile();

  @Override
  public Server serverOf(Archive<?> archive) {
    return server();
  }

  Server server() {
    if (server == null) {
      ProcessHandle process =
          ProcessHandle.current()
              .children()
              .filter(child -> child.info().commandLine().orElse("").contains(errorFileOption))
              .findFirst()
              .orElseThrow(() -> new AssertionError("The container has ended; see " + logFile()));
      server = new Server(process, logFile(), httpPort);
    }
    return server;
  }

  static void copyTree(Path from, Path to) {
    Workspace.unchecked(
        () -> {
          Files.createDirectories(to.getParent());
          try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
              Files.copy(file, to.resolve(from.relativize(file)));
            }
          }
          return to;
        });
  }
}
