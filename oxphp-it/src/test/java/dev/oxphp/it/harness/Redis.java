package dev.oxphp.it.harness;

import java.util.Arrays;
import java.util.stream.Stream;

/** An empty Redis server on loopback. */
public final class Redis implements AutoCloseable {
  private final Server server;

  private Redis(Server server) {
    this.server = server;
  }

  public static Redis start() {
    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(Workspace.script("libexec/serve-redis"), Integer.toString(port));
    return new Redis(Server.start(command.directory(Workspace.folder("redis").toFile()), port));
  }

  public int port() {
    return server.port();
  }

  /** Runs one command with redis-cli, and returns its reply. */
  public String command(String... words) {
    String[] client = {"redis-cli", "-h", "127.0.0.1", "-p", Integer.toString(port())};
    return Workspace.output(
        Stream.of(client, words).flatMap(Arrays::stream).toArray(String[]::new));
  }

  @Override
  public void close() {
    server.stop();
  }
}
