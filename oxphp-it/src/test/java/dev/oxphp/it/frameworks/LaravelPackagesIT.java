package dev.oxphp.it.frameworks;

import static dev.oxphp.it.frameworks.FrameworkTest.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.PhpTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Laravel example with the packages of src/test/php/packages/laravel, on one worker. */
class LaravelPackagesIT extends PhpTest {
  private static final Fixture EXAMPLE =
      JavaCalls.allowedIn(Fixture.example("laravel"))
          .set("PHP_WORKERS", "1")
          .set("QUEUE_WAIT_TIMEOUT_MS", "0");

  private final Fixture withOctane =
      install(
          """
          Acme\\Provider::class, Acme\\OctaneUser::class, Acme\\Deferred::class,
          Laravel\\Octane\\OctaneServiceProvider::class""",
          "acme",
          "livewire",
          "octane",
          "octane-user");

  LaravelPackagesIT() {
    super(install("Acme\\Provider::class", "acme", "livewire"));
    // PHP 8.4 says this when it compiles one of the libraries that Laravel 10 uses.
    allowInLog("Implicitly marking parameter");
  }

  private static Fixture install(String providers, String... packages) {
    Fixture fixture = EXAMPLE;
    for (String name : packages) {
      String file = "packages/" + name + ".php";
      fixture = fixture.file(file, read("oxphp-it/src/test/php/packages/laravel/" + name + ".php"));
    }
    return fixture
        .file(
            "config/app.php",
            read("src-php/examples/laravel/config/app.php")
                .replace("App\\Routes::class", "App\\Routes::class, " + providers))
        .file(
            "worker.php",
            """
            <?php
            require __DIR__ . '/autoload.php';
            array_map(fn ($file) => require $file, glob(__DIR__ . '/packages/*.php'));
            (new OxPHP\\Runtime\\Laravel\\Runner(require __DIR__ . '/bootstrap/app.php', ['kept']))->run();
            """);
  }

  @Test
  void aSingletonThatTheBootResolvedGoesBackToWhatTheBootLeft() {
    assertThat(answers(app, "/acme/props?user=ann", "/acme/props", "/acme/props?user=bob"))
        .containsExactly(
            "boot,ann,ann,ann,boot,ann,boot,ann,boot,ann,ann,<ann>",
            "boot,boot,boot,boot,boot",
            "boot,bob,bob,bob,boot,bob,boot,bob,boot,bob,bob,<bob>");
  }

