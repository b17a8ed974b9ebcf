package dev.oxphp.servlet.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.config.FileNames;
import dev.oxphp.config.Sendfile;
import dev.oxphp.config.Sendfile.Folder;
import dev.oxphp.engine.exchange.Connection;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.ResponseBody;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.http.WireText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptFilesTest {
  private static final String NAMED = "X-Accel-Redirect: /p/a.txt";
  private static final String DATE = "Wed, 01 Jan 2020 00:00:00 GMT";

  private final Logger logger = Logger.getLogger(Log.NAME);
  private Path home;
  private ScriptFiles files;

  @BeforeEach
  void makeFiles(@TempDir Path folder) throws IOException {
    logger.setFilter(line -> false);
    home = folder.toRealPath();
    for (String name :
        List.of(
            "files/a.txt",
            "files/sub/b.txt",
            "files/ä +.txt",
            "files/%C3%A4",
            "more/c.txt",
            "files-private/b.txt")) {
      Path file = home.resolve(FileNames.of(name));
      Files.createDirectories(file.getParent());
      Files.writeString(file, name);
    }
    Files.createSymbolicLink(home.resolve("files/out"), home.resolve("files-private"));
    Files.createSymbolicLink(home.resolve("files/out.txt"), Path.of("../files-private/b.txt"));
    Files.createSymbolicLink(home.resolve("files/in.txt"), Path.of("../more/c.txt"));
    Files.createSymbolicLink(home.resolve("files/loop"), Path.of("loop"));
    Files.createSymbolicLink(home.resolve("current"), home.resolve("files"));
    use(false, new Folder("/p/", home.resolve("files")), new Folder("/p/m/", home.resolve("more")));
  }

  @AfterEach
  void logAgain() {
    logger.setFilter(null);
  }

  private void use(boolean byProxy, Folder... folders) {
    files = new ScriptFiles(new Sendfile(List.of(folders), byProxy), new StaticFiles(name -> null));
  }

  private List<Header> headers(String... lines) {
    return Stream.of(lines)
        .map(line -> WireText.utf8(line.replace("HOME", home.toString())).split(":", 2))
        .map(parts -> new Header(parts[0], parts[1].trim()))
        .toList();
  }

  private PhpResponse resolve(int status, List<Header> script, String... client) {
    PhpRequest request =
        new PhpRequest(
            "id",
            "GET",
            "/",
            "",
            new Script(home.resolve("index.php"), "/index.php", ""),
            new Connection("HTTP/1.1", false, "localhost", "127.0.0.1", 80, "127.0.0.1", 1),
            null,
            headers(client),
            new Spool(),
            null);
    return files.resolve(request, PhpResponse.empty(status, script), true);
  }

  private static String summary(PhpResponse response) throws IOException {
    try (ResponseBody body = response.body()) {
      byte[] piece = response.isOwn() ? null : body.poll();
      return response.status() + (piece == null ? "" : " " + new String(piece, UTF_8));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          X-Sendfile: HOME/files/a.txt             | files/a.txt
          x-sendfile: HOME//current/sub/../a.txt   | files/a.txt
          X-Sendfile: files/sub/b.txt              | files/sub/b.txt
          X-Sendfile: HOME/files/ä +.txt           | files/ä +.txt
          X-Sendfile: HOME/files/%C3%A4            | files/%C3%A4
          X-Sendfile: HOME/files/in.txt            | more/c.txt
          X-LIGHTTPD-send-file: HOME/more/c.txt    | more/c.txt
          X-Accel-Redirect: /p//sub/b.txt?a=../b   | files/sub/b.txt
          X-Accel-Redirect: /p/m/c.txt             | more/c.txt
          X-Accel-Redirect: /p/ä +.txt             | files/ä +.txt
          X-Accel-Redirect: %2Fp%2F%C3%A4%20+.txt  | files/ä +.txt
          X-Accel-Redirect: /p/%25C3%25A4          | files/%C3%A4
          X-Accel-Redirect: %401%2Fc.txt           | more/c.txt
          """)
  void aFileInAListedFolderIsSent(String line, String file) throws IOException {
    assertThat(summary(resolve(200, headers(line)))).isEqualTo("200 " + file);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X-Sendfile: HOME/files-private/b.txt",
        "X-Sendfile: HOME/files/../files-private/b.txt",
        "X-Sendfile: HOME/files/out/b.txt",
        "X-Sendfile: HOME/files/out.txt",
        "X-Sendfile: HOME/files/loop",
        "X-Sendfile: HOME/files/missing",
        "X-Sendfile: HOME/files/a.txt/b",
        "X-Sendfile: HOME/files/sub",
        "X-Sendfile: HOME/files",
        "X-Sendfile: file://HOME/files/a.txt",
        "X-Sendfile: /",
        "X-Sendfile:",
        "X-Accel-Redirect: /p/../files-private/b.txt",
        "X-Accel-Redirect: /p/%2e%2E%2fmore/c.txt",
        "X-Accel-Redirect: /p/%252e%252e/more/c.txt",
        "X-Accel-Redirect: /p/HOME/more/c.txt",
        "X-Accel-Redirect: /p/out/b.txt",
        "X-Accel-Redirect: /p/a.txt%00.png",
        "X-Accel-Redirect: /p/%ff%",
        "X-Accel-Redirect: /pa.txt",
        "X-Accel-Redirect: /p/",
        "X-Accel-Redirect: HOME/files/a.txt",
        "X-Accel-Redirect:"
      })
  void anyOtherGets404WithOnlyTheScriptsCookies(String line) throws IOException {
    PhpResponse response =
        resolve(200, headers(line, "Set-Cookie: a=1", "Content-Disposition: attachment"));

    assertThat(summary(response)).isEqualTo("404");
    assertThat(response.headers())
        .extracting(Header::name)
        .containsExactly("Set-Cookie", "Content-Type");
  }

  @ParameterizedTest
  @CsvSource({"sub, out", "sub/b.txt, out.txt"})
  void aLinkThatIsSwappedInMeanwhileLeadsNowhere(String name, String link) throws Exception {
    Path place = home.resolve("files/" + name);
    Path aside = home.resolve("files/aside");
    Path bait = home.resolve("files/bait");
    Files.createSymbolicLink(bait, home.resolve("files/" + link).toRealPath());
    FutureTask<Path> swaps =
        new FutureTask<>(
            () -> {
              for (int i = 0; i < 3000; i++) {
                Files.move(place, aside, ATOMIC_MOVE);
                Files.move(bait, place, ATOMIC_MOVE);
                Files.move(place, bait, ATOMIC_MOVE);
                Files.move(aside, place, ATOMIC_MOVE);
              }
              return place;
            });
    List<Header> script = headers("X-Accel-Redirect: /p/sub/b.txt");
    Set<String> answers = new HashSet<>();

    new Thread(swaps).start();
    while (!swaps.isDone()) {
      answers.add(summary(resolve(200, script)));
    }
    swaps.get();
    answers.add(summary(resolve(200, script)));

    assertThat(answers).contains("200 files/sub/b.txt").isSubsetOf("200 files/sub/b.txt", "404");
  }

  @Test
  void theScriptsHeadersStayButForThoseOfItsOwnOutput() {
    List<Header> kept =
        headers(
            "Content-Type: a/b",
            "Content-Security-Policy: sandbox",
            "ETag: \"own\"",
            "Last-Modified: " + DATE);
    List<Header> script = new ArrayList<>(kept);
    script.addAll(headers(NAMED, "X-Sendfile: b", "Content-Length: 0", "Content-Encoding: gzip"));

    PhpResponse response = resolve(200, script);
    response.body().close();

    assertThat(response.headers())
        .hasSize(6)
        .containsAll(kept)
        .containsAll(headers("Content-Length: 11", "Accept-Ranges: bytes"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"a\"   | If-None-Match: \"a\"            | 304",
        "W/\"a\" | If-None-Match: W/\"a\"          | 304",
        "\"a\"   | If-Modified-Since: " + DATE + " | 304",
        "\"a\"   | If-Match: \"b\"                 | 412",
        "\"a\"   | If-Range: \"a\"                 | 206 a.txt",
        "W/\"a\" | If-Range: W/\"a\"               | 200 files/a.txt"
      })
  void conditionsGoByTheScriptsValidators(String tag, String condition, String answer)
      throws IOException {
    List<Header> script = headers(NAMED, "ETag: " + tag, "Last-Modified: " + DATE);

    assertThat(summary(resolve(200, script, condition, "Range: bytes=6-"))).isEqualTo(answer);
  }

  @ParameterizedTest
  @ValueSource(ints = {204, 302, 304, 403, 500})
  void anotherStatusGetsNeitherTheFileNorTheHeader(int status) throws IOException {
    PhpResponse response = resolve(status, headers(NAMED, "A: 1"));

    assertThat(summary(response)).isEqualTo("" + status);
    assertThat(response.headers()).isEqualTo(headers("A: 1"));
  }

  @Test
  void byDefaultNothingIsSentAndOnlyAProxyIsBelieved() throws IOException {
    List<Header> forged = headers("x-sendfile-type: X-Sendfile", "X-ACCEL-MAPPING: /=/p/");
    List<Header> request = new ArrayList<>(forged);

    use(true);
    files.offerIn(request);
    assertThat(request).isEqualTo(forged);
    assertThat(resolve(200, headers(NAMED)).headers()).isEqualTo(headers(NAMED));

    use(false);
    files.offerIn(request);
    assertThat(request).isEmpty();
    assertThat(summary(resolve(200, headers("X-Sendfile: HOME/files/a.txt")))).isEqualTo("404");
  }
}
