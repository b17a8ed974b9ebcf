package dev.oxphp.it.harness;

/** An empty PostgreSQL on loopback. */
public final class Postgres implements AutoCloseable {
  private final Server server;

  private Postgres(Server server) {
    this.server = server;
  }

  public static Postgres start() {
    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(
            Workspace.script("libexec/serve-postgres"),
            Workspace.folderForAnyUser("postgres").toString(),
            Integer.toString(port));
    Server server = Server.start(command.directory(Workspace.folder("postgres").toFile()), port);
    server.log().await("ready to accept connections");
    return new Postgres(server);
  }

  /** As libpq takes it. */
  public String connectionString() {
    return "host=127.0.0.1 user=postgres port=" + server.port();
  }

  /** On SIGTERM it would wait for its clients to leave. */
  @Override
  public void close() {
    Workspace.output("bash", "-c", "kill -INT " + server.pid());
    server.stop();
  }
}
