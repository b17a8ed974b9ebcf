package dev.oxphp.it.harness;

import java.nio.file.Path;

/** An empty OpenLDAP over TLS on loopback. {@code cn=admin,o=test} has the password test. */
public final class OpenLdap implements AutoCloseable {
  private final Server server;
  private final Path folder;

  private OpenLdap(Server server, Path folder) {
    this.server = server;
    this.folder = folder;
  }

  public static OpenLdap start() {
    Path folder = Workspace.folder("ldap");
    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(Workspace.script("libexec/serve-ldap"), ".", Integer.toString(port));
    return new OpenLdap(Server.start(command.directory(folder.toFile()), port), folder);
  }

  public String uri() {
    return "ldaps://127.0.0.1:" + server.port();
  }

  /** The server has signed it itself. */
  public Path certificate() {
    return folder.resolve("certificate.pem");
  }

  @Override
  public void close() {
    server.stop();
  }
}
