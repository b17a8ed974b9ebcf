package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.Multipart;
import dev.oxphp.it.harness.PhpTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The least that must work in every container. */
@In.Standalone
@In.EveryContainer
@In.Spring
class SmokeIT extends PhpTest {
  @Test
  void theHelloExampleCountsItsRequests() {
    App hello = deploy(Fixture.example("hello").set("PHP_WORKERS", "1"));

    assertThat(hello.get("/").ok()).contains("Hello, World!", "<dt>Requests</dt><dd>1</dd>");
    assertThat(hello.get("/").ok())
        .contains("<dt>Requests</dt><dd>2</dd>", "href=\"" + hello.contextPath() + "/style.css");
    assertThat(hello.get("/style.css").header("Content-Type")).startsWith("text/css");
  }

  @ParameterizedTest
  @EnumSource
  void theReadyWarTakesAnUploadAndOutlivesAFatalError(Mode mode) {
    App ready = shared(Fixture.snippets(mode).addedToReadyWar());

    assertThat(ready.php("no_such_function();").send().status()).isEqualTo(500);
    expectInLog(ready, "no_such_function");
    assertThat(
            ready
                .php("echo $_GET['a'], $_POST['b'], $_FILES['c']['size'];")
                .path("/?a=1")
                .multipart(new Multipart().field("b", "2").file("c", "c.bin", new byte[3]))
                .send()
                .ok())
        .isEqualTo("123");
  }

  @Test
  @In.Jetty
  void aSessionThatHasLeftJettysCacheIsStillWrittenAndDestroyed() {
    App ready = shared(Fixture.snippets(Mode.WORKER).addedToReadyWar());
    String start = "ini_set('session.save_handler', 'servlet'); session_start();";
    for (String late : List.of("$_SESSION['a'] = 'late';", "session_destroy();")) {
      Latch latch = new Latch();
      Latch done = Latch.marker();
      String code =
          "%s $_SESSION['a'] = 'early'; session_write_close(); session_start();".formatted(start)
              + ("oxphp_finish_request();" + latch.php() + late + "session_write_close();")
              + done.php();
      String cookie = ready.php(code).send().cookies();
      ready.get("/health").ok(); // Time for Jetty to let go; the test passes without that too.
      latch.open();
      done.awaitArrival();

      assertThat(ServletBridgeIT.run(ready, cookie, start + "echo $_SESSION['a'] ?? 'none';"))
          .isEqualTo(late.contains("late") ? "late" : "none");
    }
  }
}
