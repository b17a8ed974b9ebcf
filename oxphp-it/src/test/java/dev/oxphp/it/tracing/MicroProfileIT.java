package dev.oxphp.it.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.MicroProfileWildFly;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.tracing.OtlpReceiver.Received;
import dev.oxphp.it.tracing.OtlpReceiver.Trace;
import io.opentelemetry.proto.trace.v1.Span.SpanKind;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** WildFly's own MicroProfile Telemetry and Health, which share one start of a second server. */
@In.WildFly
@Under.Processes
class MicroProfileIT extends TracingTest {
  private static final String SOURCE = "java:jboss/datasources/ExampleDS";

  private MicroProfileWildFly wildFly;

  @BeforeEach
  void startOnce() {
    if (wildFly == null) {
      Fixture shop =
          FIXTURE
              .set("JAKARTA_DATASOURCES", SOURCE)
              .set("otel.sdk.disabled", "false")
              .set("otel.exporter.otlp.protocol", "http/protobuf")
              .set("otel.bsp.schedule.delay", "20")
              .set("otel.metrics.exporter", "none")
              .set("otel.logs.exporter", "none");
      wildFly =
          new MicroProfileWildFly(
              receiver.endpoint(), Map.of("shop", shop, "plain", Fixture.snippets(Mode.WORKER)));
      app = wildFly.app("shop");
      assertThat(app.log().await("WFLYSRV002", " started ")).doesNotContain("with errors");
    }
  }

  @Override
  void stopTheApp() {
    if (wildFly != null) {
      wildFly.close();
    }
  }

  @Test
  void theHealthChecksShowOnWildFlysOwnEndpoint() {
    for (String probe : List.of("live", "ready", "started")) {
      JsonObject report = wildFly.management().get("/health/" + probe).json();
      assertThat(report.getJsonArray("checks"))
          .map(Object::toString)
          .containsOnlyOnce(
              """
              {"name":"oxphp-%s","status":"UP","data":{"context":"/shop","virtual_host":"default-host"}}"""
                  .formatted(probe));
    }
  }

  @Test
  void eachStatementHasASpanWithoutItsValues() {
    traced(
            """
            $pdo = new PDO('jakarta:%s');
            $pdo->exec('create table cards (name varchar(20) primary key, pin int)');
            Transaction::run(function () use ($pdo) {
                $pdo->prepare("insert into cards values (:name, 4711)")->execute(['name' => 'secret']);
                Bean::named('shop')->price('a');
            });
            $span = Span::start('again');
            try { $pdo->exec("update cards set pin = 'secret'"); } catch (PDOException) {}
            $span->end();
            """
                .formatted(SOURCE))
        .send()
        .ok();

    Trace trace = trace(7);
    assertThat(belowPhp(trace))
        .isEqualTo("COMMIT, CREATE, INSERT, again(UPDATE), shop.price(lookup)");
    Received insert = trace.named("INSERT");
    assertThat(insert.kind()).isEqualTo(SpanKind.SPAN_KIND_CLIENT);
    assertThat(insert.attributes())
        .containsEntry("db.query.text", "insert into cards values (:name, ?)")
        .containsEntry("db.system.name", "h2")
        .containsEntry("oxphp.datasource", SOURCE);
    assertThat(trace.named("UPDATE").attributes()).containsEntry("error.type", "22018");
    assertThat(trace.toString()).doesNotContain("secret");
  }

  @Test
  void anApplicationThatHasNotTurnedItOnIsNotTraced() {
    String text =
        wildFly
            .app("plain")
            .php(
                USE
                    + """
                    $span = Span::start('a', ['b' => 1]);
                    $span->setAttribute('c', 'd');
                    $span->fail(new Exception());
                    $span->end();
                    echo json_encode([Span::traceparent(), Span::headers(), isset($_SERVER['TRACEPARENT'])]);
                    try { Span::start('a', ['b' => []]); } catch (TypeError $e) { echo $e->getMessage(); }
                    error_log('not traced');
                    """)
            .header("traceparent", "00-" + id + "-" + CLIENT + "-01")
            .send()
            .ok();

    assertThat(text)
        .startsWith("[null,[],false]")
        .endsWith("must hold scalars or null, array given for \"b\"");
    assertThat(app.log().await("not traced")).doesNotContain("trace_id");
  }
}
