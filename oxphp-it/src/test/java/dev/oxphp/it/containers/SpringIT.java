package dev.oxphp.it.containers;

import static dev.oxphp.it.harness.Descriptors.basic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.Multipart;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Request;
import dev.oxphp.it.harness.Response;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One boot jar with Spring Security, Actuator, a DataSource and the beans of oxphp-it/spring. */
@In.Spring
class SpringIT extends PhpTest {
  static final String PRICES =
      """
      OxPHP\\Jakarta\\Service::expose('prices', new class {
        function of(string $product): int { return strlen($product); }
        function later(string $product): int { return -strlen($product); }
        function stored(): string {
          try { return (new PDO('jakarta:dataSource'))->query('select 7')->fetchColumn(); }
          catch (Exception $e) { return $e->getMessage(); }
        }
      });""";

  private static final String USES = "use OxPHP\\Jakarta\\{Bean, Config, JavaException, Request};";
  private static final String PHP = "echo 'PHP';";

  SpringIT() {
    super(
        Fixture.snippets(Mode.WORKER)
            .bootstrap(PRICES + "$outer = OxPHP\\Jakarta\\Bean::named('desk')->user();")
            .file("public/open/both.txt", "PHP's")
            .file(
                "public/open/old/.htaccess",
                "RewriteEngine On\nRewriteRule ^list$ /admin/list.txt [L]")
            .file("public/admin/list.txt", "SECRET")
            .file(".env", "SECRET")
            .file("php.ini", "session.save_handler = servlet")
            .onClassPath("static/open/both.txt", "Spring's")
            .onClassPath("static/open/site.css", "style")
            .onClassPath("static/open/stray.php", "<?php // SECRET")
            .onClassPath("static/index.html", "welcome")
            .spring(
                "security actuator jdbc session tracing",
                """
            spring:
              profiles.active: secured,pages,jdbc,traced
              datasource.hikari.maximum-pool-size: 1
              session.jdbc.cleanup-cron: "-"
              mvc.hiddenmethod.filter.enabled: true
            management:
              endpoints.web.exposure.include: health,prometheus
              endpoint.health.show-components: always
            shop.name: Pens
            oxphp:
              jakarta-datasources: [dataSource]
              runtime-hooks: java
              early-hints: off
            """));
  }

  private Request as(String user, String code) {
    return app.php(USES + code).header("Authorization", basic(user));
  }

  private Response get(String path) {
    return app.php(PHP).path(path).send();
  }

  @Test
  void controllersAndStaticFilesAnswerBesidePhp() {
    assertThat(get("/open/price?of=pen").ok()).isEqualTo("3");
    assertThat(get("/open/later?of=pen").ok()).isEqualTo("-3");
    assertThat(get("/open/form").status()).isEqualTo(405);
    assertThat(get("/open/site.css").ok()).isEqualTo("style");
    assertThat(get("/open/both.txt").ok()).isEqualTo("PHP's");
    for (String path : List.of("/", "/about", "/open/missing.css", "/open/site.css/")) {
      assertThat(get(path).ok()).as(path).isEqualTo("PHP");
    }
    assertThat(
            app.php(USES + "echo Request::attribute('greeting');")
                .path("/open/forward")
                .send()
                .ok())
        .isEqualTo("hello");
    assertThat(
            app.php(PHP)
                .path("/open/x")
                .method("OPTIONS")
                .header("Origin", "http://localhost")
                .header("Access-Control-Request-Method", "PUT")
                .send()
                .ok())
        .isEqualTo("PHP");
  }

  @Test
  void springSendsNoPhpSourceAndNothingOfPhpsFolder() {
    assertThat(get("/open/all/open/site.css").ok()).isEqualTo("style");
    for (String path :
        List.of(
            "stray.php",
            "all/open/stray.php",
            "all/bootstrap.php",
            "all/.env",
            "all/public/admin/list.txt")) {
      assertThat(get("/open/" + path).text()).as(path).isIn("PHP", "Not Found\n");
    }
  }

  @Test
  void eachSideGetsItsOwnBodies() {
    Multipart large = new Multipart().field("name", "a").file("file", "f", new byte[1_500_000]);
    String form = "b=%7e&a=1&b=2&_method=DELETE";
    String input = "echo $_SERVER['REQUEST_METHOD'], file_get_contents('php://input');";

    assertThat(
            app.php("echo $_POST['name'], $_FILES['file']['size'];")
                .path("/open/x")
                .chunked()
                .multipart(large)
                .send()
                .ok())
        .isEqualTo("a1500000");
    assertThat(app.php(input).path("/open/x").method("PUT").form(form).send().ok())
        .isEqualTo("PUT" + form);
    assertThat(app.php(input).path("/open/x").form(form).send().ok())
        .startsWith("POST")
        .contains("_method=DELETE");
    assertThat(
            app.request("/open/upload")
                .multipart(new Multipart().field("name", "a").file("file", "f", new byte[3]))
                .send()
                .ok())
        .isEqualTo("a3");
    assertThat(app.request("/open/form").method("PUT").form("name=b").send().ok()).isEqualTo("b");
  }

