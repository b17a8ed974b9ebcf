package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request's garbage and callbacks never run, or print, in another request. */
@In.Standalone
class LeftoversIT extends PhpTest {
  private static final String COLLECT = "gc_collect_cycles(); echo 'clean';";

  LeftoversIT() {
    super(
        Fixture.snippets(Mode.WORKER)
            .bootstrap(
                """
                class Loud {
                    public $self;
                    function __construct() { $this->self = $this; }
                    function __invoke($text = '') { return $text; }
                    function __destruct() { echo 'secret'; }
                }
                class Deferred {
                    function __construct(public $last) {}
                    function __destruct() { ($this->last)(); }
                }"""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ob_start(new Loud());",
        "header_register_callback(new Loud());",
        "register_tick_function(new Loud());",
        "@assert_options(ASSERT_CALLBACK, new Loud());",
        "$_GET['a'] = new Loud();",
        "stream_context_set_default(['a' => ['b' => new Loud()]]);",
        "libxml_set_external_entity_loader(new Loud());",
        "$loud = new Loud(); oxphp_usleep(1); unset($loud);",
        """
        $cycle = new stdClass();
        $cycle->self = $cycle;
        $cycle->out = fopen('php://output', 'w');
        stream_filter_append($cycle->out, 'convert.base64-encode');
        fwrite($cycle->out, 's');"""
      })
  void aCycleThatARequestLetsGoOfLateIsStillItsOwn(String code) {
    app.run(code);

    assertThat(app.run(COLLECT)).isEqualTo("clean");

    app.run("@assert_options(ASSERT_CALLBACK, new Deferred(function () { %s }));".formatted(code));

    assertThat(app.run(COLLECT)).as("if a destructor does it in the reset").isEqualTo("clean");
  }

  @Test
  void soIsOneThatTakesThePlaceOfAnOlderObject() {
    app.run("$outer = new Loud(); $outer->self = null;");

    assertThat(app.run("$outer = null; new Loud();")).isEqualTo("secretsecret");
    assertThat(app.run(COLLECT)).isEqualTo("clean");
  }

  @Test
  void destructorsThatNeverStopLeavingObjectsCostTheWorker() {
    String count = "echo OxPHP\\Server\\Worker::current()->requestCount();";

    app.run(
        """
        function again($left) { $_GET['a'] = $left ? new Deferred(fn () => again($left - 1)) : 0; }
        again(100);""");

    assertThat(app.run(count)).isEqualTo("1");
  }

  @Test
  void aSuspendedRequestsTickFunctionDoesNotRunInItsNeighbour() {
    Latch latch = new Latch();
    String tick = "declare(ticks=1) { $a = 1; }";
    var held =
        app.hold(latch, "register_tick_function(fn () => print 't');" + latch.suspending() + tick);

    assertThat(app.run(tick)).isEmpty();
    latch.open();
    assertThat(held.join().ok()).startsWith("t");
  }
}
