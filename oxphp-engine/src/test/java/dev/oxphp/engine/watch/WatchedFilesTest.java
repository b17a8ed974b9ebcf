package dev.oxphp.engine.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.config.Glob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchedFilesTest {
  private static final List<String> FILES =
      List.of("a.php", "src/b.php", "src/c.twig", "src/déep/d.php", "src/déep/.d.php.swp");

  @TempDir Path home;

  @BeforeEach
  void createApplication() throws IOException {
    home = home.toRealPath();
    Files.createDirectories(home.resolve("src/déep"));
    for (String file : FILES) {
      write(file, "1");
    }
  }

  private void write(String file, String text) throws IOException {
    Files.writeString(home.resolve(file), text);
  }

  private WatchedFiles watch(String globs) {
    return new WatchedFiles(Glob.parseAll(home, globs));
  }

  private List<String> changes(WatchedFiles files) {
    assertThat(files.settledChanges()).as("before they have settled").isEmpty();
    return files.settledChanges().stream().map(file -> home.relativize(file).toString()).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          *.php                    | a.php
          **/*.php                 | a.php src/b.php src/déep/d.php
          src/**/*.{php,twig}      | src/b.php src/c.twig src/déep/d.php
          ./src/*.twig , a.php,    | a.php src/c.twig
          src/../*/?.php           | src/b.php
          src/déep                 | src/déep/.d.php.swp src/déep/d.php
          """)
  void globsMatchAsInAShell(String globs, String expected) throws IOException {
    WatchedFiles files = watch(globs);
    for (String file : FILES) {
      write(file, "22");
    }

    assertThat(changes(files)).containsExactly(expected.split(" "));
  }

  @Test
  void newAndRemovedFilesAreReportedOnceAndALoopOfLinksIsLeftOut() throws IOException {
    Files.createSymbolicLink(home.resolve("src/loop"), home);
    WatchedFiles files = watch("**/*.php");

    Files.delete(home.resolve("a.php"));
    Files.createDirectory(home.resolve("new"));
    write("new/e.php", "1");

    assertThat(changes(files)).containsExactly("a.php", "new/e.php");
    assertThat(changes(files)).isEmpty();
  }
}
