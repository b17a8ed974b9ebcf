package dev.oxphp.it.containers;

import static dev.oxphp.it.harness.Descriptors.basic;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Descriptors;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.Multipart;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Request;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Under;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.http.HttpClient;
import java.net.http.HttpTimeoutException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

/** What a client gets from one application, whichever container serves it. */
@In.EveryContainer
@In.Spring
class ServingIT extends PhpTest {
  private static final String LARGE = "0123456789".repeat(200_000);
  private static final String FIRST = "echo 'first'; oxphp_stream_flush();";
  private static final String FAILURE = "throw new Exception('broken off on purpose');";
  private static final String CRASH = "posix_kill(getmypid(), 9);";
  private static final String SESSION = "session_start();";
  private static final String WRAPPED = "/wrapped/";

  ServingIT() {
    super(
        Fixture.snippets(Mode.WORKER)
            .addedToReadyWar()
            .bootstrap("ini_set('session.save_handler', 'servlet'); $outer = 0;")
            .file("public/style.css", "b { color: red }")
            .file("public/large.txt", LARGE)
            .file("public/admin/list.txt", "SECRET")
            .file("public/.env", "SECRET")
            .java(WrappingFilter.class)
            .webXml(Descriptors.closed("/admin/*") + Descriptors.LOGIN));
    // Behind a wrapper the servlet throws for a cut stream, so that the filter knows. Tomcat and
    // Liberty give the cause a line later, and Liberty then fails to send its error page.
    allowInLog(
        "broken off",
        "Servlet] in context with path",
        "SRVE0777E: Exception thrown by application class 'unknown.",
        "SRVE0777E: Exception thrown by application class 'sun.nio.ch.",
        "Error Page Exception");
  }

  @Test
  void aFormAndItsRequestArrive() {
    for (Way way : ways()) {
      String code =
          """
          header('X-Path: ' . $_SERVER['REQUEST_URI']); setcookie('a', '1'); setcookie('b', '2');
          http_response_code(201);
          echo json_encode([$_GET, $_POST, $_COOKIE], JSON_UNESCAPED_UNICODE);""";
      Response response =
          way.php(code)
              .path(way.path + "a%20b?q=1")
              .header("Cookie", "c=3")
              .form("list%5B%5D=1&name=%D0%87+%26")
              .send();

      assertThat(response.text())
          .as("%s", way)
          .isEqualTo("[{\"q\":\"1\"},{\"list\":[\"1\"],\"name\":\"Ї &\"},{\"c\":\"3\"}]");
      assertThat(response.status()).isEqualTo(201);
      assertThat(response.header("X-Path")).isEqualTo(app.contextPath() + way.path + "a%20b?q=1");
      assertThat(response.cookies()).isEqualTo("a=1; b=2");
    }
  }

  @Test
  void anUploadArrivesWholeWithOrWithoutALength() {
    byte[] content = new byte[1_500_000];
    new Random(1).nextBytes(content);
    CRC32 sum = new CRC32();
    sum.update(content);
    Multipart parts = new Multipart().field("a", "b").file("f", "f.bin", content);
    String code = "echo $_POST['a'], crc32(file_get_contents($_FILES['f']['tmp_name']));";

    for (Way way : ways()) {
      for (Request request : List.of(way.php(code), way.php(code).chunked())) {
        assertThat(request.multipart(parts).send().ok())
            .as("%s", way)
            .isEqualTo("b" + sum.getValue());
      }
    }
  }

  @Test
  void anUploadThatIsCutShortNeverRuns() throws IOException {
    String before = app.run("echo $outer;");
    for (String rest :
        List.of(
            "Content-Length: 9\r\n\r\nhalf", "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n")) {
      for (String path : List.of("/", WRAPPED)) {
        try (Socket socket = app.connect(app.head("POST", path, "$outer++;") + rest)) {
          socket.shutdownOutput();
          assertThat(restOf(socket)).doesNotStartWith("HTTP/1.1 200");
        }
      }
    }

    assertThat(app.run("echo $outer;")).isEqualTo(before);
  }

  @Test
  void staticFilesHaveTypesValidatorsAndRanges() {
    Response style = app.get("/style.css");
    Response range = app.request("/large.txt").header("Range", "bytes=12-14").send();
    Response head = app.request("/large.txt").method("HEAD").send();

    assertThat(style.ok()).isEqualTo("b { color: red }");
    assertThat(style.header("Content-Type")).startsWith("text/css");
    assertThat(
            app.request("/style.css").header("If-None-Match", style.header("ETag")).send().status())
        .isEqualTo(304);
    assertThat(range.status() + range.text()).isEqualTo("206234");
    assertThat(head.header("Content-Length")).isEqualTo("2000000");
    assertThat(app.get("/.env").status()).isEqualTo(404);
    for (HttpClient.Version version : App.versions()) {
      assertThat(app.over(version).get("/large.txt").ok().equals(LARGE)).isTrue();
    }
  }

