package dev.oxphp.it.harness;

import java.nio.file.Path;
import java.util.Map;
import org.postgresql.Driver;

/** WildFly with the standalone.xml that it ships and two JDBC drivers, on free ports. */
final class WildFlyHost extends ManagedHost {
  @Override
  public Map<String, String> prepare() {
    copyTree(home.resolve("standalone"), base);
    copyTree(Workspace.jarOf(Driver.class), base.resolve("deployments/postgresql.jar"));
    copyTree(
        Workspace.jarOf(org.mariadb.jdbc.Driver.class), base.resolve("deployments/mariadb.jar"));
    WildFlyUsers.write(base.resolve("configuration"));
    int managementPort = Ports.free();
    return Map.of(
        "jbossHome",
        home.toString(),
        "javaHome",
        Workspace.JDK,
        "managementPort",
        Integer.toString(managementPort),
        "outputToConsole",
        "false",
        "enableAssertions",
        "false",
        "startupTimeoutInSeconds",
        "300",
        "connectionTimeout",
        "60000",
        "javaVmArguments",
        "-Xmx1g %s \"%s\" \"-Djboss.server.base.dir=%s\""
            .formatted(Workspace.QUICK_START, errorFileOption, base),
        "jbossArguments",
        "-Djboss.http.port=%d -Djboss.https.port=%d -Djboss.management.http.port=%d"
            .formatted(httpPort, Ports.free(), managementPort));
  }

  @Override
  Path logFile() {
    return base.resolve("log/server.log");
  }
}
