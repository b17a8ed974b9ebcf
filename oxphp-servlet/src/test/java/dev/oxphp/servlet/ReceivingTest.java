package dev.oxphp.servlet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.engine.exchange.Connection;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.engine.log.Log;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReceivingTest extends ServletFixture {
  @ParameterizedTest
  @ValueSource(strings = {"/ctx", "/ctx/blocking"})
  void phpGetsTheRequestAsItWasSent(String prefix) throws Exception {
    wire.request(
        "GET " + prefix + "/index.php/caf%C3%A9+x?a=%FF&b=+",
        "X-Bytes: cafÃ© ÿ",
        "X-Twice: 1",
        "X-Twice: 2",
        "X-Request-ID: my-id.1");
    PhpRequest request = served().request();
    assertThat(request.id()).isEqualTo("my-id.1");
    assertThat(request.uri()).isEqualTo(prefix + "/index.php/caf%C3%A9+x?a=%FF&b=+");
    assertThat(request.query()).isEqualTo("a=%FF&b=+");
    assertThat(request.script())
        .isEqualTo(new Script(home.resolve("index.php"), prefix + "/index.php", "/café+x"));
    assertThat(request.connection())
        .isEqualTo(
            new Connection(
                "HTTP/1.1",
                false,
                "site.test",
                "127.0.0.1",
                81,
                "127.0.0.1",
                wire.socket.getLocalPort()));
    assertThat(request.headers())
        .extracting(Header::value)
        .contains("cafÃ© ÿ")
        .containsSubsequence("1", "2");

    wire.request("GET " + prefix + (prefix.equals("/ctx") ? "/" : ""));
    assertThat(served().request().script().name()).isEqualTo(prefix + "/index.php");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/ctx/", "/ctx/blocking/"})
  void bodiesArriveWholeUpToTheLimit(String uri) throws Exception {
    for (int length : new int[] {0, 1, 20_000, LIMIT_BYTES}) {
      String body = noise(length);
      wire.post(uri, FORM, body);
      assertThat(served().body().equals(body)).as("%d bytes", length).isTrue();
    }
    wire.request("PUT " + uri, "Transfer-Encoding: chunked")
        .send("2\r\nab\r\n")
        .send("1\r\nc\r\n0\r\n\r\n");
    assertThat(served().body()).isEqualTo("abc");
    wire.request("POST " + uri, "Transfer-Encoding: chunked", "Content-Type: " + FORM)
        .send("0\r\n\r\n");
    assertThat(served().body()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/ctx/", "/ctx/blocking/"})
  void aDeclaredLengthOverTheLimitIsRefusedUnread(String uri) throws Exception {
    Wire.Response response =
        wire.request("POST " + uri, "Content-Length: " + (LIMIT_BYTES + 1)).response();
    assertThat(response.status()).isEqualTo(413);
    assertThat(response.header("X-Request-ID")).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/ctx/", "/ctx/blocking/"})
  void aChunkedBodyIsRefusedAtTheLimit(String uri) throws Exception {
    wire.request("POST " + uri, "Transfer-Encoding: chunked")
        .send(Integer.toHexString(LIMIT_BYTES + 1) + "\r\n" + noise(LIMIT_BYTES + 1) + "\r\n");
    assertThat(wire.response().status()).isEqualTo(413);
  }

  @ParameterizedTest
  @CsvSource({
    "/ctx/,Content-Length: 50,none",
    "/ctx/blocking/,Content-Length: 50,none",
    "/ctx/,Transfer-Encoding: chunked,none",
    "/ctx/blocking/,Transfer-Encoding: chunked,none",
    "/ctx/,Content-Length: 50,parameter"
  })
  void aBodyThatIsCutShortNeverRuns(String uri, String framing, String filter) throws Exception {
    wire.request("POST " + uri, framing, "Content-Type: " + FORM, "Filter: " + filter)
        .send("9\r\na=1");
    wire.socket.shutdownOutput();
    assertThat(wire.bytes(Integer.MAX_VALUE)).doesNotStartWith("HTTP/1.1 200");
    assertThat(CALLS).isEmpty();
  }

  @Test
  void aTransferEncodingThatIsNotChunkedNeverRuns() throws Exception {
    wire.request("POST /ctx/", "Transfer-Encoding: gzip").send("1\r\na\r\n0\r\n\r\n");
    assertThat(wire.head().status()).isIn(400, 501);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/ctx/", "/ctx/blocking/"})
  void aWholeRequestRunsThoughItsClientLeftAtOnce(String uri) throws Exception {
    for (int length : new int[] {0, 3, 40_000}) {
      try (Wire client = new Wire(running.port())) {
        client.post(uri, FORM, noise(length));
      }
      Call call = nextCall();
      call.answer("unread");
      assertThat(call.body().length()).isEqualTo(length);
    }
  }

  @ParameterizedTest
  @CsvSource({"/ctx/,parameter", "/ctx/,utf8-parameter", "/ctx/blocking/,parameter"})
  void aFormThatAFilterHasReadArrivesByteForByte(String uri, String filter) throws Exception {
    String form = "a[]=1&rate=100%&b=2&a[]=3&name=caf%E9&=x&&raw=\u00ff&bare";
    post(uri, "Filter: " + filter, FORM, form);
    assertThat(served().body()).isEqualTo(form);
  }

  private void post(String uri, String filter, String type, String body) throws Exception {
    wire.request("POST " + uri, filter, "Content-Type: " + type, "Content-Length: " + body.length())
        .send(body);
  }

  @Test
  void aFilterReadsAKeptFormAsItsContainerWould() throws Exception {
    List<String> tokens = new ArrayList<>();
    for (String filter : List.of("Early-Filter", "Filter")) {
      post("/ctx/", filter + ": token", FORM, "a=1&token=caf%C3%A9+%26");
      nextCall().answer("ok");
      tokens.add(wire.response().header("X-Token"));
    }
    assertThat(tokens.get(1)).startsWith("caf").isEqualTo(tokens.get(0));
  }

  /** Jetty refuses it itself. */
  @Test
  void aFormThatTheContainerHasGarbledNeverRuns() throws Exception {
    post("/ctx/", "Early-Filter: utf8-parameter", FORM, "a=1&name=caf%E9");
    assertThat(wire.response().status()).isEqualTo(400);
  }

  @Test
  void aFieldThatTheContainerHasDroppedIsNotLostInSilence() throws Exception {
    List<String> warnings = new CopyOnWriteArrayList<>();
    Logger log = Logger.getLogger(Log.NAME);
    log.setFilter(line -> warnings.add(line.getMessage()));
    try {
      post("/ctx/", "Early-Filter: parameter", FORM, "a=1&rate=100%&b=2");
      if (container == Container.UNDERTOW) {
        assertThat(served().body()).isEqualTo("a=1&b=2");
        assertThat(warnings).anyMatch(line -> line.contains("may have lost a malformed field"));
      } else {
        assertThat(wire.response().status()).isEqualTo(400);
      }
    } finally {
      log.setFilter(null);
    }
  }

  @Test
  void anUploadsFieldInAnotherCharsetArrivesWholeOrNotAtAll() throws Exception {
    String field = "form-data; name=\"a\"\r\n\r\ncaf\u00e9\r\n--b--\r\n";
    post(
        "/ctx/",
        "Filter: utf8-parts",
        "multipart/form-data; boundary=b",
        "--b\r\nContent-Disposition: " + field);
    if (container == Container.UNDERTOW) {
      assertThat(wire.response().status()).isEqualTo(400);
    } else {
      assertThat(served().body()).endsWith(field);
    }
  }

  @ParameterizedTest
  @CsvSource({"/ctx/,parameter", "/ctx/,utf8-parameter", "/ctx/blocking/,parameter"})
  void aFormThatTheContainerHasParsedIsRebuilt(String uri, String filter) throws Exception {
    String form = "a[]=1&a[]=2&name=caf%c3%a9+%26&empty=";
    wire.request(
            "POST " + uri + "?a%5B%5D=0&q=1",
            "Early-Filter: " + filter,
            "Content-Type: " + FORM,
            "Content-Length: " + form.length())
        .send(form);
    Call call = served();
    assertThat(call.body().split("&"))
        .containsExactlyInAnyOrder("a%5B%5D=1", "a%5B%5D=2", "name=caf%C3%A9+%26", "empty=")
        .containsSubsequence("a%5B%5D=1", "a%5B%5D=2");
    assertThat(call.request().headers())
        .contains(new Header("Content-Length", "" + call.body().length()));
  }

  @Test
  void anUploadThatAFilterConsumedIsRebuilt() throws Exception {
    String field = "form-data; name=\"title\"\r\n\r\ncafÃ©\r\n--b";
    String name = "form-data; name=\"f\"; filename=\"Ã©.bin\"\r\n";
    String content = "\r\n\r\n" + noise(3000) + "\r\n--b";
    String form =
        "--b\r\nContent-Disposition: "
            + field
            + "\r\nContent-Disposition: "
            + name
            + "Content-Type: image/png"
            + content
            + "--\r\n";
    wire.request(
            "POST /ctx/",
            "Filter: parts",
            "Content-Type: multipart/form-data; boundary=b",
            "Content-Length: " + form.length())
        .send(form);
    assertThat(served().body())
        .startsWith("--b\r\n")
        .contains(field, name, "image/png", content)
        .endsWith("--b--\r\n");
  }

  @Test
  void anyOtherBodyThatAFilterConsumedDoesNotRunWithoutIt() throws Exception {
    wire.request(
            "POST /ctx/", "Filter: reader", "Content-Type: application/json", "Content-Length: 2")
        .send("{}");
    assertThat(wire.response().status()).isEqualTo(400);
  }

  @Test
  void aForwardNamesTheTarget() throws Exception {
    wire.request("GET /ctx/java?from=1", "Filter: forward");
    PhpRequest request = served().request();
    assertThat(request.uri()).isEqualTo("/ctx/blocking/target?to=1");
    assertThat(request.script().name()).isEqualTo("/ctx/blocking/index.php");
  }

  @Test
  void anIncludeAddsOnlyItsBytes() throws Exception {
    wire.request("GET /ctx/java", "Filter: include");
    Call call = nextCall();
    assertThat(call.request().uri()).isEqualTo("/ctx/blocking/target?to=1");
    ScriptedBody body = new ScriptedBody(5);
    body.write("cafÃ");
    body.write("©");
    body.end();
    call.answer(404, body, "X-Php: 1");
    Wire.Response response = wire.response();
    assertThat(response.status()).isEqualTo(200);
    assertThat(response.header("X-Php")).isNull();
    assertThat(response.body()).isEqualTo("[cafÃ©]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/ctx/.env", "/ctx/a/../b"})
  void hiddenPathsNeverReachPhp(String uri) throws Exception {
    Files.writeString(home.resolve(".env"), "");
    Wire.Response response = wire.request("GET " + uri, "X-Request-ID: not valid").response();
    assertThat(response.status()).isEqualTo(404);
    assertThat(response.header("X-Request-ID")).matches("[0-9a-f]{32}");
  }
}
