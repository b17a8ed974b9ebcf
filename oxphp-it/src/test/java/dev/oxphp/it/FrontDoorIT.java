package dev.oxphp.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Finished;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Request;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Tls;
import dev.oxphp.it.harness.Workspace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.http.HttpClient.Version;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The jar with no web server before it, and behind one. */
class FrontDoorIT extends PhpTest {
  private static final String STYLE = "p { color: red }\n".repeat(200);
  private static final Fixture DIRECT =
      Fixture.snippets(Mode.WORKER)
          .overTls()
          .file("public/style.css", STYLE)
          .set("ACCESS_LOG", "All")
          .set("TRUSTED_PROXIES", "192.0.2.0/24");
  private static final Fixture PROXIED =
      Fixture.snippets(Mode.TRADITIONAL)
          .file("public/office/.htaccess", "Require ip 198.51.100.7")
          .file("public/office/plan.txt", "plan")
          .set("ACCESS_LOG", "error")
          .set("LOG_LEVEL", "warn")
          .set("TRUSTED_PROXIES", "127.0.0.1, 10.0.0.0/8");
  private static final String CLIENT =
      "foreach (['REMOTE_ADDR', 'HTTPS', 'HTTP_HOST', 'SERVER_PORT'] as $name) {"
          + " echo $_SERVER[$name] ?? '-', ' '; }";
  private static final String SERVLET_SESSION =
      "ini_set('session.save_handler', 'servlet'); session_start(); $_SESSION['a'] = 1;";

  private static Request forwarded(Request request, String clients) {
    return request
        .header("X-Forwarded-For", clients)
        .header("X-Forwarded-Proto", "https")
        .header("X-Forwarded-Host", "shop.example");
  }

  private static Request gzipped(Request request) {
    return request.header("Accept-Encoding", "gzip");
  }

