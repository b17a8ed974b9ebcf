package dev.oxphp.it.harness;

import java.nio.file.Path;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Jetty's distribution, with the modules that a WAR with pages needs, and HTTP/2. */
public final class JettyContainer extends WatchingContainer {
  private int jmxPort;
  private MBeanServerConnection jmx;

  @Override
  ProcessBuilder command(int port) {
    ManagedHost.copyTree(
        Workspace.CHECKOUT.resolve("oxphp-it/src/test/resources/jetty"), base.resolve("etc"));
    jmxPort = Ports.free();
    return new ProcessBuilder(
        Workspace.java(
            "-Djava.io.tmpdir=" + System.getenv("TMPDIR"),
            "-Djava.rmi.server.hostname=127.0.0.1",
            "-jar",
            home.resolve("start.jar").toString(),
            // Whatever follows --modules would hold only for the last module's environment.
            "jetty.http.host=127.0.0.1",
            "jetty.http.port=" + port,
            "jetty.jmxremote.rmiserverhost=127.0.0.1",
            "jetty.jmxremote.rmiserverport=" + jmxPort,
            "jetty.jmxremote.rmiregistryhost=127.0.0.1",
            "jetty.jmxremote.rmiregistryport=" + jmxPort,
            // As in a cluster, a session is stored and evicted when its last request ends.
            "jetty.session.evictionPolicy=0",
            "jetty.session.file.storeDir=sessions",
            "etc/logins.xml",
            "--modules=http,http2c,jmx-remote,session-cache-hash,session-store-file",
            "--modules=ee10-deploy,ee10-annotations,ee10-jsp"));
  }

  @Override
  String readySign() {
    return "Started oejs.Server@";
  }

  @Override
  Path watchedFolder() {
    return base.resolve("webapps");
  }

  /** By itself Jetty scans at most once a second, and deploys at the second look. */
  @Override
  void scan() {
    Workspace.unchecked(
        () -> {
          if (jmx == null) {
            String url = "service:jmx:rmi:///jndi/rmi://127.0.0.1:" + jmxPort + "/jmxrmi";
            jmx = JMXConnectorFactory.connect(new JMXServiceURL(url)).getMBeanServerConnection();
          }
          ObjectName scanner =
              jmx.queryNames(new ObjectName("*:type=deploymentscanner,*"), null).iterator().next();
          return jmx.invoke(scanner, "scan", null, null);
        });
  }

  @Override
  Signs signs(String name) {
    String application = " oeje10w.WebAppContext@.*,/" + name + ",";
    return new Signs(
        "ServletContextHandler:.* Started" + application,
        "Failed startup of context" + application,
        "ServletContextHandler:.* Stopped" + application);
  }
}
