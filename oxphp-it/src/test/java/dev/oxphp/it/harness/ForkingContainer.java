package dev.oxphp.it.harness;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.HTTPContext;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.shrinkwrap.api.Archive;

/** An Arquillian container that serves each deployment from a JVM of its own. */
public abstract class ForkingContainer
    implements DeployableContainer<ForkingContainer.NoSettings>, Host {
  // Static, because Arquillian makes an instance of its own.
  private static final Map<String, Server> SERVERS = new ConcurrentHashMap<>();

  ForkingContainer() {}

  /** Unpacks the archive under the folder, and returns the command that serves it. */
  abstract ProcessBuilder command(Archive<?> archive, Path folder, int port);

  @Override
  public ProtocolMetaData deploy(Archive<?> archive) throws DeploymentException {
    int port = Ports.free();
    try {
      ProcessBuilder command = command(archive, Workspace.folder(archive.getName()), port);
      SERVERS.put(archive.getName(), Server.start(command, port));
    } catch (Server.DidNotStart e) {
      // A refusal is an exit with an error status: neither success nor a signal.
      if (e.exitStatus == 0 || e.exitStatus > 128) {
        throw e;
      }
      throw new DeploymentException(e.getMessage());
    }
    return new ProtocolMetaData().addContext(new HTTPContext("127.0.0.1", port));
  }

  @Override
  public void undeploy(Archive<?> archive) {
    Server server = SERVERS.remove(archive.getName());
    if (server != null) {
      server.stop();
    }
  }

  @Override
  public Server serverOf(Archive<?> archive) {
    return SERVERS.get(archive.getName());
  }

  @Override
  public Map<String, String> prepare() {
    return Map.of();
  }

  @Override
  public Class<NoSettings> getConfigurationClass() {
    return NoSettings.class;
  }

  @Override
  public ProtocolDescription getDefaultProtocol() {
    return new ProtocolDescription("Local");
  }

  public static final class NoSettings implements ContainerConfiguration {
    @Override
    public void validate() {}
  }
}
