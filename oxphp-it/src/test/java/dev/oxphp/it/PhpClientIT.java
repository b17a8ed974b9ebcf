package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.beans.ClientBeans;
import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.ReleaseTree;
import dev.oxphp.it.harness.Under;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Calls from Java to PHP, on one worker. A test reaches Java through a bean. */
class PhpClientIT extends PhpTest {
  private static final String EXPOSE =
      """
      OxPHP\\Jakarta\\Service::expose('service', new class {
          function run(string $code) { return eval($code); }
          function later(string $code) { return eval($code); }
          function same(array $quote) { return (object) ['day' => $quote['day']->modify('+1 day'), ...array_diff_key($quote, ['day' => 0])]; }
          function any($value) { return $value; }
          function fluent() { return fn () => 1; }
          private function hidden() { return 'hidden'; }
          static function shared() { return 'static'; }
          function __call($name, $arguments) { return 'magic'; }
          function __toString() { return 'magic'; }
      });
      $GLOBALS['steps'] = '';
      OxPHP\\Jakarta\\Service::surround(fn () => $GLOBALS['steps'] .= '(', fn () => $GLOBALS['steps'] .= ')');
      $outer = thrown(fn () => OxPHP\\Jakarta\\Service::expose('service', new stdClass()));""";

  private static final Fixture BLOCKING = fixture(Mode.WORKER).bootstrap(BeanIT.HELPERS + EXPOSE);
  private static final Fixture HOOKED = BLOCKING.set("RUNTIME_HOOKS", "java");

  private static Fixture fixture(Mode mode) {
    return Fixture.snippets(mode)
        .java(ClientBeans.class)
        .beanArchive()
        .set("QUEUE_WAIT_TIMEOUT_MS", "0")
        .bootstrap(BeanIT.HELPERS);
  }

  private static String literal(String text) {
    return "hex2bin('" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "')";
  }

  /** PHP calls Java, which calls PHP. */
  private static String nested(App app, String what, String code) {
    return app.run("echo bean('caller')->call('%s', %s);".formatted(what, literal(code)));
  }

  private static String outcome(App app, String key) {
    AtomicReference<String> outcome = new AtomicReference<>();
    Await.until(
        "the call to end",
        () -> {
          outcome.set(app.run("echo bean('caller')->outcome('%s');".formatted(key)));
          return !outcome.get().equals("pending");
        });
    return outcome.get();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          run        | echo 'dropped'; flush(); return 'Ї';           | Ї
          run        | return bean('caller')->call('run', 'return "deep";'); | deep
          twice      | return 'a';                                    | aa
          joined     | return 'a';                                    | a
          quote      | ~~ | Quote[product=Ї, day=2024-03-01, prices=[1]]
          large      | ~~ | 3900000
          fluent     | ~~ | nothing
          run        | throw new LogicException('Ї', 0, new Error('first')); | LogicException: Ї, line 1; Error: first, line 1
          joined     | throw new LogicException('a');                 | LogicException: a, line 1
          run        | return fn () => 1; | UnexpectedValueException: A value of type Closure can't cross
          run        | return 1;          | FAILED service.run(): The result is no java.lang.String
          run        | exit;              | FAILED service.run(): PHP ended, by exit(), without a result
          thread     | ~~ | java.lang.IllegalArgumentException: service.any(): A java.lang.Thread can't cross
          hidden     | ~~ | BadMethodCallException: The object "service" has no public method hidden()
          shared     | ~~ | BadMethodCallException: The object "service" has no public method shared()
          magic      | ~~ | BadMethodCallException: The object "service" has no public method magic()
          __toString | ~~ | BadMethodCallException: The object "service" has no public method __toString()
          nobody     | ~~ | BadMethodCallException: No object is exposed as "nobody"
          """)
  @In.WildFly
  @In.Standalone
  @Under.Both
  void withTheHookAWorkerServesTheCallThatItWaitsFor(String what, String code, String outcome) {
    assertThat(nested(shared(HOOKED), what, code)).startsWith(outcome);
  }

  @Test
  void aCallHasNothingOfARequestAndLeavesNothingToOne() {
    String call =
        """
        $seen = json_encode([$_GET, $_COOKIE, $_SERVER['REQUEST_METHOD'] ?? null,
            file_get_contents('php://input'), ini_get('precision'), oxphp_request_id() !== '']);
        $_GET['left'] = 1; ini_set('precision', '5'); header('X-Left: 1'); ob_start();
        return $seen;""";
    String request =
        """
        ini_set('precision', '3');
        for ($i = 0; $i < 2; $i++) { echo bean('caller')->call('run', %s); }
        echo json_encode([$_GET, ini_get('precision'), preg_grep('/Left/', headers_list())]);"""
            .formatted(literal(call));

    assertThat(shared(HOOKED).php(request).path("/?a=1").header("Cookie", "a=b").send().ok())
        .isEqualTo("[[],[],null,\"\",\"14\",true]".repeat(2) + "[{\"a\":\"1\"},\"3\",[]]");
  }

  @Test
  void aRequestThatLooksLikeACallGetsTheHandler() {
    App app = shared(HOOKED);
    nested(app, "run", "return '';");

    assertThat(app.php("echo 'handler';").method("CALL").path("/service.run").send().ok())
        .isEqualTo("handler");
  }

  @Test
  void onlyTheBootstrapExposesAndOnlyOnceForEachName() {
    assertThat(
            shared(HOOKED)
                .run(
                    "echo $outer, thrown(fn () => OxPHP\\Jakarta\\Service::expose('b', new stdClass()));"))
        .contains("\"service\" already", "LogicException: Service::expose() can only be called");
  }

  @Test
  @In.WildFly
  @In.Standalone
  void aCallBeforePhpHasStartedSaysSo() {
    assertThat(shared(HOOKED).run("echo bean('caller')->atStartup();"))
        .startsWith("NOT_RUN service.run(): PHP is not running");
  }

  @Test
  @In.WildFly
  @In.Standalone
  void aStageDoesNotBlockAndCompletesOffTheWorkersThread() {
    App app = shared(HOOKED);
    Latch latch = new Latch();

    app.run(
        "bean('caller')->startStage('a', %s);"
            .formatted(literal(latch.suspending() + "return 'a';")));
    latch.awaitArrival();
    assertThat(app.run("echo bean('caller')->outcome('a');")).isEqualTo("pending");
    latch.open();

    assertThat(outcome(app, "a")).startsWith("anull ").doesNotContain("oxphp-worker");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          set_time_limit(1); while (true);  | TIMED_OUT service.run(): Maximum execution time of 1 second
          eval('class A { use Missing; }'); | FAILED service.run(): Trait "Missing" not found
          posix_kill(getmypid(), 9);        | FAILED service.run(): The worker that ran the request died
          """)
  @Under.Processes
  void aCallThatIsCutShortSaysWhyAndTheNextOneWorks(String code, String outcome) {
    allowInLog("Maximum execution time", "Trait \\\"Missing", "died", "SIGKILL");
    App app = shared(HOOKED);
    Latch latch = new Latch();

    app.run("bean('caller')->start('b', 'run', %s);".formatted(literal(latch.suspending() + code)));
    latch.awaitArrival();
    // No request of the test's may be on the worker when it dies.
    Latch ended = Latch.marker();
    app.run("bean('caller')->whenDone('b', '%s/arrived');".formatted(ended.folder()));
    latch.open();
    ended.awaitArrival();

    assertThat(outcome(app, "b")).startsWith(outcome);
    assertThat(nested(app, "run", "return 'next';")).isEqualTo("next");
  }