  @Test
  void livewireIsFlushedAndKeepsWhatTheBootSet() {
    assertThat(answers(app, "/acme/livewire?user=ann", "/acme/livewire", "/acme/livewire?user=bob"))
        .containsExactly("boot,ann,ann", "boot,", "boot,bob,bob");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/acme/guard", "/acme/controller", "/acme/channel"})
  void whatOctaneMakesAnewIsEachRequestsOwnEvenIfTheBootMadeOne(String path) {
    assertThat(answers(app, path + "?user=ann", path)).containsExactly("ann", "");
  }

  @Test
  void aSingletonThatLeadsToASocketStillKnowsWhatItSent() {
    assertThat(answers(app, "/acme/client?user=ann", "/acme/client")).containsExactly("ann", "ann");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kept", "batch", "once", "lazy"})
  void aSingletonThatIsKeptOrNotPlainKeepsItsState(String service) {
    assertThat(counts(app, service)).containsExactly("1", "2", "3");
  }

  @Test
  void aRequestsEnvironmentVariableEndsWithIt() {
    String tenant = "/acme/env?name=TENANT";

    assertThat(answers(app, tenant + "&user=ann", tenant, tenant + "&user=bob", tenant))
        .containsExactly("ann", "none", "bob", "none");
  }

  @Test
  void anEnvironmentVariableOfTheBootComesBackAndCanBeSetAgain() {
    String plan = "/acme/env?name=PLAN";

    assertThat(answers(app, plan + "&clear", plan, plan + "&user=ann", plan))
        .containsExactly("none", "boot", "ann", "boot");
  }

  @Test
  void oneUsersErrorDoesNotLogAnothersRecords() {
    String log = "/acme/log?channel=crossed&user=";
    answers(app, log + "ann", log + "bob&level=error", log + "eve");

    assertThat(answer(app, "/acme/logged?channel=crossed"))
        .contains("bob")
        .doesNotContain("ann", "eve");
  }

  @ParameterizedTest
  @ValueSource(strings = {"buffered", "own"})
  void bufferedRecordsAreWrittenAfterEachRequest(String channel) {
    String log = "/acme/log?channel=" + channel + "&user=";
    answers(app, log + "ann", log + "bob");

    assertThat(answer(app, "/acme/logged?channel=" + channel)).contains("ann", "bob");
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit", "fatal"})
  void theRecordsOfARequestThatIsCutShortAreWritten(String end) {
    allowInLog("Twice");
    // Monolog asks for a shutdown function only at its first record.
    answer(app, "/acme/log?channel=buffered&user=first");

    app.get("/acme/" + end + "?channel=buffered&user=before-" + end);

    Await.until(
        "the record is written",
        () -> answer(app, "/acme/logged?channel=buffered").contains("before-" + end));
  }

  @Test
  void eachRequestHasALogIdOfItsOwn() {
    assertThat(answers(app, "/acme/uid", "/acme/uid", "/acme/uid")).doesNotHaveDuplicates();
  }

  @Test
  void packagesThatListenToOctaneCleanUp() {
    String users = "/octane/users?user=";

    assertThat(answers(shared(withOctane), users + "ann", users + "bob", users + "ann"))
        .containsOnly("[]");
  }

  @Test
  void listenersThatEachRequestRegistersDoNotPileUp() {
    assertThat(answers(shared(withOctane), "/octane/late", "/octane/late", "/octane/late"))
        .containsExactly("0", "1", "1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flushed", "forgotten", "replaced"})
  void aSingletonThatOctaneWouldDropIsEachRequestsOwn(String service) {
    assertThat(counts(shared(withOctane), service)).containsOnly("1");
  }

  @Test
  void aWarmServiceLasts() {
    assertThat(counts(shared(withOctane), "warm")).containsExactly("1", "2", "3");
  }

  @Test
  void aGeneratorThatLaravelLeavesToOctaneIsSent() {
    assertThat(shared(withOctane).get("/octane/generator").ok()).isEqualTo("one,two");
  }

  @Test
  void octanesEventsFireInTheirOrder() {
    allowInLog("Broken on purpose");
    App octane = shared(withOctane);
    answer(octane, "/octane/events");

    octane.get("/octane/throw").ok();

    Await.until(
        "the old worker has stopped",
        () -> answer(octane, "/octane/events").contains("WorkerStopping"));
    assertThat(answer(octane, "/octane/events"))
        .startsWith("later,WorkerStarting,")
        .contains("RequestReceived,RequestHandled,RequestTerminated,")
        .contains("RequestReceived,RequestHandled,WorkerErrorOccurred,")
        .doesNotContain("uploads unchecked");
  }

  @Test
  void aCallFromJavaLeavesNothingToTheNext() {
    String code =
        """
        $seen = config('app.user', 'nobody');
        config(['app.user' => 'ann']);
        return "$seen,";""";

    assertThat(JavaCalls.twice(app, "/acme/java", code)).isEqualTo("nobody,nobody,");
  }

  @Test
  void packagesThatListenToOctaneCleanUpAfterACallFromJava() {
    String code =
        """
        $seen = Acme\\OctaneUser::$users['terminated'] ?? 'nobody';
        Acme\\OctaneUser::$users['terminated'] = 'ann';
        return "$seen,";""";

    assertThat(JavaCalls.twice(shared(withOctane), "/acme/java", code)).isEqualTo("nobody,nobody,");
  }

  private static List<String> counts(App app, String service) {
    String path = "/acme/count?service=" + service;
    return answers(app, path, path, path);
  }

  private static List<String> answers(App app, String... paths) {
    return Stream.of(paths).map(path -> answer(app, path)).toList();
  }

  private static String answer(App app, String path) {
    return app.get(path).json().getString("is");
  }
}