  @Test
  void aStreamLeavesAsItIsWrittenAndEndsWhole() throws IOException {
    for (String path : List.of("/", WRAPPED)) {
      Latch latch = new Latch();
      try (Socket socket =
          app.connect(app.head("GET", path, FIRST + latch.php() + "echo 'last';") + "\r\n")) {
        App.readUntil(socket, "first");
        latch.open();

        assertThat(restOf(socket)).endsWith("last\r\n0\r\n\r\n");
      }
    }
    String rows = "for ($i = 0; $i < 200; $i++) { echo str_repeat('0123456789', 1000); flush(); }";
    for (Way way : ways()) {
      assertThat(way.php(rows).send().ok().equals(LARGE)).as("%s", way).isTrue();
    }
  }

  @Test
  void aPageFollowsItsEarlyHintsOrComesWithoutThem() {
    String code = "header('Link: </style.css>; rel=preload'); headers_send(103); echo 'page';";
    for (String path : List.of("/", WRAPPED)) {
      assertThat(app.exchange(app.head("GET", path, code) + "\r\n"))
          .containsOnlyOnce("HTTP/1.1 200")
          .contains("</style.css>; rel=preload")
          .endsWith("\r\n\r\npage");
    }
  }

  @Test
  void aStreamThatIsCutDoesNotLookWhole() {
    for (Way way : ways()) {
      for (String code : List.of(FIRST + FAILURE, "header('Content-Length: 9');" + FIRST)) {
        assertThatThrownBy(way.php(code).sendAsync()::join, "%s: %s", way, code)
            .hasCauseInstanceOf(IOException.class)
            .cause()
            .isNotInstanceOf(HttpTimeoutException.class);
        assertThat(way.php("echo 'next';").send().ok()).isEqualTo("next");
      }
    }
  }

  @Test
  @Under.Processes
  void norDoesOneThatFailsAfterItsClientHasReadTheStart() throws IOException {
    allowInLog("A worker's process died");
    for (Way way : ways()) {
      for (String failure : List.of(FAILURE, CRASH)) {
        Latch latch = new Latch();
        try (InputStream body = way.php(FIRST + latch.php() + failure).stream()) {
          assertThat(body.readNBytes(5)).asString(UTF_8).isEqualTo("first");
          latch.open();

          assertThatThrownBy(body::read, "%s: %s", way, failure).isInstanceOf(IOException.class);
        }
        assertThat(way.php("echo 'next';").send().ok()).isEqualTo("next");
      }
    }
    assertThat(app.log().lines("In this container")).isEmpty();
  }

  @Test
  void norDoesItOnAConnectionThatClosesAfterwards() throws IOException {
    for (String path : List.of("/", WRAPPED)) {
      for (String protocol : List.of("HTTP/1.1", "HTTP/1.0")) {
        Latch latch = new Latch();
        String head = app.head("GET", path, FIRST + latch.php() + FAILURE);
        try (Socket socket = app.connect(head.replace("HTTP/1.1", protocol) + "\r\n")) {
          String begun = App.readUntil(socket, "first");
          latch.open();

          if (protocol.equals("HTTP/1.0")) {
            assertThatThrownBy(socket.getInputStream()::read, path)
                .isInstanceOf(SocketException.class);
          } else {
            assertThat(begun).containsIgnoringCase("Transfer-Encoding: chunked");
            assertThat(restOf(socket)).as(path).isBlank();
          }
        }
      }
    }
    assertThat(app.exchange(app.head("GET", "/", FIRST).replace("HTTP/1.1", "HTTP/1.0") + "\r\n"))
        .endsWith("\r\n\r\nfirst");
  }

  @Test
  void aStreamEndsWhenItsClientLeaves() throws IOException {
    for (String path : List.of("/", WRAPPED)) {
      Latch ended = Latch.marker();
      String code =
          "register_shutdown_function(function () { %s });".formatted(ended.php())
              + "set_time_limit(0); while (true) { %s oxphp_usleep(10000); }".formatted(FIRST);
      try (Socket socket = app.connect(app.head("GET", path, code) + "\r\n")) {
        App.readUntil(socket, "first");
        App.hangUp(socket);

        ended.awaitArrival();
      }
    }
  }

  @Test
  void nothingOfARequestReachesTheNext() {
    app.php("header('X-Mine: 1'); http_response_code(418); ini_set('precision', 3); ob_start();")
        .path("/?q=1")
        .header("Cookie", "c=1")
        .header("Authorization", basic("user2"))
        .form("p=1")
        .send();

    Response next =
        app.php(
                """
                echo json_encode([$_GET, $_POST, $_COOKIE, $_SERVER['REMOTE_USER'] ?? 0, ini_get('precision')]);""")
            .send();

    assertThat(next.ok()).isEqualTo("[[],[],[],0,\"14\"]");
    assertThat(next.header("X-Mine")).isNull();
  }

