package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** What a server has logged since the current test began. */
public final class ServerLog {
  private static final Pattern PROBLEM =
      Pattern.compile(
          "\\b(ERROR|SEVERE|FATAL)\\b|PHP (Fatal error|Parse error|Warning|Notice|Deprecated)"
              + "|A fatal error has been detected|very likely to create a memory leak");

  /**
   * Tomcat's periodic sweep, and its threads that finish a response, take a WAR's class loader for
   * a moment. An undeploy at that moment blames the WAR for them. Liberty logs an error for each
   * path that it answers with 400, before it has chosen a servlet.
   */
  private static final Pattern CONTAINERS_OWN =
      Pattern.compile(
          "started a thread named \\[(Catalina-utility|http-nio)-|SRVE0315E: .* CWWWC0005I: ");

  private final Path file;
  private final List<String> lines = new ArrayList<>();
  private long position;

  ServerLog(Path file) {
    this.file = file;
  }

  /** The lines so far that contain all of the texts. */
  public List<String> lines(String... texts) {
    readOn();
    return lines.stream().filter(line -> Arrays.stream(texts).allMatch(line::contains)).toList();
  }

  /** Waits for a line that contains all of the texts, and returns the first. */
  public String await(String... texts) {
    Await.until(
        () -> "a line with " + List.of(texts) + " in " + file + ", which has:\n" + text(),
        () -> !lines(texts).isEmpty());
    return lines(texts).get(0);
  }

  String text() {
    return String.join("\n", lines());
  }

  /** Returns the errors that contain none of the allowed texts, and forgets all lines so far. */
  List<String> takeProblems(List<String> allowed) {
    List<String> problems =
        lines().stream()
            .filter(line -> PROBLEM.matcher(line).find() && !CONTAINERS_OWN.matcher(line).find())
            .filter(line -> allowed.stream().noneMatch(line::contains))
            .toList();
    lines.clear();
    return problems;
  }

  /** Returns all lines so far, and forgets them. */
  String take() {
    String text = text();
    lines.clear();
    return text;
  }

  /** Reads whole lines only, since the server may be in the middle of one. */
  private void readOn() {
    byte[] added =
        Workspace.unchecked(
            () -> {
              try (InputStream in = Files.newInputStream(file)) {
                in.skipNBytes(position);
                return in.readAllBytes();
              }
            });
    int end = added.length;
    while (end > 0 && added[end - 1] != '\n') {
      end--;
    }
    position += end;
    new String(added, 0, end, UTF_8).lines().forEach(lines::add);
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