  @Test
  void aFormNeedsItsCsrfTokenAndArrivesWithIt() {
    Response page = app.php(USES + "echo Request::attribute('_csrf')['token'];").send();
    String token = page.ok();
    Supplier<Request> post =
        () ->
            app.php("echo $_POST['a'], $_FILES['f']['size'] ?? '';")
                .header("Cookie", page.cookies());
    IntFunction<Multipart> upload =
        size ->
            new Multipart().field("_csrf", token).field("a", "1").file("f", "f", new byte[size]);

    assertThat(post.get().form("a=1").send().status()).isEqualTo(403);
    assertThat(post.get().form("a=1&_csrf=" + token).send().ok()).isEqualTo("1");
    assertThat(post.get().multipart(upload.apply(7)).send().ok()).isEqualTo("17");
    assertThat(post.get().path("/?_csrf=" + token).multipart(upload.apply(1_500_000)).send().ok())
        .isEqualTo("11500000");
    assertThat(post.get().chunked().multipart(upload.apply(1_100_000)).send().status())
        .isEqualTo(413);
    app.log().await("can't be searched for its CSRF token");
  }

  @Test
  void aFormIsUnchangedByTheSearchForItsToken() {
    Response page = app.php(USES + "echo Request::attribute('_csrf')['token'];").send();

    for (String fields : List.of("b=100%&a=%E4&b=%zz&c", "a=" + "x".repeat(3 << 20) + "&z=1")) {
      String form = "_csrf=" + page.ok() + "&" + fields;
      Request post = app.php("readfile('php://input');").header("Cookie", page.cookies());

      assertThat(post.form(form).send().ok().equals(form)).as("%.30s", fields).isTrue();
    }
  }

  @Test
  void aRequestIsOneTraceUnderSpringsSpan() {
    String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
    app.php(USES + "Bean::named('spans')->observe();")
        .header("traceparent", "00-" + trace + "-00f067aa0ba902b7-01")
        .send()
        .ok();
    Supplier<List<String>> spans =
        () ->
            app.run(USES + "echo implode(\"\\n\", Bean::named('spans')->of('" + trace + "'));")
                .lines()
                .toList();

    Await.until(
        "PHP's span under Spring's",
        () -> spans.get().stream().anyMatch(span -> span.matches("http get.* > php")));
    assertThat(spans.get())
        .allMatch(span -> span.startsWith("http get"))
        .anyMatch(span -> span.endsWith(" > php > spans.observe > observed"));
  }

  private Request inSession(String cookies, String code) {
    Request request = app.php(USES + "session_start();" + code);
    return cookies.isEmpty() ? request : request.header("Cookie", cookies);
  }

  @Test
  void springSessionKeepsWhatIsWrittenAfterTheResponse() {
    Latch latch = new Latch();
    String add =
        "$_SESSION['s'] = ($_SESSION['s'] ?? '') . '%s'; Bean::named('cart')->add('%1$s');";
    String cookies = inSession("", add.formatted("a")).send().cookies();
    inSession(cookies, add.formatted("b")).send().ok();
    inSession(cookies, "oxphp_stream_flush();" + add.formatted("c")).send().ok();
    inSession(
            cookies,
            add.formatted("d")
                + "oxphp_finish_request();"
                + latch.suspending()
                + add.formatted("e")
                + "session_write_close(); error_log('written late');")
        .send()
        .ok();
    latch.open();
    expectInLog(app, "written late");

    assertThat(cookies).startsWith("SESSION=");
    assertThat(inSession(cookies, "echo $_SESSION['s'], Bean::named('cart')->add('');").send().ok())
        .isEqualTo("abcdeabcde");
  }

  @Test
  void requestsOfOneSpringSessionTakeTurnsAndItsIdCanChange() {
    String old = inSession("", "$_SESSION['n'] = 0;").send().cookies();
    String cookies = inSession(old, "session_regenerate_id(); $_SESSION['n']++;").send().cookies();

    IntStream.range(0, 10)
        .mapToObj(n -> inSession(cookies, "oxphp_usleep(1000); $_SESSION['n']++;").sendAsync())
        .toList()
        .forEach(response -> response.join().ok());

    assertThat(inSession(cookies, "echo $_SESSION['n'];").send().ok()).isEqualTo("11");
    assertThat(inSession(old, "echo count($_SESSION);").send().ok()).isEqualTo("0");
  }

  @Test
  void phpKnowsTheUserAlsoOnceItStreams() {
    String code =
        """
        $role = fn () => (int) Request::isUserInRole('ADMIN');
        echo Request::userPrincipal(), $role(); oxphp_stream_flush(); echo $role(), Config::get('shop.name');""";

    assertThat(as("ann", code).send().ok()).isEqualTo("ann11Pens");
    assertThat(as("bob", code).send().ok()).isEqualTo("bob00Pens");
    assertThat(app.run(USES + code)).isEqualTo("00Pens");
  }

