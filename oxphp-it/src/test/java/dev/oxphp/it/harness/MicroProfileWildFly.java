package dev.oxphp.it.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;

/** A second WildFly, which runs standalone-microprofile.xml with some applications. */
public final class MicroProfileWildFly implements AutoCloseable {
  private static final String CONFIGURATION = "standalone-microprofile.xml";

  private final Server server;
  private final int httpPort = Ports.free();

  /**
   * Returns when the management port listens, which is before the applications are up.
   *
   * @param collector the URL to which all of its telemetry goes
   */
  public MicroProfileWildFly(String collector, Map<String, Fixture> applications) {
    Path home = Path.of(System.getProperty("it.home"));
    Path base = Workspace.folder("microprofile").resolve("base");
    ManagedHost.copyTree(home.resolve("standalone"), base);
    Path file = base.resolve("configuration/" + CONFIGURATION);
    // As shipped, it would send traces to whatever listens on the collector's default port.
    String xml = Workspace.unchecked(() -> Files.readString(file));
    String redirected =
        xml.replaceFirst(
            "(<subsystem xmlns=\"urn:wildfly:opentelemetry:[^\"]*\")/>",
            "$1><exporter endpoint='" + collector + "'/></subsystem>");
    if (redirected.equals(xml)) {
      throw new AssertionError("No opentelemetry subsystem to point at the test in " + file);
    }
    Workspace.write(file, redirected);
    applications.forEach(
        (name, fixture) ->
            Deployments.withProduct(name, fixture.orUnder(Isolation.ofThisRun()))
                .as(ZipExporter.class)
                .exportTo(base.resolve("deployments/" + name + ".war").toFile()));

    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(
            Workspace.java(
                "-Xmx512m",
                "-Djboss.home.dir=" + home,
                "-Djboss.server.base.dir=" + base,
                "-Dorg.jboss.boot.log.file=" + base.resolve("log/server.log"),
                "-Dlogging.configuration="
                    + base.resolve("configuration/logging.properties").toUri(),
                "-jar",
                home.resolve("jboss-modules.jar").toString(),
                "-mp",
                home.resolve("modules").toString(),
                "org.jboss.as.standalone",
                "--server-config=" + CONFIGURATION,
                "-Djboss.http.port=" + httpPort,
                "-Djboss.https.port=" + Ports.free(),
                "-Djboss.management.http.port=" + port));
    server = Server.start(command.directory(base.toFile()), port);
  }

  public App app(String name) {
    return new App(server.onPort(httpPort), "/" + name);
  }

  /** A client for the management port. */
  public App management() {
    return new App(server, "");
  }

  @Override
  public void close() {
    server.stop();
  }
}
