package dev.oxphp.standalone.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.undertow.server.HttpServerExchange;
import io.undertow.util.SameThreadExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The listener before a handler that echoes the query, the header {@code X} and the body. */
@Timeout(60)
class ListenerTest extends ListenerFixture {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final int HEAP_BYTES = 1 << 20;
  private static final String CHUNKED =
      "POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n";
  private static final String LAST = "GET /?last HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n";
  private static final ByteBuffer LARGE = ByteBuffer.allocateDirect(32 << 20);

  private final BlockingQueue<String> served = new LinkedBlockingQueue<>();

  ListenerTest() {
    listener = listen(LONG);
  }

  private Listener listen(Duration headTime) {
    try {
      return new Listener(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
          1,
          new Listener.Limits(headTime, LONG, HEAP_BYTES),
          null,
          exchange -> {},
          this::handle);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private void handle(HttpServerExchange exchange) {
    switch (exchange.getRequestPath()) {
      case "/hold" -> exchange.dispatch(SameThreadExecutor.INSTANCE, () -> held.add(exchange));
      case "/large" -> exchange.getResponseSender().send(LARGE.duplicate());
      case "/unread" -> exchange.getResponseSender().send("<unread>");
      default ->
          exchange
              .getRequestReceiver()
              .receiveFullBytes(
                  (same, body) -> {
                    String echo =
                        "<%s|%s|%s>"
                            .formatted(
                                exchange.getQueryString(),
                                exchange.getRequestHeaders().get("X"),
                                new String(body, ISO_8859_1));
                    served.add(echo);
                    exchange.getResponseSender().send(echo, ISO_8859_1);
                  },
                  (same, error) -> exchange.endExchange());
    }
  }

  @Test
  void theQueryAndTheSpacesInAHeaderArriveAsTheyWereSent() throws IOException {
    String request =
        "\r\nGET /??q=50%&r=%zz%\u00ff HTTP/1.1\r\nHost: a\r\nX:  a   b\t\tc \r\nx: d\r\n\r\n";

    assertThat(exchange(request + LAST))
        .containsSubsequence("<?q=50%&r=%zz%\u00ff|[a   b\t\tc, d]|>", "<last|null|>");
  }

  @Test
  void aRequestThatArrivesDuringAnotherIsServedAfterIt() throws Exception {
    Socket socket = connect("GET /hold HTTP/1.1\r\nHost: a\r\n\r\n");
    HttpServerExchange first = held.take();
    send(socket, LAST);
    // The one I/O thread has seen those bytes by the time it answers this.
    exchange(LAST);

    first.getIoThread().execute(() -> first.getResponseSender().send("<first>"));

    assertThat(readAll(socket)).containsSubsequence("<first>", "<last|");
  }

  @Test
  void pipelinedRequestsAreKeptApartWhereverTheirBytesAreSplit() throws IOException {
    String lookalike = "GET /?inner HTTP/1.1\r\n\r\n";
    String large = "x".repeat(50_000);
    String requests =
        ("POST /?1 HTTP/1.1\r\nHost: a\r\nContent-Length: 24\r\n\r\n" + lookalike)
            + (CHUNKED + "\r\n0002 ;a=\"b\"\r\nab\r\nC350\r\n" + large + "\r\n0\r\nT: 1\r\n\r\n")
            + ("POST /unread HTTP/1.1\r\nHost: a\r\nContent-Length: 24\r\n\r\n" + lookalike)
            + ("GET /?4 HTTP/1.1\r\nHost: a\r\nX: " + large + "\r\n\r\n")
            + LAST;
    Random random = new Random(1);

    for (int bits = 1; bits <= 17; bits++) {
      Socket socket = connect("");
      for (int at = 0, count; at < requests.length(); at += count) {
        count = Math.min(requests.length() - at, 1 + random.nextInt(1 << bits));
        send(socket, requests.substring(at, at + count));
      }

      assertThat(readAll(socket).replace(large, "LARGE"))
          .containsSubsequence(
              "<1|null|" + lookalike + ">", "<|null|abLARGE>", "<unread>", "<4|[LARGE]|>", "<last|")
          .doesNotContain("<inner");
      socket.close();
    }
  }

  static Stream<String> badChunks() {
    return Stream.of(
        "zz\r\n\r\n",
        "-1\r\n\r\n",
        "\r\n\r\n",
        "0x1\r\n\r\n",
        "+1\r\nb\r\n0\r\n\r\n",
        " 1\r\nb\r\n0\r\n\r\n",
        "0 1\r\n\r\n",
        ";a\r\n\r\n",
        "0\n\n",
        "1;a\rb\r\nb\r\n0\r\n\r\n",
        "1\r\nlonger\r\n0\r\n\r\n",
        "10000000000000000\r\n\r\n",
        "1;" + "a".repeat(BodyFraming.MAX_LINE_BYTES) + "\r\nb\r\n0\r\n\r\n",
        "0\r\nno colon\r\n\r\n",
        "0\r\nT: " + "a".repeat(BodyFraming.MAX_LINE_BYTES) + "\r\n\r\n",
        "0\r\n" + "T: 1\r\n".repeat(BodyFraming.MAX_TRAILERS + 1) + "\r\n");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("badChunks")
  void aBadChunkGets400AndNothingOnItsConnectionRuns(String rest) throws IOException {
    assertThat(exchange(CHUNKED + "\r\n1\r\na\r\n" + rest + LAST)).startsWith("HTTP/1.1 400");
    assertThat(served).isEmpty();
  }

  static Stream<String> badHeads() {
    String post = "POST / HTTP/1.1\r\nHost: a\r\n";
    String body = "\r\n\r\n1\r\na\r\n0\r\n\r\n";
    return Stream.of(
        "501" + post + "Transfer-Encoding: gzip" + body,
        "501" + post + "Transfer-Encoding: gzip, chunked" + body,
        "501" + post + "Transfer-Encoding: identity" + body,
        "400POST / HTTP/1.0\r\nTransfer-Encoding: chunked" + body,
        "400" + CHUNKED + "Content-Length: 1" + body,
        "400" + post + "Content-Length: 18446744073709551617" + body,
        "400" + post + "Content-Length: -1" + body,
        "400POST / HTTP/1.1\r\nContent-Length: 1" + body,
        "400GET /50% HTTP/1.1\r\nHost: a\r\n\r\n",
        "400GET /?a\0b HTTP/1.1\r\nHost: a\r\n\r\n",
        "400GET /?a b HTTP/1.1\r\nHost: a\r\n\r\n",
        "400GET /a\r\nb HTTP/1.1\r\nHost: a\r\n\r\n",
        "400GET / HTTP/1.1\nHost: a\n\n",
        "400\026\003\001",
        "400" + post + "X: " + "a".repeat(RawHead.MAX_BYTES));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("badHeads")
  void aBadHeadIsRefusedAtOnce(String statusAndRequest) throws IOException {
    assertThat(exchange(statusAndRequest.substring(3)))
        .matches("(?s)HTTP/1.. " + statusAndRequest.substring(0, 3) + ".*");
    assertThat(served).isEmpty();
  }

  @Test
  void aHeadHasADeadlineThatFurtherBytesDoNotMove() throws Exception {
    listener.close();
    listener = listen(Duration.ofMillis(200));
    Socket idle = connect("");
    Socket slow = connect("GET / HTTP/1.1\r\nX: ");

    try {
      while (true) {
        send(slow, "a");
        Thread.sleep(10);
      }
    } catch (SocketException dropped) {
      send(idle, LAST);
      assertThat(readAll(idle)).contains("<last|");
    }
  }

  static Stream<String> stalls() {
    return Stream.of(
        "",
        "GET / HTTP/1.1\r\nX: " + "a".repeat(60_000),
        "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n",
        "GET / HTTP/1.1\r\nHost: a\r\nX: " + "a".repeat(20_000) + "\r\n\r\n",
        "GET /large HTTP/1.1\r\nHost: a\r\n\r\n");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("stalls")
  void stalledClientsMakeRoomOldestFirstAndARunningRequestStays(String stall) throws Exception {
    Socket running = connect("GET /hold HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n");
    HttpServerExchange exchange = held.take();
    Socket oldest = connect(stall);

    for (int i = 0; i < (stall.isEmpty() ? 300 : 20); i++) {
      connect(stall);
      assertThat(exchange(LAST)).contains("<last|");
    }

    assertThat(readAll(oldest).length()).isLessThan(LARGE.capacity());
    await(() -> listener.usedHeapBytes() <= HEAP_BYTES);
    exchange.getIoThread().execute(() -> exchange.getResponseSender().send("kept"));
    assertThat(readAll(running)).endsWith("kept");
  }

  @Test
  void whenRunningRequestsFillTheShareTheNextGets529() throws Exception {
    String hold = "GET /hold HTTP/1.1\r\nHost: a\r\nX: " + "a".repeat(60_000) + "\r\n\r\n";
    for (int count = 1; count <= 2; count++) {
      connect(hold);
      int running = count;
      await(() -> held.size() == running);
    }

    assertThat(exchange(hold)).startsWith("HTTP/1.1 529").contains("Retry-After: 1");
  }

  private Socket connect(String bytes) throws IOException {
    return send(plain(), bytes);
  }

  private String exchange(String bytes) throws IOException {
    try (Socket socket = connect(bytes)) {
      return readAll(socket);
    }
  }
}
