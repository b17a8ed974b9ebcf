package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ExplodedExporter;

/** The runnable jar, started in a WAR's PHP folder with that WAR's settings as its environment. */
public final class StandaloneContainer extends ForkingContainer {
  /** A setting that names a jar to start in place of the real one. */
  public static final String JAR_SETTING = "OXPHP_IT_JAR";

  /** A setting that gives the JVM another heap, such as {@code 64m}. */
  public static final String HEAP_SETTING = "OXPHP_IT_HEAP";

  /** With this setting the JVM gets no -XX option, as when a user starts it. */
  public static final String UNTUNED_SETTING = "OXPHP_IT_UNTUNED";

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

    String otherJar = settings.getProperty(JAR_SETTING);
    List<String> arguments;
    if (otherJar != null) {
      arguments = List.of("-jar", otherJar);
    } else if (Files.exists(folder.resolve(Fixture.BEANS))) {
      String classPath =
          "%s:%s/WEB-INF/classes:%2$s/WEB-INF/lib/*".formatted(Workspace.JAR, folder);
      arguments = List.of(ClassArchive.option(), "-cp", classPath, "dev.oxphp.standalone.Main");
    } else {
      arguments = List.of(ClassArchive.option(), "-jar", Workspace.JAR.toString());
    }
    ProcessBuilder command = java(arguments, port).directory(php.toFile());
    String heap = "-Xmx" + settings.getProperty(HEAP_SETTING, "512m");
    command.command().replaceAll(argument -> argument.startsWith("-Xmx") ? heap : argument);
    if (settings.containsKey(UNTUNED_SETTING)) {
      command.command().removeIf(argument -> argument.startsWith("-XX:"));
    }
    Map<String, String> environment = command.environment();
    settings.forEach((name, value) -> environment.put((String) name, (String) value));
    return command;
  }

  /** The command of a server's JVM, which ends in these arguments. */
  static ProcessBuilder java(List<String> arguments, int port) {
    ProcessBuilder command = new ProcessBuilder(Workspace.java("-Xmx512m"));
    command.command().addAll(arguments);
    command.environment().put("LISTEN_ADDR", "127.0.0.1:" + port);
    if (System.getProperty("it.preload") != null) {
      command.environment().put("LD_PRELOAD", System.getProperty("it.preload"));
    }
    return command;
  }

  @Override
  public String contextPath(Archive<?> archive) {
    return "";
  }
}
