package dev.oxphp.it.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Multipart;
import dev.oxphp.it.harness.Request;
import dev.oxphp.it.harness.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;

/**
 * Requests that each set every kind of state, suspend, and end in some way. The fixture logs an
 * error for each value that is not its request's own.
 */
public record Interleaving(App app) {
  public static final Fixture FIXTURE =
      Fixture.folder("interleaved")
          .set("ENTRY_FILE", "index.php")
          .set("WORKER_MODE_ENABLED", "true")
          .set("QUEUE_WAIT_TIMEOUT_MS", "0");

  public static String[] loggedErrors() {
    return new String[] {"planned", "class Closure", "Maximum execution time"};
  }

  public void request(int n, long seed) {
    String ending = ending(n, seed);
    String path = "/?n=%d&seed=%d&ending=%s".formatted(n, seed, ending);
    if (ending.equals("stream")) {
      hangUpOnAStream(n, path);
      return;
    }
    Request request =
        app.request(path)
            .header("Cookie", "c=" + n)
            .header("X-N", "" + n)
            .header("X-Request-ID", "r" + n);
    Response response =
        (seed % 7 == 0
                ? request.multipart(
                    new Multipart().field("p", "" + n).file("f", "f", ("p=" + n).getBytes(UTF_8)))
                : request.form("p=" + n))
            .send();

    assertThat(response.status())
        .as(path)
        .isEqualTo(
            switch (ending) {
              case "throw", "fatal" -> 500;
              case "timeout" -> 504;
              default -> 201 + n % 3;
            });
    assertThat(response.text()).isEqualTo("<" + n + ">[" + n + "]");
    assertThat(response.headers().allValues("X-N")).containsExactly("" + n);
    assertThat(response.cookies()).isEqualTo("PHPSESSID=s" + n);
  }

  /** Fatal errors are far apart, since three in a row would replace the worker. */
  private static String ending(int n, long seed) {
    if (n % 100 == 50) {
      return "fatal";
    }
    return n % 200 == 0
        ? "timeout"
        : List.of("throw", "exit", "stream", "return").get((int) Math.min(3, seed % 20));
  }

  private void hangUpOnAStream(int n, String path) {
    String body = "p=" + n;
    String headers =
        "Cookie: c=%d\r\nX-N: %1$d\r\nX-Request-ID: r%1$d\r\nContent-Length: %d\r\n"
                .formatted(n, body.length())
            + "Content-Type: application/x-www-form-urlencoded\r\n\r\n";
    try {
      Socket client = app.connect(app.head("POST", path, "") + headers + body);
      assertThat(App.readUntil(client, ">")).endsWith("<" + n + ">");
      App.hangUp(client);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
