package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Load;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.StandaloneContainer;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jar against clients that stall or send nonsense. */
class StalledClientsIT extends PhpTest {
  private static final int SCALE = Load.SCALE;

  private final List<Socket> sockets = new ArrayList<>();

  StalledClientsIT() {
    super(
        Fixture.snippets(Mode.WORKER)
            .set("PHP_WORKERS", "2")
            .set("QUEUE_WAIT_TIMEOUT_MS", "0")
            .set(StandaloneContainer.HEAP_SETTING, 64 * SCALE + "m"));
  }

  @AfterEach
  void leave() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
    // While it still reads what they sent, it may make room with the next test's connection.
    Await.until("the server to close them too", () -> app.server().descriptors() < 100);
  }

  @Test
  void stalledDownloadsAndHeadsLeaveRoomForOrdinaryClients() throws IOException {
    String download = "flush(); for ($i = 0; $i < 300; $i++) { echo str_repeat('x', 100000); }";
    for (int i = 0; i < 5 * SCALE; i++) {
      sockets.add(app.open(download));
      assertThat(App.readUntil(sockets.get(i), "x")).startsWith("HTTP/1.1 200");
    }

    stall(1500 * SCALE, "GET / HTTP/1.1\r\nHost: localhost\r\nX: " + "a".repeat(60_000));
  }

  @Test
  void soDoStalledBodiesBehindLargeHeads() throws IOException {
    String head = app.head("POST", "/?" + "a=1&".repeat(15_000), "");

    stall(750 * SCALE, head + "Content-Length: 100000\r\n\r\n" + "a".repeat(16_000));
  }

  private void stall(int count, String bytes) throws IOException {
    for (int i = 0; i < count; i++) {
      try {
        sockets.add(app.connect(bytes));
      } catch (SocketException dropped) {
        // The server made room with this one before it had sent all.
      }
    }
    assertThat(app.exchange(app.head("GET", "/", "echo 'served';") + "\r\n")).endsWith("served");
  }

  @ParameterizedTest
  @CsvSource({"chunked, zz, 400", "chunked, -1, 400", "gzip, 0, 501"})
  void aBodyWithBadFramingNeverRuns(String coding, String size, int status) throws IOException {
    String head = app.head("POST", "/", "error_log('ERROR: half a body ran');");
    String rest = "Transfer-Encoding: %s\r\n\r\n3\r\na=1\r\n%s\r\n\r\n".formatted(coding, size);

    try (Socket client = app.connect(head + rest)) {
      assertThat(App.readUntil(client, "\r\n")).startsWith("HTTP/1.1 " + status);
    }
    assertThat(app.run("echo 'next';")).isEqualTo("next");
  }
}
