package dev.oxphp.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Prometheus;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Workspace;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A real Prometheus scrapes two WARs in one WildFly. */
@In.WildFly
class PrometheusIT extends PhpTest {
  private static final Fixture DYNAMIC =
      Fixture.snippets(Mode.WORKER)
          .set("PHP_WORKERS", "1:2")
          .set("PHP_WORKERS_IDLE_SECONDS", "1")
          .set("WORKER_STUCK_SECONDS", "2")
          .set("QUEUE_WAIT_TIMEOUT_MS", "0");

  /** They move with every request. */
  private static final List<String> TRAFFIC =
      List.of(
          "requests_total",
          "responses_by_status_total{status=\"2xx\"}",
          "responses_by_status_total{status=\"5xx\"}",
          "worker_requests_handled_total",
          "worker_soft_resets_total");

  private Prometheus prometheus;

  PrometheusIT() {
    super(Fixture.snippets(Mode.WORKER).set("WORKER_MAX_MEMORY_MIB", "32"));
  }

  @BeforeEach
  void startPrometheusOnce() {
    if (prometheus == null) {
      prometheus = new Prometheus(app, shared(DYNAMIC));
    }
  }

  @AfterAll
  void stopPrometheus() {
    if (prometheus != null) {
      prometheus.close();
    }
  }

  @Test
  void eachReasonToRecycleMovesOnlyItsOwnCounterInItsOwnWar() {
    allowInLog("PHP Fatal error");
    Metrics otherWar = prometheus.nextScrape(shared(DYNAMIC));
    Metrics seen = prometheus.nextScrape(app);

    app.run("OxPHP\\Server\\Worker::current()->scheduleExit();");
    seen = assertOneRecycle("scheduled", seen);

    app.run("$outer = str_repeat('x', 40 << 20);");
    seen = assertOneRecycle("max_memory", seen);

    for (int failures = 0; failures < 3; failures++) {
      app.php("eval('function strlen() {}');").send();
    }
    assertOneRecycle("error", seen);

    assertThat(prometheus.nextScrape(shared(DYNAMIC)).countedSince(otherWar)).isEmpty();
  }

  private Metrics assertOneRecycle(String reason, Metrics before) {
    assertThat(app.run("echo OxPHP\\Server\\Worker::current()->requestCount();")).isEqualTo("1");
    Metrics after = prometheus.nextScrape(app);
    assertThat(events(before, after))
        .isEqualTo(
            Map.of(
                "worker_recycles_total",
                1,
                "worker_recycles_by_reason_total{reason=\"" + reason + "\"}",
                1,
                "workers_spawned_total",
                1));
    return after;
  }

  @Test
  void aStuckRequestAndARetirementMoveOnlyTheirOwnCounters() {
    App dynamic = shared(DYNAMIC);
    Metrics atStart = prometheus.nextScrape(dynamic);
    Latch latch = new Latch();
    CompletableFuture<Response> held = dynamic.php(latch.php()).sendAsync();
    dynamic.log().await("Request is stuck");
    Metrics whileStuck = prometheus.nextScrape(dynamic);
    assertThat(events(atStart, whileStuck))
        .isEqualTo(Map.of("worker_stuck_total{worker_id=\"0\"}", 1));
    Await.until(
        "the alert",
        () -> !prometheus.query("ALERTS{alertname='OxphpWorkerStuck',worker_id='0'}").isEmpty());

    assertThat(dynamic.run("echo oxphp_worker_id();")).isEqualTo("1");
    dynamic.log().await("Idle worker retired");
    assertThat(events(whileStuck, prometheus.nextScrape(dynamic)))
        .isEqualTo(Map.of("workers_spawned_total", 1, "workers_retired_total", 1));

    latch.open();
    held.join().ok();
  }

  @Test
  void prometheusFindsAQuantileInTheBuckets() {
    app.run("usleep(60_000);");
    prometheus.nextScrape(app);

    String slowest = "histogram_quantile(1, oxphp_worker_request_duration_us_bucket{job='%s'})";
    assertThat(prometheus.query(slowest.formatted(app.contextPath())).values())
        .singleElement()
        .matches(micros -> micros >= 60_000);
  }

  /** Its only remarks are on names that existing dashboards rely on. */
  @Test
  void promtoolAcceptsTheOutput() throws Exception {
    Process promtool =
        new ProcessBuilder(Prometheus.program("promtool"), "check", "metrics")
            .redirectErrorStream(true)
            .start();
    try (OutputStream input = promtool.getOutputStream()) {
      input.write(app.get("/metrics").body());
    }

    assertThat(new String(promtool.getInputStream().readAllBytes(), UTF_8).lines())
        .isNotEmpty()
        .allMatch(
            remark ->
                remark.matches(
                        "oxphp_\\w+_us(_max)? metric names should not contain abbreviated units")
                    || remark.matches("oxphp_worker_requests_count .*\"_count\" suffix"));
    assertThat(promtool.waitFor()).as("the status for remarks; 1 is for errors").isEqualTo(3);
  }

  @Test
  void theAlertRulesPassTheirTests() {
    String tests = Prometheus.RULES.resolveSibling("alerts.test.yml").toString();

    assertThat(Workspace.output(Prometheus.program("promtool"), "test", "rules", tests))
        .contains("SUCCESS");
  }

  private static Map<String, Integer> events(Metrics before, Metrics after) {
    Map<String, Integer> moved = after.countedSince(before);
    TRAFFIC.forEach(moved::remove);
    return moved;
  }
}
