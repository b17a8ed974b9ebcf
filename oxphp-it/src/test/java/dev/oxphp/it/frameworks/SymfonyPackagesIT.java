package dev.oxphp.it.frameworks;

import static dev.oxphp.it.frameworks.FrameworkTest.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Workspace;
import jakarta.json.JsonObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Symfony example with Doctrine's ORM, Monolog and Twig, on one worker. */
class SymfonyPackagesIT extends PhpTest {
  private static final String SOURCES = "oxphp-it/src/test/php/packages/symfony/";
  private static final String PLAIN_PAGE = "plain UTC 2001 1.50 nobody";

  SymfonyPackagesIT() {
    super(
        JavaCalls.allowedIn(Fixture.example("symfony"))
            .set("PHP_WORKERS", "1")
            .set("QUEUE_WAIT_TIMEOUT_MS", "0")
            .file("shop/Shop.php", read(SOURCES + "Shop.php"))
            .file("shop/Registry.php", read(SOURCES + "Registry.php"))
            .file("shop/Core.php", read(SOURCES + "Core.php"))
            .file("shop/Pages.php", read(SOURCES + "Pages.php"))
            .file("templates/frame.txt.twig", "plain {% block body '' %}")
            .file("themes/ann/frame.txt.twig", "ann's {% block body '' %}")
            .file(
                "templates/page.txt.twig",
                """
                {% extends 'frame.txt.twig' %}
                {% block body %}{{ 'now'|date('e') }} {{ '2001-06-15'|date }} {{ 1.5|number_format }} \
                {{ who is defined ? who : 'nobody' }}{{ missing }}{% endblock %}
                """)
            .file("config/packages/shop.php", read(SOURCES + "services.php"))
            .file(
                "src/Kernel.php",
                read("src-php/examples/symfony/src/Kernel.php")
                    .replace(
                        "$routes->import(",
                        """
                        $routes->add('shop', '/shop/{what}')->controller('shop');
                        $routes->add('pages', '/shop/page/{what}')->controller('pages');
                        $routes->add('core', '/shop/core/{what}')->controller('core');
                        $routes->import("""))
            .file(
                "autoload.php",
                read("src-php/examples/symfony/autoload.php")
                    + """
                    set_include_path(get_include_path() . ':%s/php');
                    require_once 'Doctrine/ORM/autoload.php';
                    require_once 'Monolog/autoload.php';
                    require_once __DIR__ . '/shop/Shop.php';
                    require_once __DIR__ . '/shop/Registry.php';
                    require_once __DIR__ . '/shop/Core.php';
                    require_once __DIR__ . '/shop/Pages.php';
                    require_once __DIR__ . '/packages/java-calls.php';
                    """
                        .formatted(libraries())));
  }

  private static String libraries() {
    return Workspace.output(
        Workspace.script("libexec/fetch-php-libraries"), "php-doctrine-orm", "php-monolog");
  }

  @Test
  void anEntityThatWasNotFlushedIsForgotten() {
    assertThat(answer("edit?user=ann")).isEqualTo("draft of ann");

    assertThat(answer("notes")).isEqualTo("hello");
  }

  @ParameterizedTest
  @ValueSource(strings = {"notes?filter&user=ann", "disable", "suspend"})
  void theFiltersAreAsTheBootLeftThem(String change) {
    shop(change);

    assertThat(answer("notes")).isEqualTo("hello");
  }

  @Test
  void aJoinDoesNotKeepTheLastUsersFilter() {
    assertThat(shop("folder?filter&user=ann").toString()).contains("apples");

    assertThat(shop("folder?filter&user=bob").toString()).doesNotContain("apples");
  }

  @ParameterizedTest
  @ValueSource(strings = {"begin", "begin-on-pdo"})
  void anOpenTransactionIsRolledBack(String begin) {
    String worker = answer("worker");

    shop(begin);

    assertThat(answer("notes")).isEqualTo("hello");
    assertThat(answer("worker")).isEqualTo(worker);
  }