  @Test
  void aRuleHoldsForEachPathThatLeadsToItsPage() {
    for (String path :
        List.of(
            "/admin/x",
            "/index.php/admin/x",
            "/open/old/list",
            "/open/users/1",
            "/open/users/1/")) {
      assertThat(get(path).status()).as(path).isEqualTo(401);
      assertThat(as("bob", PHP).path(path).send().status()).as(path).isEqualTo(403);
      assertThat(as("ann", PHP).path(path).send().ok()).as(path).isIn("PHP", "SECRET");
    }
    assertThat(as("ann", PHP).path("/index.php/pay/x").send().header("Location"))
        .isEqualTo("https://127.0.0.1:443/pay/x");
  }

  @Test
  void aLoginOfOneFilterChainCountsForNothingInAnother() {
    assertThat(as("pat", PHP).path("/partner/x").send().ok()).isEqualTo("PHP");
    for (String path : List.of("/partner/x", "/index.php/partner/x")) {
      assertThat(as("ann", PHP).path(path).send().status()).as(path).isEqualTo(401);
    }
  }

  @Test
  void onlyMarkedMethodsCanBeCalledAndOnlyByThoseAllowed() {
    String code =
        """
        foreach ([['desk', 'safe', 'ann'], ['desk', 'till'], ['desk', 'unmarked'], ['dataSource', 'close']] as $call) {
          try { echo Bean::named($call[0])->{$call[1]}(...array_slice($call, 2)), ' '; }
          catch (Exception $e) { echo basename(strtr($e instanceof JavaException ? $e->getJavaClass() : $e::class, '.', '/')), ' '; }
        }""";
    String never = "BadMethodCallException InvalidArgumentException ";

    assertThat(as("ann", code).send().ok()).isEqualTo("opened opened " + never);
    assertThat(as("bob", code).send().ok())
        .isEqualTo("AuthorizationDeniedException SecurityException " + never);
  }

  @Test
  void aBeanSeesItsOwnRequestAndNoOther() {
    String code =
        """
        Bean::named('desk.Basket')->add('pen'); oxphp_usleep(1000);
        echo Bean::named('desk')->user(), Bean::named('desk')->header('X-Gift'), implode(Bean::named('desk.Basket')->add('ink'));""";
    List<String> users = List.of("ann", "bob");
    var responses =
        IntStream.range(0, 20)
            .mapToObj(n -> as(users.get(n % 2), code).header("X-Gift", "" + n).sendAsync())
            .toList();

    for (int n = 0; n < responses.size(); n++) {
      assertThat(responses.get(n).join().ok()).isEqualTo(users.get(n % 2) + n + n + "penink");
    }
    assertThat(
            app.run(
                USES
                    + "echo $outer, Bean::named('desk')->user(), implode(Bean::named('desk.Basket')->add('ink'));"))
        .isEqualTo("nobodyanonymousUserink");
  }

  @Test
  void afterItsResponseABeanKeepsTheUserAndLosesTheRequest() {
    Latch latch = new Latch();
    as(
            "ann",
            "oxphp_finish_request();"
                + latch.suspending()
                + """
        $seen = Bean::named('desk')->user() . implode(Bean::named('desk.Basket')->add('!'));
        try { $seen .= Bean::named('desk')->header('X-Gift'); } catch (RuntimeException $e) { $seen .= $e->getMessage(); }
        error_log("late: $seen");""")
        .header("X-Gift", "mine")
        .send();
    as("bob", PHP).header("X-Gift", "other").send().ok();
    latch.open();

    expectInLog(app, "late: annmine!The response is complete");
  }

  @Test
  void pdoAndBeansShareSpringsTransaction() {
    SpringTransactions.bothRowsOrNeither(app);
    SpringTransactions.theSessionIsResetAfterwards(app);
  }

  @Test
  void phpRunsNoSqlBehindTheBackOfItsCallersTransaction() {
    assertThat(get("/open/stored").ok()).isEqualTo("7");
    assertThat(get("/open/stored-in-transaction").ok()).contains("has a transaction");
  }

  @Test
  void actuatorHasOurMetricsAndHealthAndNobodyElseGetsThem() {
    app.run("");

    Await.until("a request in the metrics", () -> scrape().get("request_duration_us_count") > 0);
    assertThat(scrape().series())
        .containsEntry("workers_current", 1.0)
        .containsKeys("requests_total", "request_duration_us_bucket{le=\"100.0\"}");
    assertThat(
            app.get("/actuator/health")
                .json()
                .getJsonObject("components")
                .getJsonObject("oxphp")
                .getJsonObject("components"))
        .containsOnlyKeys("live", "ready", "started");
    assertThat(app.get("/actuator/prometheus").status()).isEqualTo(401);
    for (String path : List.of("/metrics", "/metrics/status", "/health")) {
      assertThat(as("bob", PHP).path(path).send().ok()).as(path).isEqualTo("PHP");
    }
  }

  private Metrics scrape() {
    return Metrics.parse(as("ann", "").path("/actuator/prometheus").send().ok());
  }
}
