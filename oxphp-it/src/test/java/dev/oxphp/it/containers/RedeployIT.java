package dev.oxphp.it.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Under;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@In.EveryContainer
@In.Spring
@Under.Processes
class RedeployIT extends PhpTest {
  private static final String NOTE = "dirname($_SERVER['DOCUMENT_ROOT']) . '/note.txt'";

  private static Fixture version(int number) {
    return Fixture.snippets(Mode.WORKER)
        .bootstrap("const VERSION = " + number + ";")
        .set("DRAIN_TIMEOUT_SECONDS", "300");
  }

  @Test
  void theOldWarFinishesItsRequestsAndTheNewOneFindsItsFiles() throws IOException {
    App old = deploy("shop", version(1));
    long worker =
        Long.parseLong(old.run("file_put_contents(" + NOTE + ", 'kept'); echo getmypid();"));
    Latch latch = new Latch();
    var held = old.hold(latch, latch.suspending() + "echo 'complete';");
    try (Socket events =
        old.open(
            "register_shutdown_function(fn () => print 'draining');"
                + "header('Content-Type: text/event-stream');"
                + "while (true) { echo 'tick'; oxphp_stream_flush(); oxphp_sleep(600); }")) {
      App.readUntil(events, "tick");

      CompletableFuture<Void> undeploy = CompletableFuture.runAsync(() -> undeploy(old));

      App.readUntil(events, "draining\r\n0\r\n\r\n");
      latch.open();
      assertThat(held.join().ok()).isEqualTo("complete");
      undeploy.join();
    }
    assertThat(ProcessHandle.of(worker)).isEmpty();

    App next = deploy("shop", version(2));

    assertThat(next.run("echo VERSION, file_get_contents(" + NOTE + ");")).isEqualTo("2kept");
    assertThat(Metrics.of(next).get("requests_total")).isEqualTo(1);
  }
}
