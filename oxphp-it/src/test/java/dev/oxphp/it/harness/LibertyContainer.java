package dev.oxphp.it.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Open Liberty with the web profile, and MicroProfile's metrics and health. */
public final class LibertyContainer extends WatchingContainer {
  @Override
  ProcessBuilder command(int port) {
    ManagedHost.copyTree(
        Workspace.CHECKOUT.resolve("oxphp-it/src/test/resources/liberty/server.xml"),
        base.resolve("servers/it/server.xml"));
    // Where a WAR's own DataSource finds its driver.
    for (Class<?> driver : List.of(org.postgresql.Driver.class, org.mariadb.jdbc.Driver.class)) {
      Path jar = Workspace.jarOf(driver);
      ManagedHost.copyTree(jar, base.resolve("servers/it/lib/global").resolve(jar.getFileName()));
    }
    ProcessBuilder command = new ProcessBuilder(home.resolve("bin/server").toString(), "run", "it");
    command
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME",
                Workspace.JDK,
                "WLP_USER_DIR",
                base.toString(),
                "HTTP_PORT",
                Integer.toString(port),
                "WLP_LOGGING_CONSOLE_LOGLEVEL",
                "info",
                "JVM_ARGS",
                "-Xmx1g %s -Duser.home=%s".formatted(Workspace.QUICK_START, base)));
    return command;
  }

  @Override
  String readySign() {
    return "CWWKF0011I";
  }

  @Override
  Path watchedFolder() {
    return base.resolve("servers/it/dropins");
  }

  @Override
  Signs signs(String name) {
    String application = ".* " + name + "\\b";
    return new Signs(
        "CWWKZ000[13]I" + application,
        "CWWKZ00(02E|04E|12I)" + application,
        "CWWKZ0009I" + application);
  }
}
