package dev.oxphp.it.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Ways of setting Spring Boot up, each of which needs a start of its own. */
@In.Spring
class SpringSetupsIT extends PhpTest {
  private static final Fixture WORKER = Fixture.snippets(Mode.WORKER);

  @Test
  void allMistakesAreReportedWithTheirFiles() {
    String said =
        refusalOf(
            Fixture.empty()
                .file("public/index.php", "")
                .file("microprofile-config.properties", "PHP_WORKERS=1")
                .set("QUEUE_CAPACITY", "none")
                .onClassPath("application-live.yaml", "oxphp.workerModeEnabled: maybe")
                .spring(
                    "",
                    """
            spring.profiles.active: live
            limit: -1
            oxphp:
              php-workers: 8:2
              worker-mode-enabled: false
              worker-max-requests: ${limit}
              async-workers: ${missing}
              php-job.nightly.instances: 1
              php-wrokers: 1
            """));

    assertThat(said)
        .contains(
            "PHP_WORKERS=8:2 (application.yaml)",
            "QUEUE_CAPACITY=none (application.properties)",
            "WORKER_MODE_ENABLED=maybe (application-live.yaml)",
            "WORKER_MAX_REQUESTS=-1 (application.yaml)",
            "ASYNC_WORKERS=${missing} (application.yaml)",
            "PHP_JOB_NIGHTLY_INSTANCES=1 (application.yaml)",
            "oxphp.php-wrokers",
            "This file is not read")
        .doesNotContain("\tat ");
  }

  @Test
  void fromAnIdePhpFollowsTheBuildAndRunsBesideADispatcherWithAPrefix() throws IOException {
    App site =
        deploy(
            WORKER
                .bootstrap(SpringIT.PRICES)
                .onClassPath("static/site.css", "style")
                .spring(
                    "unpacked",
                    """
        spring.profiles.active: pages
        spring.mvc.servlet.path: /api"""));
    Path root = Path.of(site.run("echo $_SERVER['DOCUMENT_ROOT'];"));
    assertThat(root).endsWith(Path.of("target/oxphp/1/php/public"));
    Path built = root.resolve("../../../../classes/php/public").normalize();
    site.run("file_put_contents($_SERVER['DOCUMENT_ROOT'] . '/upload.txt', 'kept');");
    Files.writeString(built.resolve("new.txt"), "edited");

    Await.until("the edit", () -> site.php("").path("/new.txt").send().text().equals("edited"));
    assertThat(built.resolve("upload.txt")).doesNotExist();
    assertThat(site.get("/upload.txt").ok()).isEqualTo("kept");
    assertThat(site.get("/new.txt").ok()).isEqualTo("edited");
    assertThat(site.get("/api/open/price?of=pen").ok()).isEqualTo("3");
    assertThat(site.get("/api/open/all/site.css").ok()).isEqualTo("style");
    assertThat(site.get("/api/open/all/public/new.txt").status()).isEqualTo(404);
    assertThat(
            site.php("echo file_get_contents('php://input');")
                .method("PUT")
                .form("a=1")
                .send()
                .ok())
        .isEqualTo("a=1");
  }

  @Test
  void aFiltersRequestScopedBeanLastsUntilPhpIsDone() {
    App site = deploy(WORKER.spring("", "spring.profiles.active: pages"));
    Latch latch = new Latch();
    String tenant = "OxPHP\\Jakarta\\Bean::named('tenant')";
    site.php(
            "oxphp_finish_request();"
                + latch.php()
                + "error_log('tenant: ' . "
                + tenant
                + "->name());")
        .header("X-Tenant", "late")
        .send()
        .ok();
    latch.open();
    site.php("").header("X-Tenant", "unused").send().ok();

    assertThat(expectInLog(site, "tenant: ")).contains("tenant: late");
    Await.until(
        "both beans to be destroyed",
        () ->
            List.of(site.run("echo implode(' ', " + tenant + "->closed());").split(" "))
                .containsAll(List.of("late", "unused")));
  }

