package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Ports;
import dev.oxphp.it.harness.Response;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Moving metrics and health, turning them off, and choosing who may read them. */
class MonitoringSettingsIT extends PhpTest {
  private static final Fixture SNIPPETS = Fixture.snippets(Mode.WORKER);

  @Test
  @In.Tomcat
  @In.Standalone
  void aPathThatIsMovedOrOffIsTheApplications() {
    App own =
        deploy(
            SNIPPETS
                .set("METRICS_PATH", "/internal/figures")
                .set("HEALTH_PATH", "OFF")
                .set("INTERNAL_ALLOW_IPS", "192.0.2.0/24, 2001:db8::/32"));

    assertThat(own.php("echo 'PHP';").path("/metrics").send().ok()).isEqualTo("PHP");
    assertThat(own.php("echo 'PHP';").path("/health/ready").send().ok()).isEqualTo("PHP");
    assertThat(own.get("/internal/figures/status").status()).isEqualTo(403);
    assertThat(own.request("/internal/figures").header("X-Forwarded-For", "192.0.2.1").send())
        .returns(403, Response::status);
  }

  @Test
  @In.Tomcat
  void theyStayUnderTheContextPathWhenPhpIsUnderAPrefix() {
    App own =
        deploy(
            SNIPPETS.webXml(
                """
                <servlet>
                  <servlet-name>php</servlet-name>
                  <servlet-class>dev.oxphp.servlet.PhpServlet</servlet-class>
                </servlet>
                <servlet-mapping>
                  <servlet-name>php</servlet-name><url-pattern>/php/*</url-pattern>
                </servlet-mapping>"""));

    assertThat(own.php("echo 'PHP';").path("/php/metrics").send().ok()).isEqualTo("PHP");
    assertThat(Metrics.of(own).get("requests_total")).isEqualTo(1);
  }

  @Test
  void theInternalAddressHasThemAloneAndAnswersThroughADrain() {
    int port = Ports.free();
    App own =
        deploy(
            SNIPPETS
                .set("INTERNAL_ADDR", "127.0.0.1:" + port)
                .set("INTERNAL_ALLOW_IPS", "127.0.0.0/8")
                .set("QUEUE_WAIT_TIMEOUT_MS", "500")
                .set("DRAIN_TIMEOUT_SECONDS", "120"));
    assertThat(own.php("echo 'PHP';").path("/metrics").send().ok()).isEqualTo("PHP");
    assertThat(own.php("echo 'PHP';").path("/health").send().ok()).isEqualTo("PHP");
    assertThat(internal(own, port, "/").status()).isEqualTo(404);
    Latch latch = new Latch();
    CompletableFuture<Response> held = own.php(latch.php()).sendAsync();
    latch.awaitArrival();
    assertThat(own.php("echo 1;").send().status()).isEqualTo(529);

    CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> undeploy(own));

    Await.until("not ready", () -> internal(own, port, "/health/ready").status() == 503);
    assertThat(internal(own, port, "/health").text()).startsWith("{\"status\":\"DOWN\"");
    assertThat(internal(own, port, "/health/live").status()).isEqualTo(200);
    assertThat(own.php("echo 1;").send().status()).isEqualTo(503);
    assertThat(Metrics.parse(internal(own, port, "/metrics").ok()).series())
        .containsEntry("admission_refused_total{reason=\"shutting_down\"}", 1.0)
        .containsEntry("admission_refused_total{reason=\"wait_timeout\"}", 1.0)
        .containsEntry("admission_refused_total{reason=\"queue_full\"}", 0.0);
    latch.open();
    held.join().ok();
    stopped.join();
  }

  /** With a proxy's header, which only the default rule refuses. */
  private static Response internal(App app, int port, String path) {
    return app.request(path)
        .uri(URI.create("http://127.0.0.1:" + port + path))
        .header("X-Forwarded-For", "192.0.2.1")
        .send();
  }

  @Test
  void anInternalAddressThatIsTakenIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + taken.getLocalPort();

      assertThat(refusalOf(SNIPPETS.set("INTERNAL_ADDR", address)))
          .contains("INTERNAL_ADDR=" + address + ": Address already in use");
    }
  }
}
