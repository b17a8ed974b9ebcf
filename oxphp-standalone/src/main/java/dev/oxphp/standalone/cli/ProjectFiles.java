package dev.oxphp.standalone.cli;

import static java.nio.file.FileVisitResult.CONTINUE;
import static java.nio.file.FileVisitResult.SKIP_SUBTREE;

import dev.oxphp.config.PhpFiles;
import dev.oxphp.servlet.routing.HiddenPaths;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses which files of a PHP project go into its WAR, and under which names. */
final class ProjectFiles extends SimpleFileVisitor<Path> {
  private static final Set<String> VERSION_CONTROL = Set.of(".git", ".hg", ".svn");

  private final Path project;
  private final @Nullable Path documentRoot;
  private final Consumer<String> leftOut;
  private final Map<String, Path> entries = new TreeMap<>();

  private ProjectFiles(Path project, @Nullable Path documentRoot, Consumer<String> leftOut) {
    this.project = project;
    this.documentRoot = documentRoot;
    this.leftOut = leftOut;
  }

  /**
   * Files and folders by their names in the WAR. A WAR has no links, so they are followed.
   *
   * @param documentRoot null if only the server will know it
   * @param leftOut hears of each file that its owner may miss, with the reason
   */
  static Map<String, Path> list(Path project, @Nullable Path documentRoot, Consumer<String> leftOut)
      throws IOException {
    ProjectFiles files = new ProjectFiles(project, documentRoot, leftOut);
    Files.walkFileTree(project, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, files);
    return files.entries;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
      throws IOException {
    return add(folder, "/") ? CONTINUE : SKIP_SUBTREE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    if (attributes.isRegularFile()) {
      add(file, "");
    } else {
      leaveOut(file, attributes.isSymbolicLink() ? "a link to nothing" : "not a regular file");
    }
    return CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
    if (!(failure instanceof FileSystemLoopException)) {
      throw failure;
    }
    leaveOut(file, "a link to a folder that holds it");
    return CONTINUE;
  }

  private boolean add(Path file, String suffix) throws IOException {
    String name = project.relativize(file).toString();
    if (name.contains("\uFFFD")) {
      throw new IOException(
          "The JVM can't spell the name " + file + ": it must be UTF-8, with LC_ALL=C.UTF-8 set");
    }
    if (VERSION_CONTROL.contains(String.valueOf(file.getFileName()))
        || name.matches("[^/]*\\.war")) {
      return false;
    }
    if (Files.isSymbolicLink(file)) {
      if (documentRoot == null) {
        leaveOut(
            file, "a link, which a copy might publish; set DOCUMENT_ROOT in " + SettingsFile.NAME);
        return false;
      }
      if (copyWouldPublish(file, documentRoot)) {
        leaveOut(file, "a link in the document root to something that is never served");
        return false;
      }
    }
    entries.put(name.isEmpty() ? "WEB-INF/php/" : nameInWar(name) + suffix, file);
    return true;
  }

  private static String nameInWar(String name) {
    if (name.equals(SettingsFile.NAME)) {
      return "WEB-INF/classes/META-INF/" + name;
    }
    return (name + "/").startsWith("WEB-INF/") ? name : "WEB-INF/php/" + name;
  }

  /** The server judges a link by its target, and would judge a copy by the link's own name. */
  private static boolean copyWouldPublish(Path link, Path documentRoot) throws IOException {
    if (!link.resolveSibling("").toRealPath().startsWith(documentRoot)) {
      return false;
    }
    Path target = link.toRealPath();
    return !target.startsWith(documentRoot)
        || HiddenPaths.matches("/" + documentRoot.relativize(target))
        || (PhpFiles.isSource(target) && !PhpFiles.isSource(link))
        || (PhpFiles.isRunnable(link) && !PhpFiles.isRunnable(target));
  }

  private void leaveOut(Path file, String reason) {
    leftOut.accept(project.relativize(file) + ": " + reason);
  }
}