  @Test
  void whatARequestPushesOnALoggerEndsWithIt() {
    shop("push?user=ann");

    shop("log?text=bananas");

    assertThat(answer("logged")).contains("bananas").doesNotContain("\"ann\"");
    assertThat(answer("logged?user=ann")).isEmpty();
  }

  @Test
  void theRecordsOfARequestThatIsCutShortAreWritten() {
    // Monolog asks for a shutdown function only at its first record.
    shop("log?text=first");

    app.get("/shop/exit?text=farewell").ok();

    Await.until("the record is written", () -> answer("logged").contains("farewell"));
  }

  @ParameterizedTest
  @CsvSource({
    "default-zone?value=Asia/Tokyo, plain Asia/Tokyo 2001 1.50 nobody",
    "zone?value=Asia/Tokyo, plain Asia/Tokyo 2001 1.50 nobody",
    "date?value=m, plain UTC 06 1.50 nobody",
    "number?value=_, plain UTC 2001 1_5 nobody",
    "global?value=ann, plain UTC 2001 1.50 ann",
    "theme?value=ann, ann's UTC 2001 1.50 nobody",
    "loader?value=ann, ann",
    "strict?quiet, ''",
    "sandbox?quiet, ''"
  })
  void aChoiceInTwigHoldsForItsRequestAlone(String choice, String page) {
    assertThat(answer("page/show")).isEqualTo(PLAIN_PAGE);

    assertThat(answer("page/" + choice)).isEqualTo(page);

    assertThat(answer("page/show")).isEqualTo(PLAIN_PAGE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stack", "context", "fallback", "hosts", "escaping", "late-login"})
  void whatARequestLeavesInSymfonysOwnServicesEndsWithIt(String place) {
    String worker = answer("worker");

    assertThat(answer("core/" + place + "?user=ann")).contains("ann");

    assertThat(answer("core/" + place)).doesNotContain("ann");
    assertThat(answer("worker")).isEqualTo(worker);
  }

  @Test
  void aListenerThatARequestAddsRunsForNoOther() {
    assertThat(answer("core/listener?user=ann")).contains("ann");

    assertThat(answer("core/listener")).doesNotContain("ann");
    expectInLog(app, "added or removed an event listener");
  }

  @Test
  void twigsConfiguredZoneStaysInForce() {
    app.get("/shop/page/configure?value=Europe/Oslo").ok();
    try {
      assertThat(answer("page/zone?value=Asia/Tokyo")).contains("Asia/Tokyo");

      assertThat(answer("page/show")).contains("Europe/Oslo");
      assertThat(answer("page/default-zone?value=Asia/Tokyo")).contains("Europe/Oslo");
    } finally {
      app.get("/shop/page/configure").ok();
    }
  }

  @Test
  void aRequestsEnvironmentVariableEndsWithIt() {
    assertThat(answer("env?user=ann")).isEqualTo("prod,ann");

    assertThat(answer("env")).isEqualTo("prod,");
  }

  @Test
  void aCallFromJavaLeavesNothingToTheNext() {
    String code =
        """
        $answer = App\\Shop\\Controller::answer(...);
        $notes = $answer('notes');
        $answer('edit', ['user' => 'ann']);
        $answer('begin');
        return "$notes,";""";

    assertThat(JavaCalls.twice(app, "/shop/java", code)).isEqualTo("hello,hello,");
  }

  @Test
  void aCallFromJavaCostsTheWorkerOnlyIfItIsCutShort() {
    String worker = answer("worker");

    assertThat(JavaCalls.twice(app, "/shop/java", "throw new Error('no');"))
        .startsWith("Error: no");
    assertThat(answer("worker")).isEqualTo(worker);

    assertThat(JavaCalls.twice(app, "/shop/java", "exit;")).startsWith("FAILED");
    assertThat(answer("worker")).isNotEqualTo(worker);
  }

  private JsonObject shop(String path) {
    return app.get("/shop/" + path).json();
  }

  private String answer(String path) {
    return shop(path).getString("is");
  }
}
