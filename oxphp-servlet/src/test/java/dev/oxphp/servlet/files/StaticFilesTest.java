package dev.oxphp.servlet.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.ResponseBody;
import dev.oxphp.servlet.routing.Route;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaticFilesTest {
  private static final String MODIFIED = "Tue, 02 Jan 2024 03:04:05 GMT";

  @TempDir Path root;
  private Path file;
  private final StaticFiles files =
      new StaticFiles(name -> name.endsWith(".css") ? "text/css" : null);

  private record Answer(int status, Map<String, String> headers, String body) {}

  @BeforeEach
  void createFile() throws IOException {
    file = Files.writeString(root.resolve("a.css"), "0123456789");
    Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2024-01-02T03:04:05.678Z")));
  }

  private Answer ask(String method, String name, Map<String, String> headers) throws IOException {
    PhpResponse response = files.respond(new Route.Static(file, name), method, headers::get);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ResponseBody body = response.body()) {
      while (!body.finished()) {
        bytes.write(body.poll());
      }
      assertThat(body.length()).isEqualTo(bytes.size());
    }
    return new Answer(
        response.status(),
        response.headers().stream().collect(Collectors.toMap(Header::name, Header::value)),
        bytes.toString(UTF_8));
  }

  private Answer get(Map<String, String> headers) throws IOException {
    return ask("GET", "/a.css", headers);
  }

  @Test
  void aFileComesWithItsValidators() throws IOException {
    Answer answer = get(Map.of());
    assertThat(answer.body()).isEqualTo("0123456789");
    assertThat(answer.headers())
        .containsEntry("Last-Modified", MODIFIED)
        .containsEntry("Accept-Ranges", "bytes");
    Files.writeString(file, "9876543210");
    assertThat(get(Map.of()).headers().get("ETag")).isNotEqualTo(answer.headers().get("ETag"));
  }

  @ParameterizedTest
  @CsvSource({"/A.CSS,text/css", "/a.wasm,application/wasm", "/README,application/octet-stream"})
  void theNameGivesTheType(String name, String type) throws IOException {
    assertThat(ask("GET", name, Map.of()).headers()).containsEntry("Content-Type", type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          If-None-Match | TAG | 304
          If-None-Match | "x", W/TAG | 304
          If-None-Match | * | 304
          If-None-Match | "x" | 200
          If-Modified-Since | Tue, 02 Jan 2024 03:04:05 GMT | 304
          If-Modified-Since | Tue, 02 Jan 2024 03:04:04 GMT | 200
          If-Modified-Since | yesterday | 200
          If-Match | TAG | 200
          If-Match | W/TAG | 412
          If-Unmodified-Since | Tue, 02 Jan 2024 03:04:04 GMT | 412
          If-Unmodified-Since | Tue, 02 Jan 2024 03:04:05 GMT | 200
          """)
  void conditionsDecideTheStatus(String name, String value, int status) throws IOException {
    String tag = get(Map.of()).headers().get("ETag");
    assertThat(get(Map.of(name, value.replace("TAG", tag))).status()).isEqualTo(status);
  }

  @Test
  void aTagOutranksADate() throws IOException {
    assertThat(get(Map.of("If-None-Match", "\"x\"", "If-Modified-Since", MODIFIED)).status())
        .isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource({
    "bytes=2-4,234,2-4",
    "bytes=7-,789,7-9",
    "bytes=-2,89,8-9",
    "bytes=8-99,89,8-9",
    "bytes=-99,0123456789,0-9"
  })
  void aRangeGetsItsBytes(String range, String body, String sent) throws IOException {
    Answer answer = get(Map.of("Range", range, "If-Range", MODIFIED));
    assertThat(answer.status()).isEqualTo(206);
    assertThat(answer.body()).isEqualTo(body);
    assertThat(answer.headers()).containsEntry("Content-Range", "bytes " + sent + "/10");
  }

  @ParameterizedTest
  @CsvSource({
    "bytes=10-,416",
    "bytes=-0,416",
    "bytes=5-2,416",
    "'bytes=0-1,4-5',200",
    "lines=1-2,200",
    "bytes=99999999999999999999-,200"
  })
  void otherRangesAreRefusedOrIgnored(String range, int status) throws IOException {
    assertThat(get(Map.of("Range", range)).status()).isEqualTo(status);
  }

  @Test
  void aRangeOfAnOlderVersionGetsTheWholeFile() throws IOException {
    assertThat(get(Map.of("Range", "bytes=2-4", "If-Range", "\"old\"")).body())
        .isEqualTo("0123456789");
  }

  @Test
  void onlyGetAndHeadAreAllowed() throws IOException {
    Answer answer = ask("POST", "/a.css", Map.of());
    assertThat(answer.status()).isEqualTo(405);
    assertThat(answer.headers()).containsEntry("Allow", "GET, HEAD");
  }

  @Test
  void aFileThatVanishedIsNotFound() throws IOException {
    Files.delete(file);
    assertThat(get(Map.of()).status()).isEqualTo(404);
  }
}
