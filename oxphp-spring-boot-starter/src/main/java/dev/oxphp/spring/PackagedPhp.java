package dev.oxphp.spring;

import dev.oxphp.servlet.deployment.WarFolder;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.StringUtils;

/** The folder {@code php} of the class path: on disk in an IDE, and else in a jar. */
record PackagedPhp(ResourceLoader loader) {
  private static final String IN_BOOT_JAR = "BOOT-INF/classes/php";

  /** Where Maven, Gradle, IntelliJ IDEA and Eclipse put resources. */
  private static final Pattern IN_A_BUILD =
      Pattern.compile(
          "(.*/(?:target(?=/(?:test-)?classes/php$)|build(?=/resources/[^/]+/php$)"
              + "|out(?=/(?:production|test)/[^/]+/php$)|bin(?=/(?:main|test)/php$)))/.*");

  /** The plugins of Maven and Gradle can put the sources themselves on the class path. */
  private static final Pattern IN_THE_SOURCES = Pattern.compile("(.*)/src/[^/]+/resources/php");

  /** Null unless the folder is a project's that is being worked on. */
  static @Nullable Path buildFolderOf(Path php) {
    Matcher source = IN_THE_SOURCES.matcher(php.toString());
    if (source.matches()) {
      Path project = Path.of(source.group(1));
      return project.resolve(Files.exists(project.resolve("pom.xml")) ? "target" : "build");
    }
    Matcher built = IN_A_BUILD.matcher(php.toString());
    return built.matches() ? Path.of(built.group(1)) : null;
  }

  private Resource folder() {
    return loader.getResource("classpath:php/");
  }

  WarFolder open(ServletContext context) throws IOException {
    Resource folder = folder();
    if (!folder.exists()) {
      return WarFolder.at(Path.of("/", IN_BOOT_JAR));
    }
    if (folder.isFile()) {
      return WarFolder.at(folder.getFile().toPath());
    }
    if (!(folder.getURL().openConnection() instanceof JarURLConnection connection)) {
      throw new IOException(folder.getURL() + " is neither on disk nor in a jar");
    }
    // The class loader shares this file, so it stays open.
    JarFile jar = connection.getJarFile();
    String prefix = connection.getEntryName();
    List<String> names =
        jar.stream()
            .map(JarEntry::getName)
            .filter(name -> name.startsWith(prefix) && !name.equals(prefix))
            .map(name -> name.substring(prefix.length()))
            .toList();
    return WarFolder.copyOf(
        context, names, name -> jar.getInputStream(jar.getEntry(prefix + name)));
  }

  @Nullable InputStream links() {
    return Objects.requireNonNull(loader.getClassLoader())
        .getResourceAsStream("php-links.properties");
  }

  /** Where the folder is, as {@link #placeOf} gives it; null if there is none. */
  @Nullable String place() {
    return folder().exists() ? placeOf(folder()) : null;
  }

  /** The same text however a resource is reached, or an empty one if it is nowhere. */
  static String placeOf(Resource resource) {
    try {
      return resource.isFile()
          ? resource.getFile().getCanonicalFile().toURI().toString()
          : StringUtils.cleanPath(resource.getURL().toString());
    } catch (IOException madeInMemory) {
      return "";
    }
  }
}