  /** With no time limit and no limit on the wait, a deadlock would be for ever. */
  @ParameterizedTest
  @CsvSource({"run, service.run", "joined, service.later"})
  void withoutTheHookAFullPoolRefusesTheCallThatItWaitsFor(String what, String label) {
    App app = shared(BLOCKING);

    assertThat(
            app.run(
                "set_time_limit(0); echo bean('caller')->call('%s', 'return 1;');".formatted(what)))
        .startsWith("NOT_RUN " + label + "(): No worker is free")
        .contains("RUNTIME_HOOKS=java");
  }

  @Test
  void aCallIsSurroundedAlsoWhenItThrows() {
    App app = shared(HOOKED);
    app.run("$GLOBALS['steps'] = '';");

    nested(app, "run", "$GLOBALS['steps'] .= 'returns'; return '';");
    nested(app, "run", "$GLOBALS['steps'] .= 'throws'; throw new Error();");
    nested(app, "run", "$GLOBALS['steps'] .= 'exits'; exit;");

    assertThat(app.run("echo $GLOBALS['steps'];")).isEqualTo("(returns)(throws)(exits");
  }

  @Test
  void aPoolThatCanGrowServesTheCallWithoutTheHook() {
    App app = deploy(BLOCKING.set("PHP_WORKERS", "1:2"));

    assertThat(nested(app, "run", "return 'worker ' . oxphp_worker_id();")).isEqualTo("worker 1");
  }

  @Test
  @Under.Processes
  void aCallEndsOnItsReleaseAndTheNextGoesToTheNewOne() {
    ReleaseTree site = new ReleaseTree();
    site.bootstrap(1, BeanIT.HELPERS + EXPOSE);
    site.bootstrap(site.build(), BeanIT.HELPERS + EXPOSE);
    App app = deploy(site.fixture(Mode.WORKER).java(ClientBeans.class).beanArchive());
    String release = "return 'release ' . RELEASE;";
    Latch latch = new Latch();
    app.run("bean('caller')->startStage('c', %s);".formatted(literal(latch.php() + release)));
    latch.awaitArrival();

    site.switchTo(2);
    Await.until("the new release", () -> app.run("echo RELEASE;").equals("2"));
    assertThat(nested(app, "run", release)).isEqualTo("release 2");
    latch.open();

    assertThat(outcome(app, "c")).startsWith("release 1null ");
    Metrics.await(app, "releases_finishing", 0);
    assertThat(nested(app, "run", release)).isEqualTo("release 2");
  }

  @Test
  void outsideWorkerModeACallSaysSo() {
    App app = deploy(fixture(Mode.TRADITIONAL).set("PHP_WORKERS", "2"));

    assertThat(nested(app, "run", "")).contains("NOT_RUN", "only in worker mode");
  }
}
