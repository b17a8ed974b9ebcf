package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.MicroProfileWildFly;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;

@In.WildFly
class WildFlyHealthIT extends PhpTest {
  @Test
  void theChecksShowOnWildFlysOwnEndpoint() {
    try (MicroProfileWildFly wildFly =
        new MicroProfileWildFly("shop", Fixture.snippets(Mode.WORKER))) {
      App management = wildFly.management();
      assertThat(management.log().await("WFLYSRV002", " started ")).doesNotContain("with errors");

      for (String probe : List.of("live", "ready", "started")) {
        JsonObject report = management.get("/health/" + probe).json();
        assertThat(report.getJsonArray("checks"))
            .map(Object::toString)
            .containsOnlyOnce(
                "{\"name\":\"oxphp-%s\",\"status\":\"UP\",\"data\":{\"context\":\"/shop\"}}"
                    .formatted(probe));
      }
    }
  }
}
