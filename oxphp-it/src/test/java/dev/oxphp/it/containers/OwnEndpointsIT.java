package dev.oxphp.it.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Our metrics and checks in the container's own MicroProfile endpoints. */
@In.Payara
@In.Liberty
class OwnEndpointsIT extends PhpTest {
  private static final Fixture WAR = Fixture.snippets(Mode.WORKER);

  /** More than Payara keeps of a histogram. */
  private static final int REQUESTS = 1100;

  private static final Pattern PUBLIC_SERIES =
      Pattern.compile(
          "\\w+\\{(("
              + "mp_scope=\"vendor\"|context=\"/(store|blog)\"|virtual_host=\"(server|default_host)\""
              + "|worker(_id)?=\"0\"|status=\"[1-5]xx\"|reason=\"[a-z_]+\"|le=\"([0-9.E]+|\\+Inf)\""
              + "|name=\"nightly\"),?)+} [0-9.E-]+");

  @Test
  void eachWarHasAllItsSeriesAndChecksThereUntilItsUndeploy() {
    App shop =
        deploy(
            "store",
            WAR.file("job.php", "<?php")
                .set("PHP_JOB_NIGHTLY_COMMAND", "job.php")
                .set("PHP_JOB_NIGHTLY_SCHEDULE", "@yearly"));
    App blog = deploy("blog", WAR.set("METRICS_PATH", "off"));
    App server = new App(shop.server(), "");
    for (int i = 0; i < REQUESTS; i++) {
      shop.run("");
    }
    blog.php("").path("/private/path?private=1").header("X-Request-Id", "private").send().ok();

    awaitRequests(server, context("/store"), REQUESTS);
    awaitRequests(server, context("/blog"), 1);
    Await.until(
        "the job's series, which come last",
        () ->
            seriesOf(server, context("/store"))
                .series()
                .containsKey("job_running{name=\"nightly\"}"));
    assertThat(seriesOf(server, context("/store")).series())
        .containsKeys(Metrics.of(shop).series().keySet().toArray(String[]::new))
        .containsEntry("request_duration_us_bucket{le=\"6.0E7\"}", (double) REQUESTS)
        .containsEntry("workers_current", 1.0);
    assertThat(checksOf(server, context("/store"))).containsExactly("live", "ready", "started");
    assertThat(checksOf(server, context("/blog"))).containsExactly("live", "ready", "started");
    assertThat(server.get("/metrics").ok().lines().filter(line -> line.startsWith("oxphp_")))
        .as("only figures, with labels from the settings, since anyone may read them")
        .allMatch(PUBLIC_SERIES.asMatchPredicate());

    undeploy(shop);

    assertThat(seriesOf(server, context("/store")).series()).isEmpty();
    assertThat(checksOf(server, context("/store"))).isEmpty();
    blog.run("");
    awaitRequests(server, context("/blog"), 2);

    deploy("store", WAR).run("");

    awaitRequests(server, context("/store"), 1);
    assertThat(checksOf(server, context("/store"))).hasSize(3);
  }

  @Test
  void aWarAtTheRootLeavesThoseEndpointsToTheContainer() {
    App root = new App(deploy(at("/")).server(), "");
    deploy("blog", WAR).run("");

    assertThat(root.run("echo $_SERVER['SCRIPT_NAME'];")).isEqualTo("/index.php");
    assertThat(root.get("/metrics").ok()).contains("jvm_uptime");
    awaitRequests(root, context("/"), 1);
    awaitRequests(root, context("/blog"), 1);
    assertThat(checksOf(root, context("/"))).hasSize(3);
    assertThat(checksOf(root, context("/blog"))).hasSize(3);
    assertThat(root.get("/health/ready").json().getJsonArray("checks")).hasSize(2);
  }

  /** Payara's watched folder deploys a WAR to all hosts, so it can't have this case. */
  @Test
  @In.Liberty
  void warsWithOnePathOnTwoHostsKeepTheirSeriesApart() {
    App first = deploy("twin", WAR);
    App second =
        deploy(
            at("/twin")
                .webFile(
                    "WEB-INF/ibm-web-bnd.xml",
                    """
                    <web-bnd xmlns="http://websphere.ibm.com/xml/ns/javaee" version="1.1">
                      <virtual-host name="second"/>
                    </web-bnd>"""));
    App server = new App(first.server(), "");
    String toSecond =
        first.head("GET", "/", "").replace("localhost", "second.test:" + server.server().port());
    first.run("");
    for (int i = 0; i < 2; i++) {
      assertThat(first.exchange(toSecond + "\r\n")).startsWith("HTTP/1.1 200");
    }

    awaitRequests(server, host("default_host"), 1);
    awaitRequests(server, host("second"), 2);
    assertThat(checksOf(server, host("second"))).hasSize(3);

    undeploy(second);

    assertThat(seriesOf(server, host("second")).series()).isEmpty();
    assertThat(checksOf(server, context("/twin"))).hasSize(3);
    first.run("");
    awaitRequests(server, context("/twin"), 2);
  }

  private static Fixture at(String contextPath) {
    return WAR.webFile(
            "WEB-INF/glassfish-web.xml",
            "<glassfish-web-app><context-root>%s</context-root></glassfish-web-app>"
                .formatted(contextPath))
        .webFile(
            "WEB-INF/ibm-web-ext.xml",
            """
            <web-ext xmlns="http://websphere.ibm.com/xml/ns/javaee" version="1.1">
              <context-root uri="%s"/>
            </web-ext>"""
                .formatted(contextPath));
  }

  private static void awaitRequests(App server, Label whose, double count) {
    Await.until(
        count + " requests of " + whose,
        () -> {
          var series = seriesOf(server, whose).series();
          return series.getOrDefault("requests_total", -1.0) == count
              && series.getOrDefault("request_duration_us_count", -1.0) == count;
        });
  }

  /** Without the labels that name the application. */
  private static Metrics seriesOf(App server, Label whose) {
    return Metrics.parse(
        server
            .get("/metrics")
            .ok()
            .lines()
            .filter(line -> line.contains(whose.name + "=\"" + whose.value + "\""))
            .map(line -> line.replaceAll("(context|virtual_host|mp_app)=\"[^\"]*\",?", ""))
            .collect(Collectors.joining("\n")));
  }

  private static List<String> checksOf(App server, Label whose) {
    return server.get("/health").json().getJsonArray("checks").stream()
        .map(check -> check.asJsonObject())
        .filter(check -> check.getJsonObject("data").getString(whose.name, "").equals(whose.value))
        .map(check -> check.getString("name").replace("oxphp-", ""))
        .sorted()
        .toList();
  }

  private record Label(String name, String value) {}

  private static Label context(String path) {
    return new Label("context", path);
  }

  private static Label host(String name) {
    return new Label("virtual_host", name);
  }
}