  @Test
  void eachOfManyClientsGetsItsOwnAnswer() {
    String code =
        "echo $_GET['n']; if ($_GET['n'] % 2) flush(); oxphp_usleep(1000); echo $_POST['n'];";
    for (Way way : ways()) {
      for (int round = 0; round < Integer.getInteger("it.rounds", 2); round++) {
        var responses =
            IntStream.range(0, 20)
                .mapToObj(n -> way.php(code).path(way.path + "?n=" + n).form("n=" + n).sendAsync())
                .toList();

        for (int n = 0; n < responses.size(); n++) {
          assertThat(responses.get(n).join().ok()).as("%s", way).isEqualTo(n + "" + n);
        }
      }
    }
  }

  @Test
  void aConstraintHoldsForEachSpellingOfItsPath() {
    String code = "echo 'SECRET ', OxPHP\\Jakarta\\Request::userPrincipal();";
    for (String path : List.of("/admin/x", "/index.php/admin/x")) {
      assertThat(app.php(code).path(path).send().status()).as(path).isEqualTo(401);
      assertThat(as("user1", code, path).status()).as(path).isEqualTo(403);
      assertThat(as("user2", code, path).ok()).as(path).isEqualTo("SECRET user2");
    }
    for (String folder :
        List.of("//admin/", "/admin%2F", "/admin;a/", "/%61dmin/", "/x/../admin/", "/;a/admin/")) {
      for (String name : List.of("x", "list.txt")) {
        assertThat(app.exchange(app.head("GET", folder + name, code) + "\r\n"))
            .as(folder + name)
            .startsWith("HTTP/1.1 4")
            .doesNotContain("SECRET");
      }
    }
  }

  private Response as(String user, String code, String path) {
    return app.php(code).path(path).header("Authorization", basic(user)).send();
  }

  @Test
  void aSessionLastsChangesItsIdAndIsWrittenAfterTheResponse() {
    String show = SESSION + "echo $_SESSION['a'] ?? 'none';";
    String first = app.php(SESSION + "$_SESSION['a'] = 'mine';").send().cookies();
    assertThat(with(first, show).ok()).isEqualTo("mine");
    assertThat(app.run(show)).isEqualTo("none");

    String second = with(first, SESSION + "session_regenerate_id();").cookies();
    assertThat(with(first, show).ok()).isEqualTo("none");
    assertThat(with(second, show).ok()).isEqualTo("mine");

    Latch latch = new Latch();
    with(second, SESSION + "oxphp_finish_request();" + latch.php() + "$_SESSION['a'] = 'late';");
    latch.open();
    assertThat(with(second, show).ok()).isEqualTo("late");
  }

  private Response with(String cookies, String code) {
    return app.php(code).header("Cookie", cookies).send();
  }

  @Test
  @Under.Processes
  void aCrashCostsOnlyItsRequest() {
    Metrics before = Metrics.of(app);

    assertThat(app.php("echo 'half'; posix_kill(getmypid(), 11);").send().status()).isEqualTo(502);

    expectInLog(app, "A worker's process died");
    assertThat(app.run("echo 'next';")).isEqualTo("next");
    Metrics.await(app, "worker_crashes_total", before.get("worker_crashes_total") + 1);
  }

  @Test
  void metricsAndHealthAreUnderTheContextPath() {
    double before = Metrics.of(app).get("requests_total");
    app.run("");

    assertThat(Metrics.of(app).get("requests_total")).isEqualTo(before + 1);
    assertThat(Metrics.of(app).series()).containsKey("request_duration_us_bucket{le=\"100.0\"}");
    assertThat(app.get("/health").json().getJsonArray("checks")).hasSize(3);
    assertThat(app.request("/metrics").header("X-Forwarded-For", "10.0.0.1").send().status())
        .isEqualTo(403);
  }

  /** What arrives until the connection ends in any way. */
  private static String restOf(Socket socket) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      socket.getInputStream().transferTo(bytes);
    } catch (SocketException reset) {
      // That is an end too.
    }
    return bytes.toString(UTF_8);
  }

  /** One way in which a request travels. Behind a wrapper, it holds the container's thread. */
  private record Way(App client, String path) {
    Request php(String code) {
      return client.php(code).path(path);
    }

    @Override
    public String toString() {
      return client.version() + " " + path;
    }
  }

  private List<Way> ways() {
    List<App> clients = App.versions().stream().map(app::over).toList();
    // A request with a body can't upgrade its connection to HTTP/2.
    clients.forEach(client -> client.get("/style.css").ok());
    return clients.stream()
        .flatMap(client -> Stream.of(new Way(client, "/"), new Way(client, WRAPPED)))
        .toList();
  }
}
