package dev.oxphp.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Request;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Under;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.http.HttpClient.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The response, where {@link DifferentialIT} can't compare it. */
@In.AllButJetty
@Under.Both
class ResponseIT extends PhpTest {
  static final String VERSIONS = "dev.oxphp.it.harness.App#versions";

  private static final String ECHO_ID = "echo oxphp_request_id();";

  ResponseIT() {
    super(Fixture.snippets(Mode.WORKER).set("QUEUE_WAIT_TIMEOUT_MS", "0"));
  }

  @ParameterizedTest
  @MethodSource(VERSIONS)
  void aWellFormedRequestIdIsKept(Version version) {
    String id = "Az09._-".repeat(9) + "x";
    Response response = over(version).php(ECHO_ID).header("X-Request-ID", id).send();

    assertThat(response.ok()).isEqualTo(id);
    assertThat(response.headers().allValues("X-Request-ID")).containsExactly(id);
  }

  @Test
  @In.WildFly
  @In.Standalone
  void moreCookiesThanOneListOfUndertowsTakesArriveInOrder() {
    String value = "v".repeat(80);

    Response response =
        app.php("for ($i = 0; $i < 350; $i++) setcookie(\"c$i\", '%s');".formatted(value)).send();

    assertThat(response.headers().allValues("Set-Cookie"))
        .isEqualTo(IntStream.range(0, 350).mapToObj(i -> "c" + i + "=" + value).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"http_response_code(101);", "http_response_code(1000);", "header('Status: ok');"})
  void aStatusThatNoResponseCanHaveGets500(String code) {
    assertThat(app.php(code).send().status()).isEqualTo(500);
    expectInLog(app, "a status that no response can have");
  }

  @Test
  void aHeaderWithNoValidNameIsDropped() {
    String code = "header('X Bad: 1'); header(': Bad'); header('Bad'); header('X-Good: 1');";

    assertThat(app.exchange(app.head("GET", "/", code) + "\r\n"))
        .startsWith("HTTP/1.1 200")
        .contains("X-Good: 1")
        .doesNotContain("X Bad", " Bad\r", "\nBad");
    expectInLog(app, "has no valid name");
  }

  @ParameterizedTest
  @MethodSource(VERSIONS)
  void aScriptsHeadersAndBytesArriveAndItsFramingDoesNot(Version version) {
    String code =
        """
        header('Transfer-Encoding: gzip'); header('Keep-Alive: 5'); header('Connection: close');
        setcookie('a', '1'); setcookie('b', '2'); http_response_code(201);
        echo str_repeat('x', 3 << 20);""";

    Response response = over(version).php(code).send();

    assertThat(response.status()).isEqualTo(201);
    assertThat(response.cookies()).isEqualTo("a=1; b=2");
    assertThat(response.body().length).isEqualTo(3 << 20);
    assertThat(response.header("Transfer-Encoding")).isNull();
    assertThat(response.header("Connection")).isEqualTo(version == Version.HTTP_2 ? null : "close");
  }

  @ParameterizedTest
  @MethodSource(VERSIONS)
  void aStreamKeepsItsLengthAndItsScriptGoesOnAfterThat(Version version) {
    Latch latch = new Latch();
    String code =
        "header('Content-Length: 4'); echo 'ab'; flush(); echo 'cd'; flush();"
            + latch.php()
            + "echo 'dropped'; flush(); error_log('went on ' . oxphp_request_id());";

    Response response = over(version).php(code).send();
    latch.open();

    assertThat(response.ok()).isEqualTo("abcd");
    assertThat(response.header("Content-Length")).isEqualTo("4");
    assertThat(response.header("Connection")).isNotEqualTo("close");
    over(version).log().await("went on " + response.header("X-Request-ID"));
    over(version).log().await("beyond its Content-Length", response.header("X-Request-ID"));
  }

  @ParameterizedTest
  @MethodSource(VERSIONS)
  void aResponseThatMayHaveNoBodyHasNoneEvenIfItIsFlushed(Version version) {
    App client = over(version);

    for (String code : List.of("echo 'body';", "flush();", "header('Content-Length: 4');")) {
      assertThat(client.php(code + "echo 'body';").method("HEAD").send().ok()).as(code).isEmpty();
    }
    for (int status : List.of(204, 304)) {
      Response response =
          client.php("http_response_code(" + status + "); echo 'body'; flush();").send();
      assertThat(response.status()).isEqualTo(status);
      assertThat(response.body()).isEmpty();
    }
  }

  @Test
  void aRequestWhoseClientLeftWhileItWasQueuedRuns() throws IOException {
    Latch latch = new Latch();
    var running = app.hold(latch, latch.php());
    String cron = "error_log('cron ran with ' . $_POST['a']);";
    String form = "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 3\r\n";
    Socket client = app.connect(app.head("POST", "/", cron) + form + "\r\na=1");
    Metrics.await(app, "queue_depth", 1);

    App.hangUp(client);
    Metrics.await(app, "queue_depth", 1);
    latch.open();

    running.join().ok();
    app.log().await("cron ran with 1");
  }

