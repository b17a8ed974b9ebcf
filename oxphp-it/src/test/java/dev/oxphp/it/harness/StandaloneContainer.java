package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ExplodedExporter;

/** The runnable jar, started in a WAR's PHP folder with that WAR's settings as its environment. */
public final class StandaloneContainer extends ForkingContainer {
  /** A setting that names a jar to start in place of the real one. */
  public static final String JAR_SETTING = "OXPHP_IT_JAR";

  @Override
  ProcessBuilder command(Archive<?> archive, Path folder, int port) {
    archive.as(ExplodedExporter.class).exportExplodedInto(folder.toFile());
    Path php = folder.resolve(Fixture.PHP);
    Properties settings = new Properties();
    Workspace.unchecked(
        () -> {
          settings.load(
              new StringReader(Files.readString(folder.resolve(Fixture.SETTINGS), UTF_8)));
          return Files.createDirectories(php);
        });

    String jar = settings.getProperty(JAR_SETTING, Workspace.JAR.toString());
    ProcessBuilder command =
        new ProcessBuilder(
                Workspace.jdkTool("java"), "-Xmx512m", Workspace.QUICK_START, "-jar", jar)
            .directory(php.toFile());
    if (Files.exists(folder.resolve(Fixture.BEANS))) {
      String classPath = jar + ":" + folder.resolve("WEB-INF/classes");
      command.command(
          command.command().get(0), "-Xmx512m", "-cp", classPath, "dev.oxphp.standalone.Main");
    }
    Map<String, String> environment = command.environment();
    environment.put("LISTEN_ADDR", "127.0.0.1:" + port);
    if (System.getProperty("it.preload") != null) {
      environment.put("LD_PRELOAD", System.getProperty("it.preload"));
    }
    // The two defaults that a WAR has and the jar has not.
    environment.put("DOCUMENT_ROOT", "public");
    if (Files.exists(php.resolve("php.ini"))) {
      environment.put("PHP_INI_FILE", "php.ini");
    }
    settings.forEach((name, value) -> environment.put((String) name, (String) value));
    return command;
  }

  @Override
  public String contextPath(Archive<?> archive) {
    return "";
  }
}
