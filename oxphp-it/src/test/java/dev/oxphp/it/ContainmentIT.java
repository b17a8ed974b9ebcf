package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Isolation;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Load;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.harness.Workspace;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What PHP would do to its whole process costs one worker at most. */
@Under.Both
class ContainmentIT extends PhpTest {
  private static final Fixture TWO = Fixture.snippets(Mode.WORKER).set("PHP_WORKERS", "2");

  ContainmentIT() {
    super(TWO);
  }

  private int statusOfADeath() {
    return isolation() == Isolation.THREAD ? 500 : 502;
  }

  static Stream<Arguments> deadly() {
    List<String> pastTheHardLimit =
        List.of(
            "bin2hex(str_repeat('x', 100 << 20));",
            "$s = str_repeat('x', 50 << 20); serialize(array_fill(0, 20, $s));",
            "(new Fiber(fn () => bin2hex(str_repeat('x', 100 << 20))))->start();",
            "register_shutdown_function(fn () => bin2hex(str_repeat('x', 100 << 20)));");
    List<String> refusedInTime =
        List.of(
            "ini_set('memory_hard_limit_percent', '100000'); str_repeat('x', 1 << 30);",
            "ini_set('memory_limit', '-1'); str_repeat('x', 8 << 30);",
            "str_repeat('xx', PHP_INT_MAX);");
    return Stream.of(Mode.values())
        .flatMap(
            mode ->
                Stream.concat(
                    pastTheHardLimit.stream().map(code -> arguments(mode, code, true)),
                    refusedInTime.stream().map(code -> arguments(mode, code, false))));
  }

