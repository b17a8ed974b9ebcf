package dev.oxphp.standalone.connection;

import static dev.oxphp.standalone.connection.Http2Peer.CONTINUATION;
import static dev.oxphp.standalone.connection.Http2Peer.DATA;
import static dev.oxphp.standalone.connection.Http2Peer.END_HEADERS;
import static dev.oxphp.standalone.connection.Http2Peer.END_STREAM;
import static dev.oxphp.standalone.connection.Http2Peer.HEADERS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxphp.config.FrontDoor.TlsFiles;
import dev.oxphp.standalone.tls.Certificate;
import dev.oxphp.standalone.tls.OpenSsl;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.SameThreadExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits of {@link ListenerTest} over TLS and HTTP/2. */
@Timeout(120)
class TlsListenerTest extends ListenerFixture {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Duration SHORT = Duration.ofMillis(200);
  private static final int SMALL_HEAP = 1 << 20;
  private static final int LARGE_HEAP = 64 << 20;
  private static final ByteBuffer LARGE = ByteBuffer.allocateDirect(32 << 20);

  private static SSLContext server;
  private static SSLContext client;

  private final Semaphore completed = new Semaphore(0);

  /** The garbage collector would close those that a test has left to stall. */
  private final List<SSLSocket> secured = new ArrayList<>();

  @BeforeAll
  static void makeACertificate(@TempDir Path folder) throws Exception {
    TlsFiles files = new OpenSsl(folder).pair("localhost");
    server = new Certificate(files).context();
    client = OpenSsl.trusting(files.certificates());
  }

  private void listen(Duration head, Duration silence, int heapBytes) throws IOException {
    listener =
        new Listener(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            1,
            new Listener.Limits(head, silence, heapBytes),
            () -> server,
            exchange ->
                exchange.addExchangeCompleteListener(
                    (ended, next) -> {
                      completed.release();
                      next.proceed();
                    }),
            this::handle);
  }

