package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.harness.Workspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The PHP that the product carries, and how it lives in the JVM. */
class RuntimeIT extends PhpTest {
  RuntimeIT() {
    super(Fixture.snippets(Mode.WORKER));
  }

  @ParameterizedTest
  @EnumSource
  @Under.Both
  void opcacheAndJitAreOnUnderOurOwnSapiName(Mode mode) {
    String code =
        """
        $status = opcache_get_status(false);
        echo json_encode([PHP_SAPI, php_sapi_name(), $status['opcache_enabled'],
            $status['jit']['on'], opcache_is_script_cached(__FILE__)]);""";

    assertThat(shared(Fixture.snippets(mode)).run(code))
        .isEqualTo("[\"oxphp\",\"oxphp\",true,true,true]");
  }

  @Test
  void hasTheUsualExtensionsAndNoneThatForks() {
    assertThat(app.run("echo implode(' ', get_loaded_extensions());").split(" "))
        .contains("oxphp", "mbstring", "openssl", "zlib", "curl", "sodium", "bcmath", "sockets")
        .contains("intl", "zip", "gd", "exif", "mysqli", "pdo_mysql", "pdo_pgsql", "pdo_sqlite")
        .doesNotContain("pcntl", "xdebug");
  }

  @Test
  void noRequestCanChangeTheRootOfThoseAfterIt() {
    assertThat(app.run("var_export(function_exists('chroot'));")).isEqualTo("false");
  }

  @Test
  @In.AllButJetty
  @Under.Threads
  void theJvmKeepsItsSignalHandlers() {
    for (Mode mode : Mode.values()) {
      shared(Fixture.snippets(mode)).run("set_time_limit(100);");
      String pid = Long.toString(shared(Fixture.snippets(mode)).server().pid());

      String report = Workspace.output(Workspace.jdkTool("jcmd"), pid, "VM.info");

      for (String signal : List.of("SEGV", "BUS", "FPE", "PIPE", "XFSZ", "ILL", "USR2", "TERM")) {
        assertThat(report).containsPattern("SIG" + signal + ": .* in libjvm.so");
      }
    }
  }

  @Test
  void anErrorLoggedInsideAFiberIsOneLineWithItsRequestId() {
    allowInLog("from a fiber");
    app.php(
            "(new Fiber(fn () => trigger_error(\"from a fiber\\nforged\", E_USER_WARNING)))->start();")
        .header("X-Request-ID", "fiber-1")
        .send()
        .ok();

    assertThat(app.log().await("from a fiber")).contains("forged", "fiber-1");
  }

  @Test
  @Under.Both
  void anIniFileIsReadOverTheProductionDefaults() {
    Path scanned = Workspace.folder("ini");
    Workspace.write(scanned.resolve("extra.ini"), "user_agent = scanned");
    Workspace.write(
        scanned.resolve("debian.ini"), "extension=mbstring\r\nextension = \"PDO.so\"\r\n");
    App own =
        deploy(
            Fixture.snippets(Mode.WORKER)
                .file("php.ini", "precision = 7\nopcache.jit = off")
                .set("PHP_INI_SCAN_DIR", scanned.toString()));

    String code =
        """
        $status = opcache_get_status(false);
        echo json_encode([ini_get('precision'), ini_get('user_agent'), $status['opcache_enabled'],
            $status['jit']['on'], (bool) ini_get('display_errors'), (bool) ini_get('log_errors')]);""";

    assertThat(own.run(code)).isEqualTo("[\"7\",\"scanned\",true,false,false,true]");
    assertThat(own.log().lines("Unable to load")).isEmpty();
    assertThat(own.run("passthru(PHP_BINARY . ' -d extension=missing -v 2>&1');"))
        .contains("Unable to load dynamic library 'missing'")
        .doesNotContain("mbstring", "PDO");
  }
}