  @ParameterizedTest
  @MethodSource("deadly")
  void runningFarOutOfMemoryFailsItsRequestAndLeavesTheOtherWorkerAlone(
      Mode mode, String code, boolean dies) {
    allowInLog("hard memory limit", "PHP Fatal error", "PHP tried to", "Fatal error: ");
    App own = shared(Fixture.snippets(mode).set("PHP_WORKERS", "2"));
    Latch latch = new Latch();
    var other = own.hold(latch, latch.php() + "echo 'alive';");

    assertThat(own.php(code).send().status()).isEqualTo(dies ? statusOfADeath() : 500);

    assertThat(own.run("echo 'next';")).isEqualTo("next");
    latch.open();
    assertThat(other.join().ok()).isEqualTo("alive");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "readfile($file);",
        "fpassthru(fopen($file, 'r'));",
        "stream_copy_to_stream(fopen($file, 'r'), fopen('php://output', 'w'));"
      })
  @Under.Threads
  void aFileThatIsTruncatedWhileItIsSentEndsEarly(String send) {
    String code =
        """
        $file = tempnam(sys_get_temp_dir(), 'cache');
        file_put_contents($file, str_repeat('x', 1 << 20));
        ob_start(function ($text) use ($file) { file_put_contents($file, ''); return $text; }, 1);
        %s
        ob_end_flush();
        unlink($file);""";

    // A mapped file would be written in one piece.
    assertThat(app.run(code.formatted(send)).length()).isBetween(1, 16 << 10);
  }

  @Test
  void aWorkerThatDiesFailsItsNeighboursAndGivesBackTheirSessionsAndFiles() {
    allowInLog("hard memory limit");
    App own = shared(Fixture.snippets(Mode.WORKER));
    Latch latch = new Latch();
    String session = "session_id('dying'); session_start();";
    own.run(session + "$_SESSION['n'] = 1;");
    var neighbour = own.hold(latch, session + "$_SESSION['n'] = 2;" + latch.suspending());

    own.php("bin2hex(str_repeat('x', 100 << 20));").send();

    assertThat(neighbour.join().status()).isEqualTo(statusOfADeath());
    assertThat(own.run(session + "echo $_SESSION['n'];")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for ($list = null, $i = 0; $i < 200000; $i++) { $list = (object) ['next' => $list]; }",
        "for ($list = [], $i = 0; $i < 250000; $i++) { $list = [$list]; }"
      })
  void freeingAVeryDeepValueDoesNotRunOffTheStack(String deep) {
    assertThat(app.run(deep + "unset($list); echo 'freed';")).isEqualTo("freed");
  }

  @Test
  void aListThatOutgrowsTheHeapFailsOnlyItsRequest() {
    allowInLog("Allowed memory size");
    String runaway =
        "(function () { for ($list = null;;) { $list = (object) ['next' => $list]; } })();";

    assertThat(app.php(runaway).send().status()).isEqualTo(500);
  }

  @Test
  @Under.Processes
  void theStackThatFreedAVeryDeepValueIsGivenBack() {
    App own = shared(Fixture.snippets(Mode.WORKER));
    String pid = own.run("echo getmypid();");
    String residentKibOfReserves =
        """
        $smaps = file_get_contents('/proc/self/smaps');
        preg_match_all('/^Size: +209\\d{4} kB.*?^Rss: +(\\d+)/ms', $smaps, $found);
        echo array_sum($found[1]);""";

    String during =
        own.run(
            "for ($list = null, $i = 0; $i < 200000; $i++) { $list = (object) ['next' => $list]; }"
                + "unset($list);"
                + residentKibOfReserves);

    assertThat(Integer.parseInt(during)).isGreaterThan(1024);
    assertThat(own.run(residentKibOfReserves)).isEqualTo("0");
    assertThat(own.run("echo getmypid();")).isEqualTo(pid);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo shell_exec($command);",
        "passthru($command);",
        "echo stream_get_contents(popen($command, 'r'));",
        "$child = proc_open($command, [1 => ['pipe', 'w']], $pipes); echo stream_get_contents($pipes[1]);"
      })
  void aChildGetsTheScriptsEnvironmentAndNoneOfTheJvmsDescriptors(String run) {
    String command =
        "putenv('MINE=1'); chdir('/usr'); $command = 'echo $MINE $PWD; ls /proc/$$/fd';";

    assertThat(app.run(command + run).split("\\s+")).containsExactly("1", "/usr", "0", "1", "2");
  }

  @Test
  void anotherThreadSeesNeitherEnvironmentNorLocaleNorUmaskNorDirectory() {
    String read = "echo json_encode([getenv('MINE'), setlocale(LC_CTYPE, 0), umask(), getcwd()]);";
    String usual = app.run(read);
    Latch latch = new Latch();
    var changer =
        app.hold(
            latch,
            "putenv('MINE=1'); $old = setlocale(LC_CTYPE, 0); setlocale(LC_CTYPE, 'C'); umask(0177); chdir('/usr');"
                + latch.php()
                + read
                + "setlocale(LC_CTYPE, $old);");

    assertThat(app.run(read)).isEqualTo(usual);
    latch.open();
    assertThat(changer.join().ok()).isEqualTo("[\"1\",\"C\",127,\"\\/usr\"]");
  }

  @Test
  @Under.Threads
  void aScriptCannotSignalTheServer() {
    assertThat(app.run("var_export(posix_kill(getmypid(), 15));")).isEqualTo("false");
  }

  @ParameterizedTest
  @EnumSource
  void opcacheRestartsOnlyWhenNoThreadRunsItsCode(Mode mode) {
    App own = shared(Fixture.snippets(mode).set("PHP_WORKERS", "2"));
    String restarts = "echo opcache_get_status(false)['opcache_statistics']['manual_restarts'];";
    String before = own.run(restarts);
    Latch latch = new Latch();
    var running = own.hold(latch, latch.php() + "echo implode(',', ['still', 'whole']);");

    own.run("opcache_reset();");
    assertThat(own.run(restarts)).isEqualTo(before);
    latch.open();

    assertThat(running.join().ok()).isEqualTo("still,whole");
    Await.until("the restart", () -> !own.run(restarts).equals(before));
    Await.until("the cache", () -> own.run("echo opcache_is_script_cached(__FILE__);").equals("1"));
  }

  @Test
  void aKeptDirectoryStaysOpenWhereOpendirIsDisabled() {
    App own = deploy(Fixture.snippets(Mode.WORKER).file("php.ini", "disable_functions = opendir"));

    own.run("$outer = dir('/');");

    assertThat(own.run("echo gettype($outer->read());")).isEqualTo("string");
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  @Under.Threads
  void aFontCanBeOverwrittenWhileItIsInUse(Mode mode) {
    App own = deploy(Fixture.snippets(mode));
    String install =
        "copy('/usr/share/fonts/truetype/dejavu/DejaVu%s.ttf', $font = __DIR__ . '/a.ttf');";
    String measure = "echo imagettfbbox(20, 0, $font, 'iiii')[2];";
    String truncate = "file_put_contents($font, ''); imagettfbbox(20, 0, $font, 'Other glyphs');";

    String narrow = own.run(install.formatted("Sans") + measure + truncate);
    String wide = own.run(install.formatted("SansMono") + measure);

    assertThat(Integer.parseInt(wide)).isGreaterThan(Integer.parseInt(narrow));
  }

  @Test
  void workersCanBeTheFirstToValidateXmlAtTheSameMoment() {
    String bootstrap =
        """
        $xml = new DOMDocument();
        $xml->loadXML('<a>1</a>');
        for ($moment = ceil(microtime(true) + 0.2); microtime(true) < $moment;);
        $outer = $xml->relaxNGValidateSource('<element name="a" xmlns="http://relaxng.org/ns/structure/1.0"><text/></element>')
            && $xml->schemaValidateSource('<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="a" type="int"/></schema>');""";

    assertThat(deploy(TWO.bootstrap(bootstrap)).run("echo $outer;")).isEqualTo("1");
  }

  @Test
  void aFullOpcacheRestartsWithoutAWrongAnswer() {
    App own =
        deploy(
            TWO.file(
                    "php.ini",
                    """
                    opcache.memory_consumption = 8
                    opcache.interned_strings_buffer = 1
                    opcache.max_accelerated_files = 200""")
                .set("QUEUE_WAIT_TIMEOUT_MS", "0"));
    String code =
        """
        $file = '%s/' . $_GET['n'] . '.php';
        file_put_contents($file, '<?php return ' . var_export(range($_GET['n'], $_GET['n'] + 3000), true) . ';');
        echo (require $file)[3000];
        opcache_invalidate($file, true);
        unlink($file);"""
            .formatted(Workspace.folder("generated"));

    Load.run(
        4,
        500,
        n -> assertThat(own.php(code).path("/?n=" + n).send().ok()).isEqualTo("" + (n + 3000)));

    assertThat(
            own.run(
                "$s = opcache_get_status(false)['opcache_statistics']; echo $s['oom_restarts'] + $s['hash_restarts'];"))
        .isNotEqualTo("0");
  }
}