  private void handle(HttpServerExchange exchange) {
    switch (exchange.getRequestPath()) {
      case "/hold" -> exchange.dispatch(SameThreadExecutor.INSTANCE, () -> held.add(exchange));
      case "/large" -> exchange.getResponseSender().send(LARGE.duplicate());
      default ->
          exchange
              .getRequestReceiver()
              .receiveFullString(
                  (same, body) ->
                      exchange
                          .getResponseSender()
                          .send(
                              "<%s?%s|%s|%s>"
                                  .formatted(
                                      exchange.getRequestURL(),
                                      exchange.getQueryString(),
                                      exchange.getRequestHeaders().get("Cookie"),
                                      body)),
                  (same, error) -> exchange.endExchange());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void http1KeepsItsRequestsApartAndRefusesBadOnes(String version) throws IOException {
    listen(LONG, LONG, LARGE_HEAP);
    String large = "x".repeat(50_000);
    SSLSocket socket = secure("http/1.0");
    socket.setEnabledProtocols(new String[] {version});

    send(socket, "POST /?1% HTTP/1.1\r\nHost: a\r\nContent-Length: 50000\r\n\r\n" + large);
    send(socket, "GET /?2 HTTP/1.1\r\nHost: a\r\n\r\n".repeat(300) + "GET / HTTP/1.1\n\n");

    assertThat(readAll(socket).replace(large, "LARGE").split("HTTP/1.1 "))
        .hasSize(303)
        .satisfies(
            answers -> {
              assertThat(answers[1]).endsWith("<https://a/?1%|null|LARGE>");
              assertThat(answers[301]).endsWith("<https://a/?2|null|>");
              assertThat(answers[302]).startsWith("400").endsWith("CR LF\n");
            });
  }

  @Test
  void plainHttpIsToldWhatToUseAndAWeakCipherIsRefused() throws IOException {
    listen(LONG, LONG, LARGE_HEAP);
    SSLSocket weak = secure("h2");
    weak.setEnabledCipherSuites(new String[] {"TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256"});

    assertThat(readAll(send(plain(), "GET / HTTP/1.1\r\n\r\n"))).contains("400", "use https://");
    assertThatThrownBy(weak::startHandshake).isInstanceOf(IOException.class);
  }

  @Test
  void aHandshakeHasADeadline() throws IOException {
    listen(SHORT, LONG, LARGE_HEAP);

    assertThat(readAll(plain())).isEmpty();
    assertThat(readAll(send(plain(), "\026\003\001\077\000\001"))).isEmpty();
  }

  @Test
  void stalledHandshakesMakeRoomOldestFirstAndARunningRequestStays() throws Exception {
    listen(LONG, LONG, SMALL_HEAP);
    Http2Peer running = http2();
    int stream = running.get("/hold");
    HttpServerExchange exchange = held.take();
    long before = listener.usedHeapBytes();
    Socket oldest = send(plain(), "\026\003\001\077\000\001");
    // Its age counts from when that is read, and the selector could offer later sockets first.
    await(() -> listener.usedHeapBytes() > before + ConnectionBudget.HANDSHAKE_BYTES / 2);

    for (int i = 0; i < 40; i++) {
      send(plain(), "\026\003\001\077\000\001");
    }

    assertThat(readAll(oldest)).isEmpty();
    await(() -> listener.usedHeapBytes() <= SMALL_HEAP);
    answer(exchange);
    assertThat(running.await(stream)).isEqualTo("200 kept");
  }

  @Test
  void anHttp2RequestArrivesAsItWouldOverHttp1() throws IOException {
    listen(LONG, LONG, LARGE_HEAP);
    Http2Peer peer = http2();
    String large = "x".repeat(50_000);

    int stream = peer.open(0, "POST", "/a;b??c=5%", "cookie", "a=" + large, "cookie", "b=2");
    peer.send(DATA, 0, stream, "one ".getBytes(ISO_8859_1));
    peer.send(DATA, END_STREAM, stream, "two".getBytes(ISO_8859_1));

    assertThat(peer.await(stream).replace(large, "LARGE"))
        .isEqualTo("200 <https://a/a;b??c=5%|[a=LARGE; b=2]|one two>");
    assertThat(peer.await(peer.get("/", "x", "a\r\nb: c"))).startsWith("400");
    assertThat(peer.await(peer.get("/a b"))).startsWith("400");
    assertThat(peer.await(peer.get("/", "Upper", "case"))).isEqualTo("reset");
    assertThat(peer.await(peer.get("/"))).startsWith("200");
  }

  @Test
  void aBrowserMaySendAllOfItsCookiesOneByOne() throws IOException {
    listen(LONG, LONG, LARGE_HEAP);
    Http2Peer peer = http2();
    List<String> cookies = IntStream.range(0, 300).mapToObj(n -> "c" + n + "=1").toList();
    String[] headers =
        cookies.stream().flatMap(cookie -> Stream.of("cookie", cookie)).toArray(String[]::new);

    assertThat(peer.await(peer.get("/", headers))).contains("[" + String.join("; ", cookies) + "]");
    assertThat(peer.await(peer.get("/"))).endsWith("|null|>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"frame", "head", "trailers", "length", "streams", "resets"})
  void aClientThatPassesALimitLosesItsConnectionAlone(String limit) throws Exception {
    listen(LONG, LONG, LARGE_HEAP);
    Http2Peer other = http2();
    Http2Peer peer = http2();
    int waiting = peer.get("/hold");

    try {
      switch (limit) {
        case "frame" -> peer.write(HexFormat.of().parseHex("fffffc040000000000"));
        case "head" -> peer.get("/", "x", "a".repeat(RawHead.MAX_BYTES));
        case "trailers" ->
            peer.send(
                HEADERS,
                END_HEADERS,
                peer.open(0, "POST", "/"),
                Http2Peer.block("content-length", "1"));
        case "length" -> peer.get("/", "content-length", "many");
        case "streams" -> {
          for (int i = 0; i < 2 * Http2Gate.MAX_STREAMS; i++) {
            peer.reset(peer.get("/hold"));
          }
        }
        default -> {
          for (int i = 0; i <= Http2Leftovers.MAX_RESETS; i++) {
            int stream = peer.get("/large");
            peer.reset(stream);
          }
        }
      }
    } catch (IOException closed) {
      // Before it had sent all.
    }

    assertThat(peer.await(waiting)).isEqualTo("closed");
    assertThat(held).hasSizeLessThanOrEqualTo(2 * Http2Gate.MAX_STREAMS);
    assertThat(other.await(other.get("/"))).startsWith("200");
  }

  @Test
  void aDownloadThatIsResetEndsAndItsConnectionGoesOn() throws Exception {
    listen(LONG, LONG, LARGE_HEAP);
    Http2Peer peer = http2();
    int stream = peer.get("/large");
    peer.awaitBytes(stream, 65_535);

    peer.reset(stream);

    completed.acquire();
    peer.send(Http2Peer.WINDOW_UPDATE, 0, 0, HexFormat.of().parseHex("00010000"));
    assertThat(peer.await(peer.get("/"))).startsWith("200");
  }

  @ParameterizedTest
  @ValueSource(strings = {"GET /large", "POST /"})
  void stalledStreamsMakeRoomOldestFirstAndARunningOneStays(String request) throws Exception {
    listen(LONG, LONG, 4 * SMALL_HEAP);
    Http2Peer running = http2();
    int kept = running.get("/hold");
    HttpServerExchange exchange = held.take();
    Http2Peer first = http2();
    int oldest = stall(first, request);
    first.await(first.open(END_STREAM, "HEAD", "/"));

    for (int i = 0; i < 8; i++) {
      Http2Peer peer = http2();
      for (int n = 0; n < 10; n++) {
        stall(peer, request);
      }
      assertThat(peer.await(peer.open(END_STREAM, "HEAD", "/"))).startsWith("200");
    }

    assertThat(first.await(oldest)).isIn("reset", "closed");
    await(() -> listener.usedHeapBytes() <= 4 * SMALL_HEAP);
    answer(exchange);
    assertThat(running.await(kept)).isEqualTo("200 kept");
  }

  private static int stall(Http2Peer peer, String request) throws IOException {
    String[] words = request.split(" ");
    return peer.open(words[0].equals("GET") ? END_STREAM : 0, words[0], words[1]);
  }

  @Test
  void whenRunningStreamsFillTheShareTheNextGets529() throws Exception {
    listen(LONG, LONG, SMALL_HEAP);
    Http2Peer peer = http2();
    String[] header = {"x", "a".repeat(60_000)};

    for (int i = 0; i < 3; i++) {
      peer.get("/hold", header);
    }

    assertThat(peer.await(peer.get("/hold", header))).startsWith("529");
  }

  @Test
  void silenceEndsWhatWaitsForTheClientButNoRunningRequest() throws Exception {
    listen(LONG, Duration.ofSeconds(1), LARGE_HEAP);
    Http2Peer peer = http2();
    int running = peer.get("/hold");
    int upload = peer.open(0, "POST", "/");
    int download = peer.get("/large");

    assertThat(peer.await(upload)).isEqualTo("reset");
    assertThat(peer.await(download)).isEqualTo("reset");
    HttpServerExchange exchange = held.take();
    exchange.getIoThread().execute(exchange::endExchange);
    assertThat(peer.await(running)).isEqualTo("200 ");
    assertThat(peer.await(running + 100)).isEqualTo("closed");
  }

  @Test
  void anHttp2HeadHasADeadlineThatFurtherFramesDoNotMove() throws Exception {
    listen(Duration.ofSeconds(1), LONG, LARGE_HEAP);

    assertThatThrownBy(
            () -> {
              Http2Peer peer = http2();
              peer.send(HEADERS, 0, 1, Http2Peer.block(":method", "GET"));
              while (true) {
                peer.send(CONTINUATION, 0, 1, new byte[0]);
                Thread.sleep(50);
              }
            })
        .isInstanceOf(IOException.class);
  }

  private static void answer(HttpServerExchange exchange) {
    exchange.getIoThread().execute(() -> exchange.getResponseSender().send("kept"));
  }

  private SSLSocket secure(String protocol) throws IOException {
    SSLSocket socket =
        (SSLSocket) client.getSocketFactory().createSocket(plain(), "a", listener.port(), true);
    secured.add(socket);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setApplicationProtocols(new String[] {protocol});
    socket.setSSLParameters(parameters);
    return socket;
  }

  private Http2Peer http2() throws IOException {
    return new Http2Peer(secure("h2"));
  }
}
