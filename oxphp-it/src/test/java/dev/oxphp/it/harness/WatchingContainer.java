package dev.oxphp.it.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.HTTPContext;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;

/** An Arquillian container that starts once, and deploys the WARs that appear in a folder. */
public abstract class WatchingContainer
    implements DeployableContainer<ForkingContainer.NoSettings>, Host {
  // Static, because Arquillian makes an instance of its own.
  private static Server server;
  private static ServerLog events;

  /** The distribution, which is only read. */
  final Path home = Path.of(System.getProperty("it.home"));

  /** This run's configuration, deployments and logs, and the server's home directory. */
  final Path base = Workspace.ROOT.resolve("base");

  /** Patterns of the lines in the log that tell what has become of a WAR. */
  record Signs(String deployed, String refused, String undeployed) {}

  WatchingContainer() {}

  /** Lays out the container's files, and returns the command that starts it. */
  abstract ProcessBuilder command(int port);

  /** What the server logs once it has started. */
  abstract String readySign();

  abstract Path watchedFolder();

  abstract Signs signs(String name);

  /** Has the server look at its folder now, if it can. */
  void scan() {}

  @Override
  public void start() {
    Workspace.unchecked(() -> Files.createDirectories(watchedFolder()));
    int port = Ports.free();
    server = Server.start(command(port).directory(base.toFile()), port);
    events = new ServerLog(base.resolve("server.log"));
    events.await(readySign());
    server.log().take();
  }

  @Override
  public void stop() {
    if (server != null) {
      server.stop();
    }
  }

  @Override
  public ProtocolMetaData deploy(Archive<?> archive) throws DeploymentException {
    Path whole = base.resolve(archive.getName());
    archive.as(ZipExporter.class).exportTo(whole.toFile());
    events.take();
    Workspace.unchecked(() -> Files.move(whole, watchedFolder().resolve(archive.getName())));
    Signs signs = signsOf(archive);
    await(signs.deployed(), signs.refused());
    if (!logged(signs.deployed())) {
      Workspace.unchecked(() -> Files.deleteIfExists(watchedFolder().resolve(archive.getName())));
      throw new DeploymentException(server.log().take());
    }
    return new ProtocolMetaData().addContext(new HTTPContext("127.0.0.1", server.port()));
  }

  @Override
  public void undeploy(Archive<?> archive) {
    events.take();
    Workspace.unchecked(() -> Files.deleteIfExists(watchedFolder().resolve(archive.getName())));
    await(signsOf(archive).undeployed());
  }

  private Signs signsOf(Archive<?> archive) {
    return signs(archive.getName().replace(".war", ""));
  }

  private void await(String... patterns) {
    Await.until(
        () -> "one of " + List.of(patterns) + " in " + events + ", which has:\n" + events.text(),
        () -> {
          scan();
          return List.of(patterns).stream().anyMatch(WatchingContainer::logged);
        });
  }

  private static boolean logged(String pattern) {
    return events.lines().stream().anyMatch(line -> line.matches(".*" + pattern + ".*"));
  }

  @Override
  public Server serverOf(Archive<?> archive) {
    return server;
  }

  @Override
  public Map<String, String> prepare() {
    return Map.of();
  }

  @Override
  public Class<ForkingContainer.NoSettings> getConfigurationClass() {
    return ForkingContainer.NoSettings.class;
  }

  @Override
  public ProtocolDescription getDefaultProtocol() {
    return new ProtocolDescription("Local");
  }
}
