package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.Node;
import org.jboss.shrinkwrap.api.asset.ArchiveAsset;

/** The boot jar of {@code oxphp-it/spring}, with a fixture's files in it. */
public final class SpringContainer extends ForkingContainer {
  /** A file of the fixture with words: the optional libraries to keep, and {@link #UNPACKED}. */
  static final String OPTIONS = "spring-options";

  /** Runs from folders on the class path, as in an IDE. */
  private static final String UNPACKED = "unpacked";

  private static final Path JAR = Workspace.CHECKOUT.resolve("oxphp-it/spring/target/app-boot.jar");
  private static final String CLASSES = "/BOOT-INF/classes/";
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "security", "spring-security-.*",
          "actuator", "(spring-boot-actuator|micrometer-(core|jakarta|registry)|prometheus).*",
          "session", "spring-session-.*",
          "tracing", "(micrometer-tracing|opentelemetry|context-propagation).*",
          "jdbc", "(spring-(jdbc|tx)|HikariCP|h2)-.*",
          "jpa",
              "(spring-(data|orm|aspects)|hibernate|aspectj|jakarta.persistence|byte-buddy|antlr|jaxb).*");

  @Override
  ProcessBuilder command(Archive<?> archive, Path folder, int port) {
    Set<String> options = optionsOf(archive);
    Path jar = folder.resolve("app.jar");
    Workspace.unchecked(() -> pack(archive, options, Files.copy(JAR, jar)));
    List<String> command =
        Workspace.java(
            "-Duser.home=" + Workspace.ROOT.resolve("home"),
            "-Djava.io.tmpdir=" + System.getenv("TMPDIR"));
    if (options.contains(UNPACKED)) {
      Workspace.unchecked(() -> unpack(jar, folder.resolve("target")));
      command.addAll(
          List.of("-cp", "target/classes:target/lib/*", "dev.oxphp.it.spring.Application"));
    } else {
      command.addAll(List.of("-jar", jar.toString()));
    }
    command.addAll(
        List.of(
            "--server.address=127.0.0.1",
            "--server.port=" + port,
            "--server.servlet.context-path=" + contextPath(archive),
            "--spring.application.name=" + archive.getName().replace(".war", "")));
    return new ProcessBuilder(command).directory(folder.toFile());
  }

  /** The container suite has a context path, and Spring's own tests are at the root. */
  @Override
  public String contextPath(Archive<?> archive) {
    return archive.contains(OPTIONS) ? "" : super.contextPath(archive);
  }

  private static Set<String> optionsOf(Archive<?> archive) {
    if (archive.contains(OPTIONS)) {
      return Set.of(new String(bytesOf(archive.get(OPTIONS)), UTF_8).split(" "));
    }
    return archive.contains("WEB-INF/web.xml") ? Set.of("security") : Set.of();
  }

  private static Path pack(Archive<?> archive, Set<String> options, Path jar) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> jars = Files.list(zip.getPath("/BOOT-INF/lib"))) {
      for (Path library : jars.toList()) {
        if (LIBRARIES.entrySet().stream()
            .anyMatch(
                group ->
                    !options.contains(group.getKey())
                        && library.getFileName().toString().matches(group.getValue()))) {
          Files.delete(library);
        }
      }
      Path classes = zip.getPath(CLASSES);
      for (Node node : archive.getContent().values()) {
        if (node.getAsset() != null) {
          add(classes, node, archive.contains(OPTIONS));
        }
      }
    }
    return jar;
  }

  private static void add(Path classes, Node node, boolean springsOwn) throws IOException {
    String path = node.getPath().get().substring(1);
    if (node.getAsset() instanceof ArchiveAsset library) {
      for (Node inner : library.getArchive().getContent().values()) {
        if (inner.getAsset() != null) {
          add(classes, inner, springsOwn);
        }
      }
    } else if (path.startsWith("BOOT-INF/")) {
      write(classes.resolve("/" + path), bytesOf(node));
    } else if (path.equals(Fixture.SETTINGS)) {
      String endpoints = springsOwn ? "" : "METRICS_PATH=/metrics\nHEALTH_PATH=/health\n";
      write(
          classes.resolve("application.properties"),
          asProperties(endpoints + new String(bytesOf(node), UTF_8)).getBytes(UTF_8));
    } else {
      write(classes.resolve(path.replaceFirst("^WEB-INF/(classes/)?", "")), bytesOf(node));
    }
  }

  private static String asProperties(String settings) {
    return Pattern.compile("(?m)^\\w+(?==)")
        .matcher(settings)
        .replaceAll(name -> "oxphp." + name.group().toLowerCase(Locale.ROOT).replace('_', '-'));
  }

  private static Path unpack(Path jar, Path folder) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(zip.getPath("/BOOT-INF"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        write(
            folder.resolve(zip.getPath("/BOOT-INF").relativize(file).toString()),
            Files.readAllBytes(file));
      }
    }
    return folder;
  }

  private static void write(Path file, byte[] bytes) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, bytes);
  }

  private static byte[] bytesOf(Node file) {
    return Workspace.unchecked(
        () -> {
          try (InputStream content = file.getAsset().openStream()) {
            return content.readAllBytes();
          }
        });
  }
}
