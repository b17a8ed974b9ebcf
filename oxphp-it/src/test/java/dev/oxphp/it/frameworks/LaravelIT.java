package dev.oxphp.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import jakarta.json.JsonObject;
import org.junit.jupiter.api.Test;

/** The Laravel example. */
@In.WildFly
class LaravelIT extends FrameworkTest {
  LaravelIT() {
    super(
        Fixture.example("laravel")
            .file("routes/probes.php", read("oxphp-it/src/test/php/probes/laravel.php"))
            .file(
                "routes/web.php",
                read("src-php/examples/laravel/routes/web.php")
                    + "require __DIR__ . '/probes.php';"));
    // PHP 8.4 says this when it compiles one of the libraries that Laravel 10 uses.
    allowInLog("Implicitly marking parameter");
  }

  @Test
  void anOpenTransactionIsRolledBackAndItsConnectionKept() {
    app.get("/probe/begin").ok();

    JsonObject database = app.get("/probe/database").json();

    assertThat(database.getInt("level")).isZero();
    assertThat(database.getInt("uncommitted")).isZero();
    assertThat(database.getBoolean("same")).isTrue();
  }

  @Test
  void aSecondApplicationThatArtisanBuildsDoesNotTakeOver() {
    app.get("/probe/artisan").ok();

    new Visitor(app).logIn("ann", "fr").get("/account").ok();

    assertThat(app.get("/").ok()).contains("Hello, guest!");
  }

  @Test
  void requestsSeeDotenv() {
    assertThat(app.get("/probe/state").json().getBoolean("dotenv")).isTrue();
  }
}