  @Test
  void aSlowRequestsCopyOfASessionUndoesNoLaterWrite() {
    App site =
        deploy(
            WORKER
                .file("php.ini", "session.save_handler = servlet")
                .set("PHP_WORKERS", "2")
                .spring("session", "spring.profiles.active: map"));
    String count = "session_start(); echo $_SESSION['n'] = ($_SESSION['n'] ?? 0) + 1;";
    String cookies = site.php(count).send().cookies();
    Latch latch = new Latch();
    var slow =
        site.php(count + "session_write_close();" + latch.php())
            .header("Cookie", cookies)
            .sendAsync();
    latch.awaitArrival();
    site.php(count).header("Cookie", cookies).send().ok();
    latch.open();

    assertThat(slow.join().ok()).isEqualTo("2");
    assertThat(site.php(count).header("Cookie", cookies).send().ok()).isEqualTo("4");
  }

  @Test
  void twoApplicationsAtTheRootKeepTheirFilesApartAndSayWhatTheyLack() {
    String folder = "echo dirname($_SERVER['DOCUMENT_ROOT']);";
    App blog = deploy("blog", WORKER.set("JAKARTA_DATASOURCES", "none").spring("", ""));

    assertThat(deploy("wiki", WORKER.spring("", "")).run(folder))
        .endsWith("/.local/share/oxphp/wiki/php");
    assertThat(blog.run(folder)).endsWith("/.local/share/oxphp/blog/php");
    assertThat(
            blog.run(
                """
        try { new PDO('jakarta:none'); } catch (PDOException $e) { echo $e->getMessage(); }
        try { OxPHP\\Jakarta\\Transaction::run(fn () => 1); } catch (Exception $e) { echo $e->getMessage(); }"""))
        .contains("Spring has no DataSource \"none\"", "no transaction manager");
  }

  @Test
  void anOpenFolderOpensItsIndexUnlessARuleNamesThat() {
    App site =
        deploy(
            Fixture.empty()
                .set("PHP_WORKERS", "1")
                .file("public/index.php", "home")
                .file("public/other.php", "SECRET")
                .file("public/open/office/index.php", "SECRET")
                .spring("security", "spring.profiles.active: secured"));

    assertThat(site.get("/").ok()).isEqualTo("home");
    assertThat(site.get("/about").ok()).isEqualTo("home");
    for (String path : List.of("/other.php", "/open/office/", "/open/office/index.php/x")) {
      assertThat(site.get(path).status()).as(path).isEqualTo(401);
    }
  }

  @Test
  void pdoAndJpaShareOneTransactionAndActuatorHasEverySeries() {
    App site =
        deploy(
            WORKER
                .set("JAKARTA_DATASOURCES", "dataSource")
                .set("METRICS_PATH", "/metrics")
                .spring(
                    "jdbc jpa actuator",
                    """
        spring.profiles.active: jpa
        spring.datasource.hikari.maximum-pool-size: 1
        server.forward-headers-strategy: framework
        management.endpoints.web.exposure.include: prometheus"""));

    SpringTransactions.bothRowsOrNeither(site);
    SpringTransactions.theSessionIsResetAfterwards(site);
    assertThat(Metrics.parse(site.get("/actuator/prometheus").ok()).series().keySet())
        .containsAll(Metrics.of(site).series().keySet());
    assertThat(site.request("/metrics").header("X-Forwarded-For", "127.0.0.1").send().status())
        .isEqualTo(403);
  }

  @Test
  void aControllerCanCallPhpDuringAGracefulShutdown() {
    App site =
        deploy(
            WORKER
                .bootstrap(SpringIT.PRICES)
                .set("DRAIN_TIMEOUT_SECONDS", "300")
                .spring(
                    "",
                    """
        spring.profiles.active: pages
        spring.lifecycle.timeout-per-shutdown-phase: 10m"""));
    Latch latch = new Latch();
    var held = site.request("/open/held?latch=" + latch.folder()).sendAsync();
    latch.awaitArrival();

    CompletableFuture<Void> stop = CompletableFuture.runAsync(() -> undeploy(site));
    site.log().await("Commencing graceful shutdown");
    latch.open();

    assertThat(held.join().ok()).isEqualTo("3");
    stop.join();
  }
}
