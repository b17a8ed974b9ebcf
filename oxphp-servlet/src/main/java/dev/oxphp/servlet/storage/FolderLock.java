package dev.oxphp.servlet.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Keeps a lasting folder to one deployment. The system frees it when the JVM ends, however it does.
 *
 * <p>A process loses its lock when it closes any descriptor of the file. So a second deployment in
 * this JVM must be refused before it opens one, and the system properties are the only map that all
 * WARs' class loaders share.
 */
final class FolderLock implements Closeable {
  private final String property;
  private final FileChannel file;

  private FolderLock(String property, FileChannel file) {
    this.property = property;
    this.file = file;
  }

  static FolderLock take(Path home) throws IOException {
    String property = "dev.oxphp.lock." + home;
    if (System.getProperties().putIfAbsent(property, "held") != null) {
      throw inUse(home, "another deployment in this server");
    }
    FolderLock lock;
    try {
      lock = new FolderLock(property, FileChannel.open(home.resolve("lock"), CREATE, WRITE));
    } catch (IOException e) {
      System.clearProperty(property);
      throw e;
    }
    try {
      if (lock.file.tryLock() == null) {
        throw inUse(home, "another server");
      }
    } catch (IOException e) {
      lock.close();
      throw e;
    }
    return lock;
  }

  private static IOException inUse(Path home, String user) {
    return new FolderInUseException(
        home
            + " is in use by "
            + user
            + ". Undeploy that first, or give this WAR a folder of its own with PHP_DATA_NAME, or"
            + " set PHP_DATA_DIR=off if PHP writes nothing that must last");
  }

  @Override
  public void close() throws IOException {
    try {
      file.close();
    } finally {
      System.clearProperty(property);
    }
  }
}
