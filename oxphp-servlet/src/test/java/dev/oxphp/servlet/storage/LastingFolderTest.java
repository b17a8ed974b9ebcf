package dev.oxphp.servlet.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.oxphp.config.CachePaths;
import dev.oxphp.config.FileNames;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.log.Log;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LastingFolderTest {
  private static final CachePaths CACHES =
      SettingsReader.cachesOf(new SmallRyeConfigBuilder().build());

  /** The date of every file in a WAR from a reproducible build. */
  private static final FileTime FIXED = FileTime.fromMillis(1_000_000_000_000L);

  @TempDir Path temporary;
  private Path home;
  private final Logger logger = Logger.getLogger(Log.NAME);
  private final List<String> log = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  @BeforeEach
  void listen() throws IOException {
    home = temporary.toRealPath().resolve("data/shop");
    logger.setFilter(
        line -> !(line.getLevel().equals(Level.INFO) ? notes : log).add(line.getMessage()));
  }

  @AfterEach
  void stopListening() {
    logger.setFilter(null);
  }

  private PackedFiles packed(String words) throws IOException {
    Path folder = Trees.write(Files.createTempDirectory(temporary, "war"), words);
    for (Path file : Folders.children(folder)) {
      if (!Files.isSymbolicLink(file)) {
        Files.setLastModifiedTime(file, FIXED);
      }
    }
    return PackedFiles.of(folder, Links.NONE);
  }

  private void deploy(String words) throws IOException {
    deploy(packed(words), () -> {});
  }

  private void deploy(PackedFiles packed, Runnable beforeWrite) throws IOException {
    try (LastingFolder folder = LastingFolder.open(home, beforeWrite)) {
      folder.merge(packed, CACHES);
    }
  }

  private Path php() {
    return home.resolve("php");
  }

  private List<String> setAside() throws IOException {
    return Trees.read(home.resolve("conflicts")).stream()
        .map(word -> word.substring(word.indexOf('/') + 1))
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Case                  | last WAR        | PHP             | new WAR       | in use          | set aside     | log
          PHP adds                | a=1             | d/b=p           | a=2           | a=2 d/b=p       |               |
          PHP changes             | a.php=1         | a.php=p         | a.php=1 b=2   | a.php=p b=2     |               |
          PHP deletes             | a=1 d/b=1       | -a -d           | a=1 d/b=1 c=2 | c=2             |               |
          the WAR removes         | a=1 d/e/b=1     |                 | a=1           | a=1             |               |
          around an upload        | d/b=1           | d/up=p          |               | d/up=p          |               |
          rules of an upload      | d/.htaccess=1   | d/e/up=p        |               | d/.htaccess=1 d/e/up=p | | to guard
          rules of nothing        | .htaccess=1 a=1 |                 | a=1           | a=1             |               |
          both change rules       | .htaccess=1     | .htaccess=p     | .htaccess=2   | .htaccess=2     | php/.htaccess=p | the WAR's is in use
          both delete             | a=1             | -a              |               |                 |               |
          both change alike       | a=1             | a=2             | a=2           | a=2             |               |
          both change code        | a.php=1         | a.php=p         | a.php=2       | a.php=2         | php/a.php=p   | the WAR's is in use
          both change data        | d/a.db=1        | d/a.db=p        | d/a.db=2      | d/a.db=p        | war/d/a.db=2  | PHP's is in use
          both add code           |                 | a.js=p          | a.js=2        | a.js=2          | php/a.js=p    | the WAR's is in use
          both add data           |                 | a=p             | a=2           | a=p             | war/a=2       | PHP's is in use
          changed and removed     | d/a.php=1       | d/a.php=p       |               | d/a.php=p       |               | which stays
          deleted and changed     | d/a=1 d/b=1     | -d              | d/a=2 d/b=1   | d/a=2           |               | which is back
          file to folder          | a=1             |                 | a/b=2         | a/b=2           |               |
          folder to file          | a/b=1           |                 | a=2           | a=2             |               |
          folder to link          | a/b=1           |                 | a>t t/        | a>t t/          |               |
          a link's new target     | a>t t/          | t/up=p          | a>u t/        | a>u t/up=p      |               |
          code on PHP's file      |                 | a=p             | a/b.php=2     | a/b.php=2       | php/a=p       | the WAR's is in use
          code on PHP's folder    |                 | a.php/b=p       | a.php=2       | a.php=2         | php/a.php/b=p | the WAR's is in use
          a file on uploads       | a/b=1           | a/up=p          | a=2           | a/b=1 a/up=p    | war/a=2       | PHP's is in use
          a link on uploads       | a/              | a/up=p          | a>t           | a/up=p          | war/a>t       | PHP's is in use
          PHP links a folder      | a/b.php=1 a/c=1 | t/c=1 a>t       | a/b.php=2     | a>t t/c=1       | war/a/b.php=2 | PHP's is in use
          PHP links a file        | a.php=1         | t=1 a.php>t     | a.php=2       | a.php=2 t=1     | php/a.php>t   | the WAR's is in use
          a linked folder goes    | a/b=1           | t/b=1 a>t       |               | a>t t/b=1       |               | which stays
          changes in SQLite's log | a=1             | a-wal=p         | a=2           | a=1 a-wal=p     | war/a=2       | PHP's is in use
          the WAR's SQLite log    | a=1             | a=p             | a=1 a-wal=2   | a=p             | war/a-wal=2   | PHP's is in use
          a cache in the WAR      | var/cache/a=1   | var/cache/a=p   | var/cache/a=1 | var/cache/a=1   |               |
          odd names               | é%41+\\#=1      | é%41+\\#=p      | é%41+\\#=2    | é%41+\\#=p      | war/é%41+\\#=2 | PHP's is in use
          """)
  void mergesThreeVersions(
      String name, String last, String php, String next, String used, String aside, String logged)
      throws IOException {
    deploy(last);
    Trees.write(php(), php);

    // The second time is a restart, which must change nothing.
    for (int i = 0; i < 2; i++) {
      deploy(next);

      assertThat(Trees.read(php())).containsExactlyInAnyOrderElementsOf(Trees.words(used));
      assertThat(setAside()).containsExactlyInAnyOrderElementsOf(Trees.words(aside));
      assertThat(log).hasSize(logged == null ? 0 : 1).allMatch(line -> line.contains(logged));
    }
  }

  @Test
  void theLogCountsTheDataThatGoesWithAWar() throws IOException {
    deploy("a.php=1 b.php=1 up/1.jpg=1 up/2.jpg=1");

    deploy("a.php=1");

    assertThat(notes).singleElement(STRING).contains("\"files\":2", "up/1.jpg");
  }

  @Test
  void theLogSaysWhereEachVersionIs() throws IOException {
    deploy("a.php=1");
    Trees.write(php(), "a.php=p");

    deploy("a.php=2");

    assertThat(Path.of(log.get(0).replaceAll(".*\"war_version\":\"(.*?)\".*", "$1")))
        .hasContent("2");
    assertThat(Path.of(log.get(0).replaceAll(".*\"php_version\":\"(.*?)\".*", "$1")))
        .hasContent("p");
  }

  @Test
  void compiledCachesGoAndSessionsAndPoolsStay() throws IOException {
    String kept =
        """
        var/cache/.htaccess=p var/cache/prod/sessions/s=p var/cache/prod/pools/app/a/b=p
        storage/framework/sessions/s=p storage/framework/cache/data/a=p""";
    deploy("a=1");
    Trees.write(php(), kept);
    Trees.write(
        php(),
        """
        var/cache/prod/Container.php=p var/cache/prod/pools/system/a=p bootstrap/cache/config.php=p
        storage/framework/views/a.php=p storage/framework/cache/facade-a.php=p""");

    deploy("a=1");

    assertThat(Trees.read(php()))
        .containsExactlyInAnyOrderElementsOf(
            Trees.words(
                kept
                    + " a=1 var/cache/prod/pools/system/ bootstrap/cache/ storage/framework/views/"));
  }

  @Test
  void aCacheIsDroppedThroughALinkOnlyInsideTheProject() throws IOException {
    Path outside = Trees.write(temporary.resolve("outside"), "cache/config.php=p");
    deploy("var>writable writable/cache/");
    Trees.write(php(), "writable/cache/a.php=p bootstrap>" + outside);

    deploy("var>writable writable/cache/");

    assertThat(php().resolve("writable/cache")).isEmptyDirectory();
    assertThat(Trees.read(outside)).containsExactly("cache/config.php=p");
    assertThat(log).singleElement().asString().contains("empty it yourself", "bootstrap/cache");
  }

  @Test
  void aNameThatIsNotUtf8IsDroppedOrKeptLikeAnyOther() throws IOException {
    deploy("var/cache/ up/a=1");
    Path cached = Files.createFile(php().resolve(FileNames.unescape("var/cache/caf%E9%0A%20")));
    Path upload = Files.createFile(php().resolve(FileNames.unescape("up/caf%E9%0A%20")));

    deploy("var/cache/");

    assertThat(cached).doesNotExist();
    assertThat(upload).exists();
  }

  @Test
  void aChangedFileGetsANewDateAndAnUnchangedOneKeepsItsOwn() throws IOException {
    Instant start = Instant.now().minusSeconds(1);
    List<Long> seconds = new ArrayList<>();
    for (int version = 0; version < 3; version++) {
      deploy("same=1 changed=" + version);
      seconds.add(Files.getLastModifiedTime(php().resolve("changed")).toMillis() / 1000);
    }

    assertThat(seconds).doesNotHaveDuplicates();
    assertThat(seconds.get(1)).isGreaterThanOrEqualTo(start.getEpochSecond());
    assertThat(Files.getLastModifiedTime(php().resolve("same"))).isEqualTo(FIXED);
  }

  private static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  private interface Deployment {
    void run(Runnable beforeWrite) throws IOException;
  }

  /** Returns false if the deployment has fewer steps. Nothing cleans up after the error. */
  private static boolean killAt(int step, Deployment deployment) throws IOException {
    AtomicInteger steps = new AtomicInteger();
    try {
      deployment.run(
          () -> {
            if (steps.getAndIncrement() == step) {
              throw new Killed();
            }
          });
      return false;
    } catch (Killed e) {
      return true;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"retried", "killed again", "rolled back"})
  void aDeploymentThatIsKilledAtAnyStepLosesNothing(String then) throws IOException {
    PackedFiles first = packed("a.php=1 both.php=1 db=1 gone/x=1 turns=1 link>a.php");
    PackedFiles second = packed("a.php=2 both.php=2 db=2 new/y=2 turns/z=2 link>db");
    int step = 0;
    for (boolean killed = true; killed; step++) {
      home = home.resolveSibling("shop" + step);
      log.clear();
      deploy(first, () -> {});
      Trees.write(php(), "both.php=p db=p gone/upload=p var/cache/old.php=p");

      killed = killAt(step, hook -> deploy(second, hook));
      if (then.equals("killed again")) {
        killAt(step % 5, hook -> deploy(second, hook));
      }
      deploy(then.equals("rolled back") ? first : second, () -> {});

      List<String> live = Trees.read(php());
      if (then.equals("rolled back")) {
        assertThat(live)
            .filteredOn(word -> !word.startsWith("both.php"))
            .containsExactlyInAnyOrderElementsOf(
                Trees.words("a.php=1 db=p gone/x=1 gone/upload=p turns=1 link>a.php var/cache/"));
        assertThat(live.contains("both.php=p") || setAside().contains("php/both.php=p")).isTrue();
        assertThat(live).doesNotContain("both.php=2");
      } else {
        assertThat(live)
            .containsExactlyInAnyOrderElementsOf(
                Trees.words(
                    "a.php=2 both.php=2 db=p gone/upload=p new/y=2 turns/z=2 link>db var/cache/"));
        assertThat(setAside()).containsExactly("php/both.php=p", "war/db=2");
        assertThat(log).hasSize(2);
      }
      assertThat(home.resolve("update")).doesNotExist();
    }
    assertThat(step).isGreaterThan(30);
  }

  @Test
  void whatPhpWroteInTheContainersFolderIsAdoptedEvenIfThatIsKilled() throws IOException {
    Path unpacked = Trees.write(temporary.resolve("unpacked"), "a.php=1 conf.php=p up/load=p");
    PackedFiles first = packed("a.php=1 conf.php=1 install.php=1 link>up");
    Deployment adoption =
        hook -> {
          try (LastingFolder folder = LastingFolder.open(home, hook)) {
            folder.adopt(unpacked, first);
            folder.merge(first, CACHES);
          }
        };
    int step = 0;
    for (boolean killed = true; killed; step++) {
      home = home.resolveSibling("shop" + step);
      killed = killAt(step, adoption);
      adoption.run(() -> {});

      deploy("a.php=2 conf.php=1 install.php=1 link>up");

      assertThat(Trees.read(php()))
          .containsExactly("a.php=2", "conf.php=p", "link>up", "up/load=p");
    }
    assertThat(step).isGreaterThan(10);
  }

  @Test
  void filesThatWerePutThereBeforeTheFirstDeploymentCountAsPhps() throws IOException {
    Trees.write(php(), "a.php=old db=p upload=p");

    deploy("a.php=1 db=1");

    assertThat(Trees.read(php())).containsExactly("a.php=1", "db=p", "upload=p");
    assertThat(setAside()).containsExactly("php/a.php=old", "war/db=1");
  }

  @Test
  void aDeletedFolderStartsAfresh() throws IOException {
    deploy("a=1");
    Folders.delete(php());

    deploy("a=1");

    assertThat(Trees.read(php())).containsExactly("a=1");
  }

  @Test
  void readsTheFirstFormat() throws IOException {
    Trees.write(php(), "café=1 link>café");
    Files.writeString(
        home.resolve("record"),
        """
        oxphp-data 1
        folder php
        file php/caf%C3%A9 6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b
        link php/link caf%C3%A9
        end
        """);

    deploy("a=2");

    assertThat(Trees.read(php())).containsExactly("a=2");
  }

  @ParameterizedTest
  @CsvSource({
    "oxphp-data 2;end, has the format \"oxphp-data 2\"",
    "oxphp-data 1;folder php, is damaged",
    "oxphp-data 1;file php/a;end, is damaged",
    "'', is damaged"
  })
  void aRecordThatCannotBeReadStopsTheDeploymentAndChangesNothing(String lines, String message)
      throws IOException {
    deploy("a=1");
    Files.writeString(home.resolve("record"), lines.replace(';', '\n'));

    assertThatThrownBy(() -> deploy("a=2")).hasMessageContaining(message);
    assertThat(Trees.read(php())).containsExactly("a=1");
  }

  @Test
  void onlyTheServersUserMayEnter() throws IOException {
    Files.setPosixFilePermissions(
        Files.createDirectories(home), PosixFilePermissions.fromString("rwxr-xr-x"));

    deploy("a=1");

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home)))
        .isEqualTo("rwx------");
  }

  /** Stands for a second server. */
  public static void main(String[] arguments) throws IOException {
    LastingFolder.open(Path.of(arguments[0])).close();
  }

  @Test
  void neitherASecondDeploymentNorASecondServerGetsAFolderThatIsInUse() throws Exception {
    try (LastingFolder first = LastingFolder.open(home)) {
      assertThatThrownBy(() -> deploy("a=1"))
          .hasMessageContaining("in use by another deployment in this server");
      Process server =
          new ProcessBuilder(
                  System.getProperty("java.home") + "/bin/java",
                  "-cp",
                  System.getProperty("java.class.path"),
                  getClass().getName(),
                  home.toString())
              .redirectErrorStream(true)
              .start();

      assertThat(server.getInputStream()).asString(UTF_8).contains("in use by another server");
      assertThat(first.php()).doesNotExist();
    }
    deploy("a=1");
  }

  private static Links links(String text) throws IOException {
    return Links.read(new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  @Test
  void aListOfLinksIsReadAsWrittenAndAsPeopleSaveIt() throws IOException {
    Links links = new Links(Map.of(Path.of("public/é =x"), Path.of("../a b")));

    assertThat(Links.read(new ByteArrayInputStream(links.toBytes()))).isEqualTo(links);
    assertThat(links("\uFEFFpublic/é\\ \\=x = ../a b \r\n")).isEqualTo(links);
  }

  @ParameterizedTest
  @ValueSource(strings = {"../a=b", "/a=b", "a=/b", "a=../b", "a/b=../../c", "a=", ".=b"})
  void aLinkMayNotLeaveTheProject(String line) {
    assertThatThrownBy(() -> links(line)).hasMessageContainingAll(Links.FILE, line);
  }

  @Test
  void aLinkMayNotLieBehindAnother() throws IOException {
    Links links = links("a=t\na/b=c");
    Path folder = Trees.write(temporary.resolve("war"), "t/");

    assertThatThrownBy(() -> PackedFiles.of(folder, links)).hasMessageContaining(Links.FILE);
    assertThatThrownBy(() -> links.addTo(folder)).hasMessageContaining(Links.FILE);
    assertThat(folder.resolve("t")).isEmptyDirectory();
  }
}
