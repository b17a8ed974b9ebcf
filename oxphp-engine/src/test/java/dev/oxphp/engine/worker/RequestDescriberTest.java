package dev.oxphp.engine.worker;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.engine.exchange.Connection;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.engine.protocol.RequestDescription;
import dev.oxphp.engine.protocol.RequestDescription.Variable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RequestDescriberTest {
  private static RequestDescription describe(Map<String, String> ini, Map<String, String> extra) {
    return new RequestDescriber(Stage.APPLICATION)
        .request(
            new PhpRequest(
                "id",
                "GET",
                "/",
                "",
                new Script(Path.of("/srv/public/index.php"), "/index.php", "")
                    .with(ini, extra, 200),
                new Connection("HTTP/1.1", false, "localhost", "127.0.0.1", 80, "127.0.0.1", 1),
                null,
                List.of(new Header("X-Role", "client")),
                new Spool(),
                null));
  }

  @Test
  void extraVariablesReplaceAllButThoseOfTheScriptAndTheConnection() {
    Map<String, String> replacing =
        Map.of(
            "REDIRECT_STATUS",
            "404",
            "HTTP_X_ROLE",
            "set",
            "HTTPS",
            "on",
            "APP_ENV",
            "prod",
            "SERVER_SOFTWARE",
            "Apache");
    Map<String, String> fixed = Map.of("SCRIPT_NAME", "/x.php", "REMOTE_ADDR", "10.0.0.1");

    assertThat(variables(replacing)).containsAllEntriesOf(replacing);
    assertThat(variables(fixed)).isEqualTo(variables(Map.of()));
  }

  private static Map<String, String> variables(Map<String, String> extra) {
    return describe(Map.of(), extra).variables().stream()
        .collect(toMap(Variable::name, Variable::value));
  }

  @Test
  void iniValuesCountTowardsWhatACommandHolds() {
    assertThat(describe(Map.of("from", "a".repeat(1 << 20)), Map.of()).fits()).isTrue();
    assertThat(describe(Map.of("from", "a".repeat(4 << 20)), Map.of()).fits()).isFalse();
  }
}
