package dev.oxphp.it.harness;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Ports for servers that will bind them later. Until then nobody else gets one: they lie below
 * those that Linux hands out, and each JVM of the tests locks the byte of that number in one file.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int END = 32_768;
  private static final Path FILE =
      Path.of(
          System.getProperty("java.io.tmpdir"),
          "oxphp-test-ports-" + System.getProperty("user.name"));
  private static final FileChannel CLAIMS =
      Workspace.unchecked(() -> FileChannel.open(FILE, CREATE, WRITE));

  private static int next = FIRST;

  private Ports() {}

  public static synchronized int free() {
    while (next < END) {
      int port = next++;
      if (Workspace.unchecked(() -> CLAIMS.tryLock(port, 1, false)) != null && canBind(port)) {
        return port;
      }
    }
    throw new IllegalStateException("No port from " + FIRST + " to " + END + " is free");
  }

  private static boolean canBind(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException taken) {
      return false;
    }
  }
}
