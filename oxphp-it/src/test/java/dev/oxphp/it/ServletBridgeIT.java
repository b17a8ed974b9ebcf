package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.beans.JavaPages;
import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Workspace;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What PHP gets from any servlet container: the request, the settings and the session. */
@In.AllButJetty
class ServletBridgeIT extends PhpTest {
  static final String USE = "use OxPHP\\Jakarta\\{Request, Config}; ";
  static final String VISIT =
      "session_start(); echo $_SESSION['visits'] = ($_SESSION['visits'] ?? 0) + 1;";

  ServletBridgeIT() {
    super(fixture(Mode.WORKER));
  }

  static Fixture fixture(Mode mode) {
    return Fixture.snippets(mode)
        .set("PHP_WORKERS", "2")
        .set("QUEUE_WAIT_TIMEOUT_MS", "0")
        .set("SHOP_NAME", "Stationery")
        .java(JavaPages.class)
        .bootstrap(BeanIT.HELPERS + "ini_set('session.save_handler', 'servlet');");
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void theRequestAndTheSettingsCanBeReadInEveryMode(Mode mode) {
    App own = shared(fixture(mode));

    assertThat(
            own.run(
                USE
                    + """
                    echo json_encode([Request::userPrincipal(), Request::isUserInRole('member'),
                        Request::attribute('none'), Config::get('SHOP_NAME', 'x'), Config::get('none'),
                        Config::get('none', 'default')]), Request::contextPath();"""))
        .isEqualTo("[null,false,null,\"Stationery\",null,\"default\"]" + own.contextPath());
  }

  @Test
  void theRequestCanBeReadWhileTheResponseStreams() {
    assertThat(app.run(USE + "flush(); var_export(Request::isUserInRole('member'));"))
        .isEqualTo("false");
  }

  @Test
  @In.Tomcat
  void withoutCdiACallSaysSo() {
    assertThat(app.run("echo thrown(fn () => bean('any'));"))
        .startsWith("RuntimeException: This application has no CDI");
  }

  @Test
  void afterTheResponseOnlyCopiesCanBeRead() {
    Path file = Workspace.folder("late").resolve("result");
    app.run(
        USE
            + """
            oxphp_finish_request();
            file_put_contents('%s.new', implode("\\n", [thrown(fn () => Request::attribute('a')),
                thrown(fn () => Request::isUserInRole('a')), var_export(Request::userPrincipal(), true)]));
            rename('%<s.new', '%<s');"""
                .formatted(file));

    Await.until("the late answers", () -> Files.exists(file));
    String refusal =
        "RuntimeException: The response is complete, so the container's request can't be read\n";
    assertThat(file).hasContent(refusal + refusal + "NULL");
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void eachClientHasTheContainersSessionAndNoOtherCookie(Mode mode) {
    App own = shared(fixture(mode));
    Response first = own.php(VISIT).send();
    String other = own.php(VISIT).send().cookies();

    assertThat(first.cookies()).matches("JSESSIONID=[^;]+").isNotEqualTo(other);
    assertThat(run(own, first.cookies(), VISIT)).isEqualTo("2");
    assertThat(run(own, first.cookies(), VISIT)).isEqualTo("3");
    assertThat(run(own, other, VISIT)).isEqualTo("2");
    assertThat(first.cookies())
        .contains(run(own, first.cookies(), "session_start(); echo session_id();"));
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void requestsOfOneSessionTakeTurns(Mode mode) {
    App own = shared(fixture(mode));
    String cookie = own.php(VISIT).send().cookies();
    String slowly =
        "session_start(); $n = $_SESSION['visits']; oxphp_usleep(2000); $_SESSION['visits'] = $n + 1;";

    List<CompletableFuture<Response>> all =
        Stream.generate(() -> own.php(slowly).header("Cookie", cookie).sendAsync())
            .limit(20)
            .toList();
    all.forEach(response -> response.join().ok());

    assertThat(run(own, cookie, VISIT)).isEqualTo("22");
  }

  @Test
  void aClientOrScriptCannotChooseTheId() {
    String cookie = app.php(VISIT).send().cookies();
    String id = run(app, cookie, "session_start(); echo session_id();");

    assertThat(run(app, "PHPSESSID=" + id, VISIT)).isEqualTo("1");
    assertThat(app.run("session_id('" + id + "');" + VISIT)).isEqualTo("1");
    assertThat(run(app, "JSESSIONID=chosen", "session_start(); echo session_id();"))
        .isNotEqualTo("chosen");
  }

  @Test
  @In.Wars
  void anIdInALinkOpensNoSession() {
    String cookie = app.php(VISIT).send().cookies();
    String link = "/;jsessionid=" + cookie.substring("JSESSIONID=".length());
    String code =
        "try { @session_start(); } catch (Exception) {} echo json_encode($_SESSION ?? []);";

    assertThat(app.php(code).path(link).send().ok()).isEqualTo("[]");
    assertThat(app.php(code).path(link).header("Cookie", cookie).send().ok())
        .isEqualTo("{\"visits\":1}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void regeneratingTheIdChangesTheContainers(String deleteOld) {
    String old = app.php(VISIT).send().cookies();
    Response renewed =
        app.php(
                "session_start(); session_regenerate_id(%s); $_SESSION['visits'] = 10; echo session_id();"
                    .formatted(deleteOld))
            .header("Cookie", old)
            .send();

    assertThat(renewed.cookies())
        .matches("JSESSIONID=[^;]+")
        .contains(renewed.ok())
        .isNotEqualTo(old);
    assertThat(run(app, renewed.cookies(), VISIT)).isEqualTo("11");
    assertThat(run(app, old, VISIT)).isEqualTo("1");
  }

  @Test
  void aRequestThatKnowsOnlyTheOldIdSeesAndChangesNothingAndIsTold() {
    allowInLog("Failed to write session data", "another request changed its id");
    String old = app.php(VISIT).send().cookies();
    Latch latch = new Latch();
    CompletableFuture<Response> stale =
        app.php("session_start(['read_and_close' => true]);" + latch.php() + VISIT)
            .header("Cookie", old)
            .sendAsync();
    latch.awaitArrival();
    String renewed =
        app.php("session_start(); session_regenerate_id(); $_SESSION['visits'] = 10;")
            .header("Cookie", old)
            .send()
            .cookies();
    latch.open();

    assertThat(stale.join().ok()).isEqualTo("1");
    app.log().await("The session has ended, or another request changed its id");
    assertThat(run(app, renewed, VISIT)).isEqualTo("11");
  }

  @Test
  void aSessionCanBeDestroyedReopenedAndNamed() {
    String cookie = app.php(VISIT).send().cookies();

    assertThat(run(app, cookie, "session_name('other');" + VISIT)).isEqualTo("1");
    assertThat(run(app, cookie, "session_start(); session_write_close();" + VISIT)).isEqualTo("2");
    run(app, cookie, "session_start(); session_destroy();");
    assertThat(run(app, cookie, VISIT)).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"oxphp_finish_request();", "flush();"})
  void aSessionIsWrittenAfterTheResponseHasGone(String send) {
    assertEachLateWriteLasts(app, send);
  }

  static void assertEachLateWriteLasts(App app, String send) {
    String cookie = app.php(VISIT).send().cookies();
    String code =
        "session_start(); echo $_SESSION['visits']; %s $_SESSION['visits']++;".formatted(send);
    for (int visits = 1; visits <= 100; visits++) {
      assertThat(run(app, cookie, code)).isEqualTo(Integer.toString(visits));
    }
  }

  @Test
  void aSessionIsWrittenAfterAHangUp() throws IOException {
    String cookie = app.php(VISIT).send().cookies();
    String endless =
        "session_start(); $_SESSION['visits'] = 10; while (true) { echo 'more'; flush(); usleep(1000); }";
    try (Socket client =
        app.connect(app.head("GET", "/", endless) + "Cookie: " + cookie + "\r\n\r\n")) {
      assertThat(client.getInputStream().read()).isPositive();
    }

    assertThat(run(app, cookie, VISIT)).isEqualTo("11");
  }

  @Test
  void aStrictHandlerAroundItKeepsTheContainersId() {
    String strict =
        """
        ini_set('session.use_strict_mode', '1');
        session_set_save_handler(new class extends SessionHandler {
            function validateId($id): bool { return $this->read($id) !== ''; }
        });""";
    Response first =
        app.php(strict + "session_start(); $_SESSION['visits'] = 1; echo session_id();").send();
    Response renewed =
        app.php(strict + "session_start(); session_regenerate_id(true);")
            .header("Cookie", first.cookies())
            .send();

    assertThat(first.cookies()).matches("JSESSIONID=[^;]+").contains(first.ok());
    assertThat(renewed.cookies()).matches("JSESSIONID=[^;]+").isNotEqualTo(first.cookies());
    assertThat(run(app, renewed.cookies(), strict + VISIT)).isEqualTo("2");
  }

  @ParameterizedTest
  @CsvSource({"servlet, files", "files, servlet"})
  void oneSaveHandlerNeverGetsAnothersData(String first, String second) {
    String code =
        """
        ini_set('session.save_handler', '%s');
        session_set_save_handler(new class extends SessionHandler {
            function close(): bool { return true; }
        });
        session_start();
        session_write_close();
        ini_set('session.save_handler', '%s');
        session_id('second'); // The files handler refuses some of a container's ids.
        session_start();
        try { (new SessionHandler())->open('', 'a'); } catch (Error $e) { echo $e->getMessage(); }""";

    assertThat(app.run(code.formatted(first, second)))
        .isEqualTo("Cannot call default session handler");
  }

  @Test
  void aSessionThatIsTooLargeKeepsItsOldData() {
    String cookie = app.php(VISIT).send().cookies();
    allowInLog("Failed to write session data");

    run(app, cookie, "session_start(); $_SESSION['big'] = str_repeat('a', 4_000_000);");

    expectInLog(app, "More than 4000000 bytes");
    assertThat(run(app, cookie, VISIT)).isEqualTo("2");
  }

  static String run(App app, String cookie, String code) {
    return app.php(code).header("Cookie", cookie).send().ok();
  }
}
