package dev.oxphp.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A running server: its process, its log and its port on loopback. */
public final class Server {
  private final ProcessHandle process;
  private final ServerLog log;
  private final int port;
  private boolean stopped;

  Server(ProcessHandle process, Path log, int port) {
    this.process = process;
    this.log = new ServerLog(log);
    this.port = port;
  }

  /** Starts a command that logs to its output, and waits until it listens or has ended. */
  static Server start(ProcessBuilder command, int port) {
    Path log = command.directory().toPath().resolve("server.log");
    Process process =
        Workspace.unchecked(command.redirectErrorStream(true).redirectOutput(log.toFile())::start);
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    Server server = new Server(process.toHandle(), log, port);
    Await.until(
        () -> "a server on port " + port + ", which logged:\n" + server.log.text(),
        () -> !process.isAlive() || server.listens());
    if (!process.isAlive()) {
      throw new DidNotStart(process.exitValue(), server.log.text());
    }
    return server;
  }

  /** The same server, for a client of another of its ports. */
  Server onPort(int other) {
    return new Server(process, Path.of(log.toString()), other);
  }

  /** Sends SIGTERM and waits for the end. */
  void stop() {
    stopped = true;
    process.destroy();
    try {
      Await.until(() -> "the server to end; see " + log, () -> !process.isAlive());
    } finally {
      process.destroyForcibly();
    }
  }

  boolean crashed() {
    return !stopped && !process.isAlive();
  }

  public ServerLog log() {
    return log;
  }

  public int port() {
    return port;
  }

  public long pid() {
    return process.pid();
  }

  public long threads() {
    return status("Threads");
  }

  public long residentBytes() {
    return status("VmRSS") * 1024;
  }

  /**
   * Resident memory without the Java heap, whose size says little and which lies below 32 GiB, and
   * with what PHP's processes have for themselves.
   */
  public long nativeResidentBytes() {
    long kib = ofDescendants(folder -> status(folder, "RssAnon"));
    boolean javaHeap = false;
    for (String line : Workspace.unchecked(() -> Files.readAllLines(proc("smaps")))) {
      int dash = line.indexOf('-');
      if (dash > 0 && dash < line.indexOf(' ')) {
        javaHeap = Long.compareUnsigned(Long.parseUnsignedLong(line, 0, dash, 16), 32L << 30) < 0;
      } else if (line.startsWith("Rss:") && !javaHeap) {
        kib += Long.parseLong(line.substring(4, line.length() - 2).strip());
      }
    }
    return kib * 1024;
  }

  /** The Java heap after a full collection. */
  public long liveHeapBytes() {
    return histogram(row -> row[0].equals("Total"), 2);
  }

  /** Live instances of all classes with this name. */
  public long instancesOf(String className) {
    return histogram(row -> row.length > 3 && row[3].equals(className), 1);
  }

  private long histogram(Predicate<String[]> rows, int column) {
    return Workspace.output(Workspace.jdkTool("jcmd"), Long.toString(pid()), "GC.class_histogram")
        .lines()
        .map(line -> line.strip().split("\\s+"))
        .filter(rows)
        .mapToLong(row -> Long.parseLong(row[column]))
        .sum();
  }

  public long threadsNamed(String prefix) {
    return Workspace.output(Workspace.jdkTool("jcmd"), Long.toString(pid()), "Thread.print")
        .lines()
        .filter(line -> line.startsWith('"' + prefix))
        .count();
  }

  /** Those of PHP's processes too. */
  public long descriptors() {
    return descriptors(proc("")) + ofDescendants(Server::descriptors);
  }

  private static long descriptors(Path folder) {
    try (Stream<Path> open = Workspace.unchecked(() -> Files.list(folder.resolve("fd")))) {
      return open.count();
    }
  }

  /** The number on a line of the process's {@code /proc/PID/status}. */
  public long status(String name) {
    return status(proc(""), name);
  }

  private static long status(Path folder, String name) {
    return Workspace.unchecked(() -> Files.readAllLines(folder.resolve("status"))).stream()
        .filter(line -> line.startsWith(name + ":"))
        .mapToLong(line -> Long.parseLong(line.split("\\s+")[1]))
        .findFirst()
        .orElseThrow();
  }

  private long ofDescendants(ToLongFunction<Path> figure) {
    long sum = 0;
    for (ProcessHandle descendant : process.descendants().toList()) {
      try {
        sum += figure.applyAsLong(Path.of("/proc/" + descendant.pid()));
      } catch (UncheckedIOException | NoSuchElementException endedMeanwhile) {
        // It holds nothing any more.
      }
    }
    return sum;
  }

  /** The lines of {@code /proc/PID/maps}, for the JVM and the processes below it. */
  public List<String> mappings() {
    return Stream.concat(Stream.of(process), process.descendants())
        .map(each -> Path.of("/proc", Long.toString(each.pid()), "maps"))
        .flatMap(maps -> Workspace.unchecked(() -> Files.readAllLines(maps)).stream())
        .toList();
  }

  private Path proc(String name) {
    return Path.of("/proc", Long.toString(pid()), name);
  }

  private boolean listens() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  /** The process ended before it listened. */
  static final class DidNotStart extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int exitStatus;

    DidNotStart(int exitStatus, String log) {
      super("The server ended with status " + exitStatus + ":\n" + log);
      this.exitStatus = exitStatus;
    }
  }
}
