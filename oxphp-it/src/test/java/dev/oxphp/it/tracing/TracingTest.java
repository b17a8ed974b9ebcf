package dev.oxphp.it.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Request;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.tracing.OtlpReceiver.Received;
import dev.oxphp.it.tracing.OtlpReceiver.Trace;
import io.opentelemetry.proto.trace.v1.Span.SpanKind;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds with any {@code OpenTelemetry}. A subclass deploys {@link #FIXTURE} as the app. */
abstract class TracingTest extends PhpTest {
  static final String CLIENT = "00f067aa0ba902b7";
  static final String USE = "use OxPHP\\Jakarta\\{Bean, JavaException, Span, Transaction};\n";

  static final Fixture FIXTURE =
      Fixture.snippets(Mode.WORKER)
          .java(TracedBeans.class)
          .beanArchive()
          .set("RUNTIME_HOOKS", "java")
          .set("ASYNC_WORKERS", "1")
          .bootstrap(
              """
              OxPHP\\Jakarta\\Span::start('boot')->end();
              OxPHP\\Jakarta\\Service::expose('page', new class {
                  function render() { return OxPHP\\Jakarta\\Span::traceparent(); }
                  function later() { return 'done'; }
              });
              """);

  OtlpReceiver receiver;
  String id;

  @BeforeAll
  void startTheReceiver() throws IOException {
    receiver = new OtlpReceiver();
  }

  @AfterAll
  void stopTheReceiver() {
    stopTheApp();
    receiver.close();
  }

  abstract void stopTheApp();

  @BeforeEach
  void newTrace() {
    id = UUID.randomUUID().toString().replace("-", "");
  }

  Request traced(String code) {
    return app.php(USE + code).header("traceparent", "00-" + id + "-" + CLIENT + "-01");
  }

  /** Waits for the three spans that each request has, and this many more. */
  Trace trace(int more) {
    return receiver.await(id, 3 + more);
  }

  static String belowPhp(Trace trace) {
    return trace.below(trace.named("php").id());
  }

  @Test
  void oneTraceGoesFromTheClientThroughPhpToTheBean() {
    Response response =
        traced(
                """
                $span = Span::start('cart', ['items' => 3, 'gift' => true, 'note' => null]);
                $span->setAttribute('total', 9.5);
                $span->setAttribute('tier', "g\\xffld");
                echo Bean::named('shop')->price('secret'), ' ', Span::traceparent(), ' ';
                $span->end();
                try { Bean::named('shop')->refuse('secret'); } catch (JavaException) {}
                echo Span::headers()['traceparent'], ' ', $_SERVER['TRACEPARENT'];
                error_log('in the cart');
                """)
            .path("/cart;jsessionid=secret?token=secret")
            .header("Cookie", "a=secret")
            .send();

    String text = response.ok();
    Trace trace = trace(4);
    String route = app.contextPath() + "/index.php";
    assertThat(trace.below(CLIENT))
        .isEqualTo("GET " + route + "(php(cart(shop.price(lookup)), shop.refuse), queue)");
    assertThat(text)
        .isEqualTo(
            "%s 00-%1$s-%s-01 00-%1$s-%s-01 00-%1$s-%3$s-01"
                .formatted(id, trace.named("cart").id(), trace.named("php").id()));
    Received server = trace.named("GET " + route);
    assertThat(server.kind()).isEqualTo(SpanKind.SPAN_KIND_SERVER);
    assertThat(server.attributes())
        .containsEntry("url.path", app.contextPath() + "/cart")
        .containsEntry("http.response.status_code", 200L);
    assertThat(trace.named("cart").attributes())
        .isEqualTo(Map.of("items", 3L, "gift", true, "total", 9.5, "tier", "g\uFFFDld"));
    assertThat(trace.spans())
        .filteredOn(span -> span.error() != null)
        .map(span -> span.attributes().get("error.type"))
        .containsExactly("java.lang.IllegalStateException");
    assertThat(trace.toString()).doesNotContain("secret");
    assertThat(app.log().await("in the cart"))
        .contains(
            "\"request_id\":\"%s\",\"trace_id\":\"%s\""
                .formatted(response.header("X-Request-ID"), id));
  }

  @Test
  void aCallIntoPhpContinuesItsCallersTrace() {
    String text =
        traced("echo Bean::named('shop')->render(); Bean::named('shop')->renderLater();")
            .send()
            .ok();

    Trace trace = trace(9);
    assertThat(trace.below(trace.named("shop.render").id())).isEqualTo("page.render(php, queue)");
    assertThat(trace.below(trace.named("shop.renderLater").id()))
        .isEqualTo("lookup, page.later(php, queue)");
    assertThat(trace.spans())
        .filteredOn(span -> text.equals("00-%s-%s-01".formatted(id, span.id())))
        .map(Received::parent)
        .containsExactly(trace.named("page.render").id());
  }

  @Test
  void eachFiberNestsItsOwnSpans() {
    traced(
            """
            $all = Span::start('all');
            $fibers = array_map(fn ($name) => new Fiber(function () use ($name) {
                $span = Span::start($name);
                Fiber::suspend();
                Bean::named('shop')->price($name);
                $span->end();
            }), ['a', 'b']);
            foreach ($fibers as $fiber) { $fiber->start(); }
            Span::start('between')->end();
            foreach ($fibers as $fiber) { $fiber->resume(); }
            $all->end();
            """)
        .send()
        .ok();

    assertThat(belowPhp(trace(8)))
        .isEqualTo("all(a(shop.price(lookup)), b(shop.price(lookup)), between)");
  }

  @Test
  void requestsThatOverlapCannotTouchEachOthersSpans() {
    Latch latch = new Latch();
    String first = id;
    CompletableFuture<Response> held =
        traced(
                "$outer = $span = Span::start('first');"
                    + latch.suspending()
                    + "Span::start('inner')->end(); $span->end();")
            .sendAsync();
    latch.awaitArrival();
    newTrace();

    traced("$outer->fail('no'); $outer->end(); Span::start('second')->end();").send().ok();
    latch.open();

    held.join().ok();
    assertThat(belowPhp(trace(1))).isEqualTo("second");
    Trace trace = receiver.await(first, 5);
    assertThat(belowPhp(trace)).isEqualTo("first(inner)");
    assertThat(trace.named("first").error()).isNull();
  }

  @Test
  void anAsyncTaskIsPartOfItsRequestsTrace() {
    traced(
            """
            oxphp_async_await(oxphp_async(function () {
                Span::start('task');
                Bean::named('shop')->price('a');
                error_log('in the task');
            }));
            """)
        .send()
        .ok();

    assertThat(belowPhp(trace(3))).isEqualTo("task(shop.price(lookup))");
    assertThat(app.log().await("in the task")).contains("\"trace_id\":\"" + id);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "200 |             | exit;",
        "500 | error       | throw new Exception('secret');",
        "504 | timed_out   | set_time_limit(1); while (true);",
        "502 | worker_died | posix_kill(getmypid(), 9);"
      })
  void aSpanThatIsLeftOpenEndsWithItsRequest(long status, String cause, String ending) {
    allowInLog("secret", "Maximum execution time", "A worker's process died");

    traced("Span::start('left')->fail(new LogicException('told'));" + ending).send();

    Trace trace = trace(1);
    assertThat(trace.named("left").error()).isEqualTo("told");
    assertThat(trace.named("left").attributes())
        .isEqualTo(Map.of("oxphp.unfinished", true, "error.type", "LogicException"));
    assertThat(trace.named("php").attributes().get("error.type")).isEqualTo(cause);
    assertThat(trace.spans())
        .map(span -> span.attributes().get("http.response.status_code"))
        .contains(status);
    assertThat(trace.toString()).doesNotContain("secret");
    if (cause != null) {
      app.log().await(status == 502 ? "process died" : "Fatal error", "\"trace_id\":\"" + id);
    }
  }

  @Test
  void hugeTextsAreCutAndThrowNothing() {
    traced(
            """
            $huge = str_repeat('é', 3_000_000);
            $span = Span::start($huge, array_fill_keys(array_map(fn ($n) => "a$n", range(1, 2000)), $huge));
            $span->fail($huge);
            """)
        .send()
        .ok();

    String cut = "é".repeat(1023) + "…";
    Trace trace = trace(1);
    assertThat(trace.named(cut).error()).isEqualTo(cut);
    assertThat(trace.named(cut).attributes()).containsEntry("a32", cut).doesNotContainKey("a33");
    assertThat(trace.named("php").attributes()).containsKey("oxphp.dropped_attributes");
  }
}
