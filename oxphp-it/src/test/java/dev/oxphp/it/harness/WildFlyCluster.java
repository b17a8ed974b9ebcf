package dev.oxphp.it.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** The jakarta example on two WildFly nodes, set up by its own scripts, on loopback alone. */
public final class WildFlyCluster implements AutoCloseable {
  private static final Path EXAMPLE = Workspace.CHECKOUT.resolve("src-php/examples/jakarta");
  private static final String CONFIGURATION = "standalone-ha.xml";

  private static final String JVM_OPTIONS =
      "-Xmx512m -Djava.net.preferIPv4Stack=true " + Workspace.QUICK_START;

  private final Path home = Path.of(System.getProperty("it.home"));
  private final List<Integer> clusterPorts = List.of(Ports.free(), Ports.free());
  private final List<Server> servers = new ArrayList<>();

  /** Returns when both nodes serve the example and the fixture, and share their sessions. */
  public void start(Fixture fixture) {
    Path configuration = configure();
    WebArchive war = Deployments.withProduct("fixture", fixture);
    for (int clusterPort : clusterPorts) {
      servers.add(startNode(configuration, war, clusterPort));
    }
    servers.forEach(server -> server.log().await("WFLYSRV0025"));
    for (String name : List.of("shop.war", war.getName())) {
      Await.until(
          "the sessions to be spread over both nodes",
          () ->
              servers.stream()
                  .anyMatch(server -> !server.log().lines("ISPN100010", name).isEmpty()));
    }
  }

  public App node(int index) {
    return new App(servers.get(index), "/shop");
  }

  public App fixtureOn(int index) {
    return new App(servers.get(index), "/fixture");
  }

  /** As a power cut would: the node gets no time to hand anything over. */
  public void kill(int index) {
    ProcessHandle.of(servers.get(index).pid())
        .ifPresent(
            script -> {
              List<ProcessHandle> jvm = script.descendants().toList();
              jvm.forEach(ProcessHandle::destroyForcibly);
              script.destroyForcibly();
              Await.until("a node to end", () -> jvm.stream().noneMatch(ProcessHandle::isAlive));
            });
  }

  @Override
  public void close() {
    for (int index = 0; index < servers.size(); index++) {
      kill(index);
    }
  }

  private Path configure() {
    Path base = Workspace.folder("cluster");
    ManagedHost.copyTree(home.resolve("standalone/configuration"), base.resolve("configuration"));
    Workspace.output(
        "env",
        "JAVA_OPTS=%s -Djboss.server.base.dir=%s -Dcluster.members=none"
            .formatted(JVM_OPTIONS, base),
        home.resolve("bin/jboss-cli.sh").toString(),
        "--file=" + EXAMPLE.resolve("cluster.cli"));
    return base.resolve("configuration/" + CONFIGURATION);
  }

  private Server startNode(Path configuration, WebArchive war, int clusterPort) {
    Path base = Workspace.folder("node");
    Workspace.write(
        base.resolve("configuration/" + CONFIGURATION),
        Workspace.unchecked(() -> Files.readString(configuration)));
    Path properties =
        Workspace.write(
            base.resolve("node.properties"),
            clusterPorts.stream()
                .map(port -> "127.0.0.1[" + port + "]")
                .collect(Collectors.joining(",", "cluster.members=", "\n")));
    Path deployments =
        Workspace.unchecked(() -> Files.createDirectory(base.resolve("deployments")));
    war.as(ZipExporter.class).exportTo(deployments.resolve(war.getName()).toFile());
    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(
            Workspace.script("libexec/serve-wildfly"),
            base.toString(),
            EXAMPLE.resolve("target/shop.war").toString(),
            EXAMPLE.resolve("users.txt").toString(),
            "--server-config=" + CONFIGURATION,
            "--properties=" + properties,
            "-Djboss.node.name=node" + (servers.size() + 1),
            "-Djboss.http.port=" + port,
            "-Djboss.https.port=0",
            "-Djboss.ajp.port=0",
            "-Djboss.management.http.port=0",
            "-Dcluster.port=" + clusterPort);
    command.environment().put("JBOSS_HOME", home.toString());
    command.environment().put(Isolation.SETTING, Isolation.ofThisRun().toString());
    command.environment().put("JAVA_OPTS", JVM_OPTIONS);
    return Server.start(command.directory(base.toFile()), port);
  }
}