  private static String unzipped(Response response) throws IOException {
    assertThat(response.header("Content-Encoding")).isEqualTo("gzip");
    try (InputStream body = new GZIPInputStream(new ByteArrayInputStream(response.body()))) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aClientOverTlsIsItselfWhateverItForgesAndIsLogged(Version version) {
    App site = shared(DIRECT).over(version);
    int port = site.server().port();

    Response response = forwarded(site.php(CLIENT).path("/a?b=1"), "192.0.2.1").send();

    assertThat(response.ok()).isEqualTo("127.0.0.1 on 127.0.0.1:%d %1$d ", port);
    assertThat(site.log().await("\"Request\"", response.header("X-Request-ID")))
        .contains("\"remote_addr\":\"127.0.0.1\"", "\"uri\":\"/a?b=1\"", "\"status\":200");
  }

  @Test
  void aTrustedProxyNamesTheClientForPhpForHtaccessAndForTheLog() {
    App site = shared(PROXIED);

    assertThat(site.run(CLIENT)).startsWith("127.0.0.1 - 127.0.0.1:");
    assertThat(forwarded(site.php(CLIENT), "::1, 2001:db8::7, 10.0.0.2").send().ok())
        .isEqualTo("2001:db8::7 on shop.example 443 ");
    assertThat(forwarded(site.request("/office/plan.txt"), "198.51.100.7").send().ok())
        .isEqualTo("plan");
    for (String path : List.of("/office/plan.txt", "/metrics")) {
      assertThat(forwarded(site.request(path), "198.51.100.7, 203.0.113.9").send().status())
          .isEqualTo(403);
      site.log().await("\"remote_addr\":\"203.0.113.9\"", path, "\"status\":403");
    }
    assertThat(site.log().lines("\"status\":200")).isEmpty();
  }

  @Test
  void sessionCookiesAreSecureOverTlsUnlessTheApplicationSaysOtherwise() {
    App direct = shared(DIRECT).over(Version.HTTP_2);
    App proxied = shared(PROXIED);

    for (String code : List.of("session_start();", SERVLET_SESSION)) {
      assertThat(cookie(direct.php(code))).contains("; secure");
      assertThat(cookie(forwarded(proxied.php(code), "203.0.113.9"))).contains("; secure");
      assertThat(cookie(proxied.php(code))).doesNotContain("secure");
    }
    assertThat(cookie(direct.php("session_start(['cookie_secure' => false]);")))
        .doesNotContain("secure");
    assertThat(cookie(direct.php("setcookie('a', 'b');"))).isEqualTo("a=b");
  }

  private static String cookie(Request request) {
    return request.send().header("Set-Cookie").toLowerCase(Locale.ROOT);
  }

  @ParameterizedTest
  @EnumSource
  void textIsCompressedOnceAndAFileKeepsItsValidatorsAndRanges(Version version) throws IOException {
    App site = shared(DIRECT).over(version);
    Response file = gzipped(site.request("/style.css")).send();
    String tag = file.header("ETag");
    Response range = gzipped(site.request("/style.css")).header("Range", "bytes=1-2000").send();
    String large = "for ($i = 0; $i < 2000000; $i++) { echo $i % 10; }";

    assertThat(unzipped(file)).isEqualTo(STYLE);
    assertThat(gzipped(site.request("/style.css")).header("If-None-Match", tag).send())
        .returns(304, Response::status)
        .returns(tag, response -> response.header("ETag"));
    assertThat(range.text()).isEqualTo(STYLE.substring(1, 2001));
    for (String start : List.of("", "flush();", "ob_start('ob_gzhandler');")) {
      assertThat(
              unzipped(gzipped(site.php(start + large)).send())
                  .equals("0123456789".repeat(200_000)))
          .as(start)
          .isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void hundredsOfCookiesArriveInOrderAmongOtherHeaders(Version version) {
    String code =
        "for ($i = 0; $i < 250; $i++) { setcookie(\"c$i\", 'v'); $i % 5 || header(\"X-$i: 1\"); }";

    Response response = shared(DIRECT).over(version).php(code).send();

    assertThat(response.headers().allValues("Set-Cookie"))
        .isEqualTo(IntStream.range(0, 250).mapToObj(i -> "c" + i + "=v").toList());
  }

  @ParameterizedTest
  @EnumSource
  void aCompressedStreamIsNotHeldBackAndItsCutShows(Version version) throws IOException {
    allowInLog("PHP Fatal error");
    App site = shared(DIRECT).over(version);
    Latch latch = new Latch();
    String code = "echo 'first'; flush();" + latch.php() + "echo 'last';";

    try (InputStream body = new GZIPInputStream(gzipped(site.php(code)).stream())) {
      assertThat(body.readNBytes(5)).asString().isEqualTo("first");
      latch.open();
      assertThat(body).hasContent("last");
    }
    for (String end : List.of("throw new Exception();", "")) {
      String cut = "header('Content-Length: 5000'); echo 'part'; flush();" + end;
      assertThatThrownBy(gzipped(site.php(cut))::send).isInstanceOf(UncheckedIOException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDownloadThatIsBrokenOffEndsAndIsLogged(Version version) throws IOException {
    App site = shared(DIRECT).over(version);
    String name = "/" + version + ".bin";
    Path file = Path.of(site.run("echo $_SERVER['DOCUMENT_ROOT'];") + name);

    try (RandomAccessFile large = new RandomAccessFile(file.toFile(), "rw")) {
      large.setLength(1 << 30);
      try (InputStream body = site.request(name + "?left").stream()) {
        assertThat(body.read()).isZero();
      }
      site.log().await("\"uri\":\"" + name + "?left");
      try (InputStream body = site.request(name + "?shrunk").stream()) {
        large.setLength(0);
        assertThatThrownBy(() -> body.transferTo(OutputStream.nullOutputStream()))
            .isInstanceOf(IOException.class);
      }
    }
    site.log().await("the file shrank");
    site.log().await("\"uri\":\"" + name + "?shrunk");
  }

  @Test
  void curlUploadsOverHttp2AndAnUnreadBodyHarmsNothing() {
    App site = shared(DIRECT);
    Path body = Workspace.write(Workspace.folder("upload").resolve("body"), "x".repeat(3 << 20));
    String snippet = site.head("POST", "/", "echo strlen(file_get_contents('php://input'));");
    String[] upload = {
      "-H",
      snippet.lines().reduce((first, last) -> last).orElseThrow(),
      "-H",
      "Content-Type: text/plain",
      "-H",
      "Expect: 100-continue",
      "--data-binary",
      "@" + body
    };

    assertThat(curl(site, "/", Tls.CERTIFICATE, upload).out()).isEqualTo((3 << 20) + " 2 200");
    assertThat(curl(site, "/style.css", Tls.CERTIFICATE, "-T", body.toString()).out())
        .endsWith(" 2 405");
  }

  private static Finished curl(App site, String path, Path trusted, String... more) {
    List<String> command = new ArrayList<>(List.of("curl", "-sS", "--noproxy", "*"));
    command.addAll(List.of("-w", " %{http_version} %{http_code}", "--cacert", trusted.toString()));
    command.addAll(List.of(more));
    command.add(site.uri(path).toString());
    return Finished.run(trusted.getParent(), command);
  }

  @Test
  void aRenewedChainIsServedABadOneIsNotAndTheDrainWaitsForHttp2() throws IOException {
    Path folder = Workspace.folder("certificates");
    Path live = Files.createSymbolicLink(folder.resolve("live"), Tls.KEY.getParent());
    App site =
        deploy(
            DIRECT
                .bootstrap("ini_set('session.cookie_secure', '0');")
                .set("TLS_CERT", live + "/cert.pem")
                .set("TLS_KEY", live + "/key.pem")
                .set("DRAIN_TIMEOUT_SECONDS", "300"));
    assertThat(cookie(site.php("session_start();"))).doesNotContain("secure");
    Latch latch = new Latch();
    var held = site.over(Version.HTTP_2).hold(latch, latch.suspending() + "echo 'complete';");

    Path renewed = issueThroughAnIntermediate();
    Files.move(Files.createSymbolicLink(folder.resolve("next"), renewed), live, ATOMIC_MOVE);
    site.log().await("TLS certificate loaded", "CN=renewed");
    Files.writeString(renewed.resolve("cert.pem"), Files.readString(Tls.CERTIFICATE));
    assertThat(expectInLog(site, "the old one stays")).contains("TLS_KEY=", "TLS_CERT=");
    Path root = renewed.resolve("root.pem");
    assertThat(curl(site, "/style.css", root).out()).isEqualTo(STYLE + " 2 200");

    CompletableFuture<Void> stop = CompletableFuture.runAsync(() -> undeploy(site));
    Await.until("the drain", () -> curl(site, "/", root).out().endsWith(" 2 503"));
    latch.open();
    assertThat(held.join().ok()).isEqualTo("complete");
    stop.join();
    site.log().await("\"Request\"", held.join().header("X-Request-ID"));
  }

  private static Path issueThroughAnIntermediate() throws IOException {
    Path folder = Workspace.folder("renewed");
    Tls.openssl(folder, "genrsa -traditional -out @/key.pem 2048");
    String signer = "req -x509 -key " + Tls.KEY;
    Tls.openssl(folder, signer + " -subj /CN=root -out @/root.pem");
    Tls.openssl(folder, "genpkey -algorithm EC -pkeyopt group:P-384 -out @/middle.key");
    Tls.openssl(
        folder,
        "req -x509 -key @/middle.key -subj /CN=middle -CA @/root.pem -out @/middle.pem -CAkey "
            + Tls.KEY);
    Tls.openssl(
        folder,
        "req -x509 -key @/key.pem -subj /CN=renewed -addext subjectAltName=IP:127.0.0.1"
            + " -CA @/middle.pem -CAkey @/middle.key -out @/own.pem");
    Files.writeString(
        folder.resolve("cert.pem"),
        Files.readString(folder.resolve("own.pem"))
            + Files.readString(folder.resolve("middle.pem")));
    return folder;
  }

  @Test
  void aKeyOfAnotherCertificateFailsTheStart() {
    Path folder = Workspace.folder("other");
    Tls.openssl(folder, "genpkey -algorithm EC -pkeyopt group:P-256 -out @/key.pem");

    assertThat(refusalOf(DIRECT.set("TLS_KEY", folder + "/key.pem")))
        .contains("TLS_KEY=" + folder + "/key.pem: is not the key of the first certificate");
  }
}
