package dev.oxphp.servlet.htaccess;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.oxphp.config.Settings;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.exchange.Connection;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.Login;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.http.WireText;
import dev.oxphp.servlet.routing.RequestPath;
import dev.oxphp.servlet.routing.Route;
import dev.oxphp.servlet.routing.Router;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** A document root on the disk, and the decisions on it as short texts. */
final class Site implements AutoCloseable {
  final Path root;
  final Map<String, String> settings = new HashMap<>();
  final List<String> log = new ArrayList<>();
  String prefix = "";
  String address = "192.0.2.7";
  boolean mayWait = true;

  private final Logger logger = Logger.getLogger(Log.NAME);
  private Htaccess htaccess;

  Site(Path home) throws IOException {
    root = Files.createDirectory(home.toRealPath().resolve("public"));
    for (String name :
        List.of("index.php", "a.txt", "b.php", "sub/index.php", "sub/c.txt", "../worker.php")) {
      write(name, "");
    }
    logger.setFilter(line -> !log.add(line.getMessage()));
  }

  Site write(String name, String text) throws IOException {
    Path file = root.resolve(name).normalize();
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    return this;
  }

  Site rules(String text) throws IOException {
    return write(".htaccess", text);
  }

  Site inWorkerMode() {
    settings.putAll(Map.of("WORKER_MODE_ENABLED", "true", "ENTRY_FILE", "../worker.php"));
    return this;
  }

  /** For a request such as "POST /a?b" or "/a", with headers such as "Name: value". */
  Decision decide(String request, String... headers) {
    if (htaccess == null) {
      Config config = new SmallRyeConfigBuilder().withDefaultValues(settings).build();
      Settings read = assertDoesNotThrow(() -> SettingsReader.forWar(config, root.getParent()));
      Router router = new Router(read.application(), read.fileRules());
      htaccess = new Htaccess(read.application(), router, name -> "text/plain", () -> 0);
    }
    Client client = client(request, headers);
    String[] parts = client.uri().split("\\?", 2);
    String path = WireText.asUtf8(WireText.percentDecode(parts[0])).substring(prefix.length());
    return htaccess.decide(
        () -> client,
        new RequestPath(prefix, path, List.of()),
        parts.length == 2 ? parts[1] : null,
        mayWait);
  }

  private Client client(String request, String... headers) {
    String[] line = (request.startsWith("/") ? "GET " + request : request).split(" ");
    return new Client(
        line[0],
        line[1],
        new Connection("HTTP/1.1", false, "site.test", "192.0.2.1", 80, address, 4000),
        Stream.of(headers)
            .map(header -> header.split(": ", 2))
            .map(pair -> new Header(pair[0], pair[1]))
            .toList());
  }

  /**
   * The status and Location, the static file's name, or the script with its PATH_INFO and query.
   */
  String ask(String request, String... headers) {
    Decision decision = decide(request, headers);
    if (decision.route() instanceof Route.Answer answer) {
      String location = new HeaderTable(answer.response().headers()).getOrEmpty("Location");
      return (answer.response().status() + " " + location).trim();
    }
    if (decision.route() instanceof Route.Php) {
      PhpRequest php = php(request, headers);
      return php.script().name()
          + php.script().pathInfo()
          + (php.query().isEmpty() ? "" : "?" + php.query());
    }
    return decision.route() instanceof Route.Static file
        ? file.name()
        : decision.route().toString();
  }

  PhpRequest php(String request, String... headers) {
    return phpAs(null, request, headers);
  }

  PhpRequest phpAs(Login login, String request, String... headers) {
    Decision decision = decide(request, headers);
    Client client = client(request, headers);
    Script script = ((Route.Php) decision.route()).script();
    PhpRequest plain =
        new PhpRequest(
            "id",
            client.method(),
            client.uri(),
            "",
            script,
            client.connection(),
            login,
            client.headers(),
            new Spool(),
            null);
    return decision.amendment() == null ? plain : decision.amendment().amend(plain);
  }

  @Override
  public void close() {
    logger.setFilter(null);
  }
}
