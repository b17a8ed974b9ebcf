package dev.oxphp.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/**
 * The standalone server as a terminal starts it: it leads a process group and ignores no signal.
 * Other servers are in the group of the tests, which must not be signalled.
 */
public final class TerminalJob implements AutoCloseable {
  private final Server server;

  /** The wrapper, if any, is a command that ends by running its further arguments. */
  public TerminalJob(Fixture fixture, String... wrapper) {
    int port = Ports.free();
    ProcessBuilder command =
        new StandaloneContainer().command(fixture.archive("job"), Workspace.folder("job"), port);
    command.command().addAll(0, List.of(wrapper));
    command.command().addAll(0, List.of("setsid", "env", "--default-signal"));
    server = Server.start(command, port);
  }

  public App app() {
    return new App(server, "");
  }

  /** Waits for a line with this text, and lets all that were logged so far pass. */
  public void expectInLog(String text) {
    server.log().await(text);
    server.log().take();
  }

  /** Stops the server, and fails if it has logged an error. */
  @Override
  public void close() {
    server.stop();
    assertThat(server.log().takeProblems(List.of())).as("errors of the server").isEmpty();
  }
}
