package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The files and programs of one container's test run. */
public final class Workspace {
  public static final Path CHECKOUT = Path.of(System.getProperty("it.checkout")).normalize();
  public static final Path JAR = CHECKOUT.resolve("oxphp-standalone/target/oxphp.jar");
  public static final Path WAR = CHECKOUT.resolve("oxphp-war/target/oxphp.war");

  /** These JVMs live too briefly to repay the optimising compiler or a collector's threads. */
  static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  static final String CONTAINER = System.getProperty("it.container");

  private static final String RUN =
      CONTAINER + (Isolation.ofThisRun() == Isolation.THREAD ? "-threads" : "");

  /** Which of the JVMs that share a run this is. They are numbered from 1. */
  private static final int FORK =
      Integer.parseInt(System.getProperty("it.fork").replace("fork-", ""));

  /** The JDK of the servers, which need not be the one that runs the tests. */
  static final String JDK = System.getProperty("it.jdk", System.getProperty("java.home"));

  /** Emptied when a run starts, and left with the servers' logs when it ends. */
  static final Path ROOT = CHECKOUT.resolve("oxphp-it/target/run/" + RUN + "/fork-" + FORK);

  static {
    recreate(ROOT);
    // The servers inherit it, and PHP keeps its sessions and uploads there.
    recreate(Path.of(System.getenv("TMPDIR")));
  }

  private Workspace() {}

  /** A new, empty folder. */
  public static Path folder(String name) {
    return unchecked(() -> Files.createTempDirectory(ROOT, name + "-"));
  }

  /** A new, empty folder that any user can read, wherever the checkout is. It ends with the run. */
  public static Path folderForAnyUser(String name) {
    Path folder =
        unchecked(() -> Files.createTempDirectory(Path.of("/tmp"), "oxphp-" + name).toRealPath());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> unchecked(() -> delete(folder))));
    return unchecked(
        () -> Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x")));
  }

  /** The library on the tests' class path that has this class. */
  public static Path jarOf(Class<?> type) {
    return unchecked(
        () -> Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
  }

  public static Path write(Path file, String text) {
    return unchecked(
        () -> {
          Files.createDirectories(file.getParent());
          return Files.writeString(file, text);
        });
  }

  /** The path of one of the project's scripts, given its path in bin. */
  public static String script(String name) {
    return CHECKOUT.resolve("bin").resolve(name).toString();
  }

  /** The path of a program of the servers' JDK. */
  public static String jdkTool(String name) {
    return Path.of(JDK, "bin", name).toString();
  }

  /** The command of a short-lived JVM of the servers' JDK. More arguments may be added. */
  static List<String> java(String... arguments) {
    List<String> command = new ArrayList<>(List.of(jdkTool("java")));
    command.addAll(List.of(QUICK_START.split(" ")));
    // Most of what a start runs is never run again, so compiling it only costs time.
    command.add("-XX:CompileThresholdScaling=10");
    command.addAll(List.of(arguments));
    return command;
  }

  /** Runs a command that must succeed, and returns its standard output. */
  public static String output(String... command) {
    return unchecked(
        () -> {
          Path errors = Files.createTempFile(ROOT, "command-", ".log");
          Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
          String output = new String(process.getInputStream().readAllBytes(), UTF_8);
          if (process.waitFor() != 0) {
            throw new AssertionError(
                List.of(command) + " failed:\n" + output + Files.readString(errors));
          }
          return output.strip();
        });
  }

  /** Spares tests a throws clause for failures that they never handle. */
  static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private static void recreate(Path folder) {
    unchecked(() -> Files.createDirectory(delete(Files.createDirectories(folder))));
  }

  private static Path delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
    return folder;
  }
}
