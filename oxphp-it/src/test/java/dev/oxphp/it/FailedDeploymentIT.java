package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Isolation;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.StandaloneContainer;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.harness.Workspace;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A deployment that can't work fails, and says why and what to do. */
class FailedDeploymentIT extends PhpTest {
  private static final Fixture GOOD = Fixture.snippets(Mode.WORKER);

  @Test
  @In.AllButJetty
  void wrongSettingsAreAllReportedWithWhatIsAccepted() {
    assertThat(refusalOf(GOOD.set("PHP_WORKERS", "8:2").set("WORKER_MODE_ENABLED", "maybe")))
        .contains("PHP_WORKERS=8:2", "MIN must not exceed MAX")
        .containsPattern("WORKER_MODE_ENABLED=maybe .*true");
  }

  @Test
  void aMissingEntryFileIsNamed() {
    assertThat(refusalOf(GOOD.set("ENTRY_FILE", "missing.php")))
        .contains("ENTRY_FILE=missing.php", "public/missing.php");
  }

  @Test
  @In.AllButJetty
  @Under.Both
  void aBootstrapThatThrowsIsReportedWithFileAndLine() {
    assertThat(refusalOf(Fixture.worker("\n\nthrow new Exception('no database');")))
        .contains("no database")
        .containsPattern("index\\.php(:| on line )3");
  }

  @Test
  void aBootstrapThatDoesNotParseIsReportedWithFileAndLine() {
    assertThat(refusalOf(Fixture.worker("\nnot php")))
        .contains("syntax error")
        .containsPattern("index\\.php(:| on line )2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"return;", "exit(1);"})
  void aBootstrapThatNeverEntersTheLoopIsToldTo(String bootstrap) {
    assertThat(refusalOf(Fixture.worker(bootstrap))).contains("index.php", "oxphp_worker");
  }

  @Test
  @In.Wars
  @Under.Threads
  void aSecondPhpIniInOneJvmIsRefusedAndTheFirstApplicationGoesOn() {
    App first = deploy(GOOD);

    assertThat(refusalOf(GOOD.file("php.ini", "precision = 7")))
        .contains("php.ini")
        .containsIgnoringCase("restart");
    assertThat(first.run("echo ini_get('precision');")).isEqualTo("14");
  }

  @ParameterizedTest
  @EnumSource
  @Under.Threads // So that it runs only with an engine that is built for a thread-safe PHP.
  void aLibphpThatIsNotThreadSafeIsRefused(Isolation isolation) throws IOException {
    Path debians = Path.of("/usr/lib/libphp.so");

    // In the place of our libphp and of its extensions, which no other PHP could load.
    assertThat(refusalOf(withLibrary("php-scope.so", Files.readAllBytes(debians)).under(isolation)))
        .contains("libphp", "not thread-safe", "OXPHP_TUNED");
  }

  @Test
  @Under.Both
  void aLibphpThatCannotLoadIsRefusedWithTheLoadersReason() throws IOException {
    assertThat(refusalOf(withLibrary("libphp.so", new byte[4096])))
        .contains("libphp", "invalid ELF header");
  }

  /** The jar with another library, which is unpacked where no other server looks. */
  private static Fixture withLibrary(String name, byte[] library) throws IOException {
    Path folder = Workspace.folder("jar");
    Path jar = Files.copy(Workspace.JAR, folder.resolve("oxphp.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        FileSystem files = FileSystems.newFileSystem(zip.getPath("dev/oxphp/libphp/files.zip"))) {
      Files.write(files.getPath(name), library);
    }
    return GOOD.set(StandaloneContainer.JAR_SETTING, jar.toString())
        .set("PHP_RUNTIME_DIR", folder.toString());
  }
}
