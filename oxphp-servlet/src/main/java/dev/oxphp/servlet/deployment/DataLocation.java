package dev.oxphp.servlet.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.config.Storage;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where a deployment's lasting folder is. Users' data lies there, so the answer for a given server
 * must never change. It therefore does not depend on what exists or can be written.
 */
public final class DataLocation {
  private static final int LONGEST_NAME = 100;

  private DataLocation() {}

  /**
   * The folder goes by the address that clients know, which the name of a WAR need not be.
   *
   * @param serversData the container's folder for data, if it has one
   * @param host the virtual server's name, which in Tomcat is the engine's and the host's
   */
  static Path of(
      Storage storage, @Nullable String serversData, @Nullable String host, String contextPath) {
    Path folder = storage.parent() != null ? storage.parent() : defaultParent(serversData);
    if (storage.name() != null) {
      return folder.resolve(storage.name());
    }
    for (String part : Objects.requireNonNullElse(host, "default").split("/", -1)) {
      folder = folder.resolve(plain(part));
    }
    return folder.resolve(contextPath.length() < 2 ? "ROOT" : plain(contextPath.substring(1)));
  }

  private static Path defaultParent(@Nullable String serversData) {
    return serversData != null
        ? Path.of(serversData, "oxphp").toAbsolutePath()
        : Path.of(System.getProperty("user.home"), ".local/share/oxphp").toAbsolutePath();
  }

  /** Frameworks put their path into URIs and templates, where "#" or "%" would break it. */
  public static String plain(String name) {
    String safe = name.replaceAll("[^\\w.-]|^\\.", "_");
    if (safe.equals(name) && !name.matches("|ROOT") && name.length() <= LONGEST_NAME) {
      return name;
    }
    return safe.substring(0, Math.min(safe.length(), LONGEST_NAME))
        + "_"
        + UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString().substring(0, 8);
  }
}
