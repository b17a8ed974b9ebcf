package dev.oxphp.it.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Tomcat with its manager application, through which Arquillian deploys. */
final class TomcatHost extends ManagedHost {
  @Override
  public Map<String, String> prepare() {
    Path ours = Workspace.CHECKOUT.resolve("oxphp-it/src/test/resources/tomcat");
    Path conf = base.resolve("conf");
    copyTree(ours, conf);
    for (String file : List.of("catalina.properties", "context.xml", "web.xml")) {
      copyTree(home.resolve("conf").resolve(file), conf.resolve(file));
    }
    copyTree(home.resolve("webapps/manager"), base.resolve("webapps/manager"));
    Workspace.unchecked(() -> Files.createDirectory(base.resolve("temp")));
    String password = UUID.randomUUID().toString();
    Workspace.write(
        conf.resolve("tomcat-users.xml"),
        """
        <tomcat-users>
          <user username='it' password='%s' roles='manager-script'/>
          <user username='user1' password='user1' roles='member'/>
          <user username='user2' password='user2' roles='member,even'/>
        </tomcat-users>"""
            .formatted(password));
    return Map.of(
        "catalinaHome",
        home.toString(),
        "catalinaBase",
        base.toString(),
        "javaHome",
        Workspace.JDK,
        "bindAddress",
        "127.0.0.1",
        "bindHttpPort",
        Integer.toString(httpPort),
        "jmxPort",
        Integer.toString(Ports.free()),
        "user",
        "it",
        "pass",
        password,
        "outputToConsole",
        "false",
        "javaVmArguments",
        String.join(
            " ",
            "-Xmx1g",
            Workspace.QUICK_START,
            '"' + errorFileOption + '"',
            "-Dhttp.port=" + httpPort,
            // The adapter opens JMX without a password, by default on every interface.
            "-Dcom.sun.management.jmxremote.host=127.0.0.1",
            "-Djava.rmi.server.hostname=127.0.0.1",
            // As catalina.sh does, for the leak checks at undeploy.
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.io=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
            "--add-opens=java.rmi/sun.rmi.transport=ALL-UNNAMED"));
  }

  @Override
  Path logFile() {
    return base.resolve("server.log");
  }
}
