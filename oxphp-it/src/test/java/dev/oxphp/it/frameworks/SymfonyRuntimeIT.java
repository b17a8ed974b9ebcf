package dev.oxphp.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import jakarta.json.JsonObject;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The Symfony example, whose public/index.php is the worker script. */
@In.WildFly
class SymfonyRuntimeIT extends FrameworkTest {
  SymfonyRuntimeIT() {
    super(
        Fixture.example("symfony")
            .file(
                "src/Controller/ProbeController.php",
                read("oxphp-it/src/test/php/probes/symfony.php"))
            .file(
                "config/packages/proxies.php",
                """
                <?php return static fn (
                    Symfony\\Component\\DependencyInjection\\Loader\\Configurator\\ContainerConfigurator $container
                ) => $container->extension('framework', ['trusted_proxies' => 'REMOTE_ADDR']);
                """));
  }

  @Test
  void sessionsAreInTheApplicationsOwnFolder() {
    Visitor ann = new Visitor(app).logIn("ann", "fr");

    assertThat(ann.get("/probe/session").json().getBoolean("file")).isTrue();
  }

  @Test
  void aTwigGlobalIsItsRequestsOwn() {
    // Twig takes new globals only before it has rendered, so this needs a new worker.
    new Visitor(app).logIn("ann", "fr").get("/probe/exit").ok();

    assertThat(Stream.of("?set=ann", "", "?set=bob", ""))
        .map(query -> app.get("/probe/global" + query).json().getString("who"))
        .containsExactly("ann", "nobody", "bob", "nobody");
  }

  @Test
  void aMalformedSessionIdGetsANewSession() {
    assertThat(app.request("/").header("Cookie", "PHPSESSID=../no").send().ok())
        .contains("Hello, guest!");
  }

  @Test
  void requestsSeeDotenvAndSymfonysWorkerMode() {
    JsonObject state = app.get("/probe/state").json();

    assertThat(state.getString("dotenv")).isEqualTo("prod");
    assertThat(state.getBoolean("worker_mode")).isTrue();
  }

  @Test
  void remoteAddrAmongTheTrustedProxiesIsEachRequestsOwn() {
    JsonObject client =
        app.request("/probe/client").header("X-Forwarded-For", "192.0.2.7").send().json();

    assertThat(client.getString("address")).isEqualTo("192.0.2.7");
  }
}
