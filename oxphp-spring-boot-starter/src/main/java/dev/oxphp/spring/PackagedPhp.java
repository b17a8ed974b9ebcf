package dev.oxphp.spring;

import dev.oxphp.servlet.deployment.WarFolder;
import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.StringUtils;

/** The folder {@code php} of the class path: on disk in an IDE, and else in a jar. */
record PackagedPhp(ResourceLoader loader) {
  static final String IN_BOOT_JAR = "BOOT-INF/classes/php";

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
