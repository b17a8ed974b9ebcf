package dev.oxphp.servlet.deployment;

import dev.oxphp.config.InvalidSettingsException;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.config.Storage;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.container.Container;
import dev.oxphp.servlet.storage.FolderInUseException;
import dev.oxphp.servlet.storage.LastingFolder;
import dev.oxphp.servlet.storage.Links;
import dev.oxphp.servlet.storage.PackedFiles;
import jakarta.servlet.ServletContext;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/** The folder in which a WAR's PHP runs: the deployment's lasting one, or else the WAR's own. */
final class PhpFolder implements AutoCloseable {
  private static final String VERSION = "[-_]v?\\d[\\w.-]*$";
  private static final int MOST_COPIES = 100;

  private final ServletContext context;
  private final WarFolder war;
  private @Nullable LastingFolder lasting;
  private @Nullable BuildFollower follower;

  private PhpFolder(ServletContext context, WarFolder war) {
    this.context = context;
    this.war = war;
  }

  static PhpFolder of(ServletContext context, Config config)
      throws IOException, InvalidSettingsException {
    PhpFolder folder = new PhpFolder(context, Platform.of(context).phpFiles(context));
    try {
      if (Files.isDirectory(folder.path())) {
        folder.prepare(SettingsReader.storageOf(config, folder.path()));
      }
    } catch (FileSystemException e) {
      folder.close();
      throw new IOException(
          "The folder for PHP's files can't be prepared: "
              + e
              + ". Let the server's user write there, or name another folder in PHP_DATA_DIR",
          e);
    } catch (IOException | InvalidSettingsException | RuntimeException | Error e) {
      folder.close();
      throw e;
    }
    return folder;
  }

  /** It does not exist if the WAR has no PHP files. */
  Path path() {
    return lasting != null ? lasting.php() : war.path();
  }

  /** Above a lasting folder lies no longer the WAR, but every deployment's data. */
  void checkDocumentRoot(Path root) throws IOException {
    if (lasting != null && path().startsWith(root) && !path().equals(root)) {
      throw new IOException(
          "DOCUMENT_ROOT is "
              + root
              + ", and would publish the whole of "
              + path()
              + ". Move the public files into WEB-INF/php, or change PHP_DATA_DIR");
    }
  }

  private void prepare(Storage storage) throws IOException {
    Platform platform = Platform.of(context);
    Links links;
    try (InputStream list = platform.phpLinks(context)) {
      links = list == null ? Links.NONE : Links.read(list);
    }

    Path build = storage.lasting() ? platform.buildFolder(war.path()) : null;
    Path home =
        DataLocation.of(
            storage,
            platform.dataFolder(context),
            context.getVirtualServerName(),
            context.getContextPath());
    if (build != null) {
      lasting = storage.parent() == null ? firstFreeIn(build) : LastingFolder.open(home);
      follower = BuildFollower.start(war.path(), links, lasting, storage.caches());
      Log.info("PHP runs in a copy that follows the build", "folder", path());
      return;
    }
    if (storage.lasting() && (war.isCopied() || !platform.runsInPlace(context, war.path()))) {
      moveInto(home, storage, links);
      Log.info("PHP runs in a folder that outlasts the WAR", "folder", path());
      return;
    }
    links.addTo(war.path());
    Log.info(
        "PHP runs in the WAR's own folder, and what it writes goes with that", "folder", path());
    if (Files.exists(home)) {
      Log.warn("What PHP wrote in an earlier deployment is not in use", "folder", home);
    }
  }

  /** A project's tests may run several servers, also beside its developer's. */
  private static LastingFolder firstFreeIn(Path build) throws IOException {
    for (int number = 1; ; number++) {
      try {
        return LastingFolder.open(build.resolve("oxphp/" + number));
      } catch (FolderInUseException e) {
        if (number == MOST_COPIES) {
          throw e;
        }
      }
    }
  }

  private void moveInto(Path home, Storage storage, Links links) throws IOException {
    refuseIfInside(home, context.getRealPath("/"));
    if (context.getAttribute(ServletContext.TEMPDIR) instanceof File temporary) {
      refuseIfInside(home, temporary.getPath());
    }
    boolean isNew = !Files.exists(home);
    lasting = LastingFolder.open(home);
    if (isNew) {
      warnOfOtherVersions(home);
    }
    Path archive = Container.of(context).archive(context);
    try (FileSystem zip = archive == null ? null : FileSystems.newFileSystem(archive)) {
      PackedFiles packed;
      if (zip != null && Files.isDirectory(zip.getPath(WarFolder.RESOURCE))) {
        // The container keeps its copy through a restart, so PHP may have written there.
        packed = PackedFiles.of(zip.getPath(WarFolder.RESOURCE), links);
        lasting.adopt(war.path(), packed);
      } else {
        packed = PackedFiles.of(war.path(), links);
      }
      lasting.merge(packed, storage.caches());
    }
    war.close();
  }

  private static void refuseIfInside(Path home, @Nullable String folder) throws IOException {
    if (folder != null && home.startsWith(folder)) {
      throw new IOException(
          "PHP_DATA_DIR must lie outside " + folder + ", which the container deletes");
    }
  }

  /** Only their owner knows whether /shop-2 succeeds /shop-1, or must not see its data. */
  private static void warnOfOtherVersions(Path home) throws IOException {
    String name = home.toString().replaceFirst(VERSION, "");
    try (Stream<Path> others = Files.list(home.resolveSibling(""))) {
      others
          .filter(other -> !other.equals(home))
          .filter(other -> other.toString().replaceFirst(VERSION, "").equals(name))
          .forEach(
              other ->
                  Log.warn(
                      "This WAR starts without what PHP wrote under a similar name; to carry that"
                          + " over, move the folder and set PHP_DATA_NAME",
                      "folder",
                      home,
                      "other",
                      other));
    }
  }

  @Override
  public void close() {
    if (follower != null) {
      follower.close();
    }
    war.close();
    try {
      if (lasting != null) {
        lasting.close();
      }
    } catch (IOException e) {
      Log.warn("The folder for PHP's files can't be unlocked", "folder", path(), "error", e);
    }
  }
}
