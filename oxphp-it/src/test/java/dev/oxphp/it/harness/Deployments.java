package dev.oxphp.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpClient.Version;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jboss.arquillian.container.spi.client.container.DeploymentException;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.exporter.ExplodedExporter;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** What one test class has deployed, and the servers that it must leave in good health. */
final class Deployments {
  private static boolean phpIsUnpacked;

  private final ArchiveDeployer container;
  private final Map<App, Runnable> undeployers = new LinkedHashMap<>();
  private final Set<Server> servers = new LinkedHashSet<>();

  Deployments(ArchiveDeployer container) {
    this.container = container;
  }

  App deploy(String name, Fixture fixture) {
    return deploy(withProduct(name, fixture), fixture.settings().containsKey("TLS_CERT"));
  }

  App deploy(WebArchive war) {
    return deploy(war, false);
  }

  private App deploy(WebArchive war, boolean secure) {
    try {
      container.deploy(war);
    } catch (DeploymentException e) {
      throw new AssertionError("The deployment failed:\n" + cleanUpAfter(war, e), e);
    }
    phpIsUnpacked = true;
    App app =
        new App(
            Host.CURRENT.serverOf(war), Host.CURRENT.contextPath(war), Version.HTTP_1_1, secure);
    return track(app, () -> container.undeploy(war));
  }

  /** Returns what the container said when it refused the deployment. */
  String refusal(String name, Fixture fixture) {
    WebArchive war = withProduct(name, fixture);
    try {
      container.deploy(war);
    } catch (DeploymentException e) {
      return cleanUpAfter(war, e);
    }
    container.undeploy(war);
    throw new AssertionError("The deployment should have failed: " + fixture);
  }

  App serveWithFpm(Fixture fixture) {
    Path folder = Workspace.folder("fpm");
    fixture.archive("fpm").as(ExplodedExporter.class).exportExplodedInto(folder.toFile());
    Path php = folder.resolve(Fixture.PHP);
    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(
            Workspace.script("libexec/serve-fpm"),
            php.resolve(fixture.settings().getOrDefault("DOCUMENT_ROOT", "public")).toString(),
            Integer.toString(port),
            "1");
    String ini = fixture.settings().get("PHP_INI_FILE");
    if (ini != null) {
      command.environment().put("FPM_INI_FILE", php.resolve(ini).toString());
    }
    Server server = Server.start(command.directory(folder.toFile()), port);
    return track(new App(server, ""), server::stop);
  }

  App serveWithApache(Fixture fixture) {
    Path files = Workspace.folderForAnyUser("apache");
    fixture.archive("apache").as(ExplodedExporter.class).exportExplodedInto(files.toFile());
    String root = fixture.settings().getOrDefault("DOCUMENT_ROOT", "public");
    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(
            Workspace.script("libexec/serve-apache"),
            files.resolve(Fixture.PHP).resolve(root).toString(),
            Integer.toString(port));
    Server server = Server.start(command.directory(Workspace.folder("apache").toFile()), port);
    return track(new App(server, ""), server::stop);
  }

  void undeploy(App app) {
    Runnable undeployer = undeployers.remove(app);
    if (undeployer != null) {
      undeployer.run();
    }
  }

  void undeployAll() {
    List.copyOf(undeployers.keySet()).forEach(this::undeploy);
  }

  /** Fails if a server has died, or has logged an error that is not allowed, since last time. */
  void checkServers(List<String> allowed) {
    List<String> problems = new ArrayList<>();
    for (Server server : servers) {
      problems.addAll(server.log().takeProblems(allowed));
      if (server.crashed()) {
        problems.add("The server has died; see " + server.log());
      }
    }
    assertThat(problems).as("unexpected errors of the server").isEmpty();
  }

  private App track(App app, Runnable undeployer) {
    servers.add(app.server());
    undeployers.put(app, undeployer);
    return app;
  }

  private String cleanUpAfter(WebArchive war, DeploymentException failure) {
    StringBuilder said = new StringBuilder();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      said.append(cause.getMessage()).append('\n');
    }
    if (Host.CURRENT instanceof ManagedHost host) {
      // WildFly rolls a failed deployment back, and Tomcat keeps it.
      if (host instanceof TomcatHost) {
        container.undeploy(war);
      }
      servers.add(host.server());
      said.append(host.server().log().take());
    }
    return said.toString();
  }

  /** A user's own WAR gets the libraries of the ready one, as it would from Maven. */
  static WebArchive withProduct(String name, Fixture fixture) {
    WebArchive war = fixture.archive(name);
    if (Host.CURRENT instanceof StandaloneContainer || Host.CURRENT instanceof SpringContainer) {
      return war;
    }
    WebArchive ready = ShrinkWrap.createFromZipFile(WebArchive.class, Workspace.WAR.toFile());
    if (phpIsUnpacked && !(Host.CURRENT instanceof ForkingContainer) && !fixture.inReadyWar()) {
      leaveOutPhp(ready);
    }
    return war.merge(ready, path -> fixture.inReadyWar() || path.get().startsWith("/WEB-INF/lib/"));
  }

  /** Once PHP is unpacked only its index is read, so most WARs need not move its 30 MiB again. */
  private static void leaveOutPhp(WebArchive war) {
    String index = "dev/oxphp/libphp/index";
    war.getContent(path -> path.get().contains("/oxphp-libphp-")).keySet().forEach(war::delete);
    war.addAsLibrary(
        ShrinkWrap.create(JavaArchive.class, "oxphp-libphp.jar")
            .addAsResource(
                Workspace.CHECKOUT.resolve("oxphp-libphp/target/classes/" + index).toFile(),
                index));
  }
}
