package dev.oxphp.it.harness;

import java.nio.file.Files;
import java.nio.file.Path;

/** An empty MariaDB on loopback. The database, its user and the password are all {@code test}. */
public final class MariaDb implements AutoCloseable {
  private final Server server;
  private final Path socket;

  private MariaDb(Server server, Path socket) {
    this.server = server;
    this.socket = socket;
  }

  public static MariaDb start() {
    Path folder = Workspace.folder("mariadb");
    // Not in the workspace, which may be too long for the path of a socket.
    Path socket =
        Workspace.unchecked(() -> Files.createTempDirectory(Path.of("/tmp"), "oxphp-mariadb"))
            .resolve("socket");
    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(
            Workspace.script("libexec/serve-mariadb"),
            ".",
            Integer.toString(port),
            socket.toString());
    Server server = Server.start(command.directory(folder.toFile()), port);
    server.log().await("ready for connections");
    return new MariaDb(server, socket);
  }

  public int port() {
    return server.port();
  }

  public Path socket() {
    return socket;
  }

  @Override
  public void close() {
    server.stop();
    Workspace.unchecked(
        () -> {
          Files.deleteIfExists(socket);
          return Files.deleteIfExists(socket.getParent());
        });
  }
}