  @ParameterizedTest
  @MethodSource(VERSIONS)
  void aContentTypeWithAnEmptyCharsetIsSent(Version version) {
    assertThat(over(version).run("header('Content-Type: text/html;charset='); echo 'page';"))
        .isEqualTo("page");
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() {
    String code = "echo '<', $_GET['n'], '>';";
    String keptAlive =
        app.head("GET", "/?n=%d", code).replace("Connection: close\r\n", "") + "\r\n";

    assertThat(
            app.exchange(
                keptAlive.formatted(1)
                    + keptAlive.formatted(2)
                    + app.head("GET", "/?n=3", code)
                    + "\r\n"))
        .containsSubsequence("<1>", "<2>", "<3>");
  }

  static Stream<String> badIds() {
    return Stream.of("", "a b", "<b>", "x".repeat(65));
  }

  @ParameterizedTest
  @MethodSource("badIds")
  void anyOtherRequestIdIsReplaced(String id) {
    Response response = app.php(ECHO_ID).header("X-Request-ID", id).send();

    assertThat(response.header("X-Request-ID"))
        .matches("[A-Za-z0-9._-]{1,64}")
        .isEqualTo(response.ok())
        .isNotEqualTo(app.run(ECHO_ID));
  }

  @Test
  void headerBytesAreNeverReEncoded() {
    String code = "header('X-Out: ' . $_SERVER['HTTP_X_IN']);";
    String bytes = new String("Київ".getBytes(UTF_8), ISO_8859_1);

    assertThat(app.exchange(app.head("GET", "/", code) + "X-In: " + bytes + "\r\n\r\n"))
        .contains("X-Out: " + bytes + "\r\n");
  }

  @ParameterizedTest
  @CsvSource({"HEAD, 200", "GET, 204", "GET, 304"})
  void noBodyIsSentWhereNoneIsAllowed(String method, int status) {
    String code = "http_response_code(" + status + "); echo 'body';";

    assertThat(app.exchange(app.head(method, "/", code) + "\r\n"))
        .startsWith("HTTP/1.1 " + status)
        .endsWith("\r\n\r\n")
        .doesNotContain("body");
  }

  @Test
  void aSlowClientDoesNotHoldTheWorker() throws IOException {
    String large = "for ($i = 0; $i < 32; $i++) { echo str_repeat('x', 1 << 20); }";

    try (Socket slow = app.connect(app.head("GET", "/", large) + "\r\n")) {
      assertThat(slow.getInputStream().read()).isEqualTo('H');
      assertThat(app.run("echo 'served';")).isEqualTo("served");
      assertThat(slow.getInputStream().transferTo(OutputStream.nullOutputStream()))
          .isGreaterThan(32 << 20);
    }
  }

  @Test
  void concurrentClientsEachGetTheirOwnAnswer() {
    Fixture pool =
        Fixture.snippets(Mode.WORKER).set("PHP_WORKERS", "4").set("QUEUE_WAIT_TIMEOUT_MS", "0");
    String code =
        "header('X-N: ' . $_GET['n']); echo str_repeat($_POST['n'] . ' ', $_COOKIE['n']);";

    List<Version> versions = App.versions();
    versions.forEach(version -> over(version, pool).run(""));
    for (int round = 0; round < 20; round++) {
      App client = over(versions.get(round % versions.size()), pool);
      Map<Integer, CompletableFuture<Response>> answers = new HashMap<>();
      for (int n = round * 50; n < (round + 1) * 50; n++) {
        Request request =
            client.php(code).path("/?n=" + n).form("n=" + n).header("Cookie", "n=" + n);
        answers.put(n, request.sendAsync());
      }
      answers.forEach(
          (n, answer) -> {
            assertThat(answer.join().ok()).isEqualTo((n + " ").repeat(n));
            assertThat(answer.join().header("X-N")).isEqualTo(n.toString());
          });
    }
  }

  @Test
  void aFullQueueGets529() {
    App narrow =
        deploy(
            Fixture.snippets(Mode.WORKER)
                .set("QUEUE_CAPACITY", "1")
                .set("QUEUE_WAIT_TIMEOUT_MS", "0"));
    Latch latch = new Latch();
    CompletableFuture<Response> running = narrow.php(latch.php()).sendAsync();
    latch.awaitArrival();

    CompletableFuture<Response> one = narrow.php("").sendAsync();
    CompletableFuture<Response> other = narrow.php("").sendAsync();
    Response refused = one.applyToEither(other, first -> first).join();
    latch.open();

    assertThat(refused.status()).isEqualTo(529);
    assertThat(refused.header("Retry-After")).matches("\\d+");
    assertThat(refused.header("X-Request-ID")).isNotBlank();
    assertThat(Stream.of(running, one, other).map(answer -> answer.join().status()))
        .containsExactlyInAnyOrder(200, 200, 529);
  }
}
