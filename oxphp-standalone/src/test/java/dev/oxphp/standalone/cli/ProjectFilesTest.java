package dev.oxphp.standalone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectFilesTest {
  @TempDir Path project;
  private final List<String> leftOut = new ArrayList<>();

  @BeforeEach
  void createProject() throws IOException {
    project = project.toRealPath();
    create("public/index.php", "public/.htpasswd", "storage/key.txt");
  }

  private void create(String... files) throws IOException {
    for (String file : files) {
      Files.createDirectories(project.resolve(file).getParent());
      Files.createFile(project.resolve(file));
    }
  }

  private Set<String> names() throws IOException {
    return ProjectFiles.list(project, project.resolve("public"), leftOut::add).keySet();
  }

  @Test
  void settingsAndDescriptorsGoWhereTheContainerLooks() throws IOException {
    create(SettingsFile.NAME, "WEB-INF/web.xml", ".env", ".git/config", "old.war");
    Files.createDirectory(project.resolve("cache"));

    assertThat(names())
        .containsExactlyInAnyOrder(
            "WEB-INF/",
            "WEB-INF/web.xml",
            "WEB-INF/classes/META-INF/microprofile-config.properties",
            "WEB-INF/php/",
            "WEB-INF/php/.env",
            "WEB-INF/php/cache/",
            "WEB-INF/php/public/",
            "WEB-INF/php/public/.htpasswd",
            "WEB-INF/php/public/index.php",
            "WEB-INF/php/storage/",
            "WEB-INF/php/storage/key.txt");
  }

  @Test
  void linksBecomeCopies() throws IOException {
    Files.createSymbolicLink(project.resolve("vendor"), Path.of("storage"));
    Files.createSymbolicLink(project.resolve("public/app.php"), Path.of("index.php"));

    assertThat(names()).contains("WEB-INF/php/vendor/key.txt", "WEB-INF/php/public/app.php");
    assertThat(leftOut).isEmpty();
  }

  @Test
  void aLinkNeverMakesAScriptOfAnotherFile() throws IOException {
    create("public/upload.txt");
    Files.createSymbolicLink(project.resolve("public/link.php"), Path.of("upload.txt"));

    assertThat(names()).noneMatch(name -> name.contains("link"));
  }

  @Test
  void withNoKnownDocumentRootNoLinkIsCopied() throws IOException {
    Files.createSymbolicLink(project.resolve("public/link"), Path.of("../storage"));

    assertThat(ProjectFiles.list(project, null, leftOut::add).keySet())
        .noneMatch(name -> name.contains("link"));
    assertThat(leftOut).singleElement().asString().contains("DOCUMENT_ROOT");
  }

  @ParameterizedTest
  @CsvSource({
    "public/link,../storage,never served",
    "public/link,../storage/key.txt,never served",
    "public/link,.htpasswd,never served",
    "public/link.txt,index.php,never served",
    "link,gone,a link to nothing",
    "storage/link,..,a folder that holds it"
  })
  void aLinkThatCannotBeCopiedIsLeftOutAndNamed(String link, Path target, String reason)
      throws IOException {
    Files.createSymbolicLink(project.resolve(link), target);

    assertThat(names()).noneMatch(name -> name.contains("link"));
    assertThat(leftOut).singleElement().asString().startsWith(link + ": ").contains(reason);
  }
}
