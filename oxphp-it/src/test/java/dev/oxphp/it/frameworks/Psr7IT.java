package dev.oxphp.it.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Multipart;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Workspace;
import jakarta.json.JsonObject;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The PSR-7 example, whose handler first offers each request to a snippet of the test's. */
@In.Tomcat
class Psr7IT extends PhpTest {
  private static final Fixture EXAMPLE =
      Fixture.example("psr7")
          .set("PHP_WORKERS", "1")
          .bootstrap("")
          .file(
              "public/index.php",
              """
              <?php
              require __DIR__ . '/../autoload.php';
              require __DIR__ . '/../bootstrap.php';
              class_alias(Nyholm\\Psr7\\Response::class, 'Response');
              ini_set('memory_limit', '8M');
              $factory = new Nyholm\\Psr7\\Factory\\Psr17Factory();
              $handler = fn ($request) => $request->hasHeader('X-Snippet')
                  ? require SNIPPETS . '/' . basename($request->getHeaderLine('X-Snippet'))
                  : (new App\\Handler())->handle($request);
              (new OxPHP\\Runtime\\Psr7\\Runner($handler, $factory, $factory, $factory))->run();
              """);

  Psr7IT() {
    super(EXAMPLE);
  }

  @Test
  void theExampleRunsAsItIsHereAndUnderFpm() {
    Fixture example = Fixture.example("psr7");
    for (App server : new App[] {deploy(example), underFpm(example)}) {
      assertThat(server.get("/").ok()).contains(server.contextPath() + "/api/hello/World");
      assertThat(server.get("/api/hello/World").ok()).isEqualTo("{\"message\":\"Hello, World!\"}");
      assertThat(server.get("/no/such/page").status()).isEqualTo(404);
    }
  }

  @Test
  void theMessageHasAllOfTheRequest() {
    JsonObject seen =
        app.php(
                """
                return new Response(200, [], json_encode([
                    'line' => "{$request->getMethod()} {$request->getUri()} {$request->getProtocolVersion()}",
                    'input' => http_build_query(
                        $request->getQueryParams() + $request->getCookieParams() + $request->getParsedBody()),
                    'header' => $request->getHeaderLine('x-colour'),
                    'body' => (string) $request->getBody(),
                ]));
                """)
            .path("/a%20b?q=1")
            .header("Cookie", "c=2")
            .header("X-Colour", "red")
            .form("f=3")
            .send()
            .json();

    assertThat(seen.getString("line")).isEqualTo("POST " + app.uri("/a%20b?q=1") + " 1.1");
    assertThat(seen.getString("input")).isEqualTo("q=1&c=2&f=3");
    assertThat(seen.getString("header")).isEqualTo("red");
    assertThat(seen.getString("body")).isEqualTo("f=3");
  }

  @Test
  void uploadsKeepTheShapeOfTheirFields() {
    Multipart files =
        new Multipart()
            .file("photos[a][]", "one.txt", "first".getBytes(UTF_8))
            .file("none", "", new byte[0]);
    String code =
        """
        ['photos' => ['a' => [$photo]], 'none' => $none] = $request->getUploadedFiles();
        return new Response(200, [], "{$photo->getClientFilename()} {$photo->getStream()} {$none->getError()}");
        """;

    assertThat(app.php(code).multipart(files).send().ok()).isEqualTo("one.txt first 4");
  }

  @Test
  void theStatusAndRepeatedHeadersAreSentAsGiven() {
    Response response =
        app.php(
                """
                setcookie('a', '1');
                return new Response(202, ['Location' => '/job', 'Set-Cookie' => ['b=2', 'c=3'], 'Link' => ['x', 'y']]);
                """)
            .send();

    assertThat(response.status()).isEqualTo(202);
    assertThat(response.cookies()).isEqualTo("a=1; b=2; c=3");
    assertThat(response.headers().allValues("Link")).containsExactly("x", "y");
  }

  @Test
  void aBodyLargerThanMemoryLimitPassesThrough() {
    byte[] body = new byte[12 << 20];
    new Random(1).nextBytes(body);

    Response echoed = app.request("/echo").method("PUT").body("image/png", body).send();

    assertThat(echoed.body()).isEqualTo(body);
  }

  @Test
  void aBodyThatIsStillBeingMadeIsSentAsItComes() throws IOException {
    Latch latch = new Latch();
    String wait =
        Workspace.write(Workspace.folder("psr7").resolve("a.php"), "<?php " + latch.php())
            .toString();
    String code =
        """
        return new Response(200, [], new class (fopen('php://memory', 'r')) extends Nyholm\\Psr7\\Stream {
            private array $pieces = ["first\\n", "second\\n"];
            public function isSeekable(): bool { return false; }
            public function eof(): bool { return !$this->pieces; }
            public function read($length): string {
                if (count($this->pieces) === 1) { require '%s'; }
                return array_shift($this->pieces);
            }
        });
        """
            .formatted(wait);

    try (Socket socket = app.connect(app.head("GET", "/", code) + "\r\n")) {
      BufferedReader reader =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      assertThat(reader.lines().anyMatch("first"::equals)).isTrue();
      latch.open();
      assertThat(reader.lines()).contains("second");
    }
  }

  @Test
  void aHostThatIsNoneGets400() {
    String request = "GET / HTTP/1.1\r\nHost: localhost:99999\r\nConnection: close\r\n\r\n";

    assertThat(app.exchange(request.replace("GET /", "GET " + app.contextPath() + "/")))
        .startsWith("HTTP/1.1 400")
        .contains("invalid host or header");
  }
}
