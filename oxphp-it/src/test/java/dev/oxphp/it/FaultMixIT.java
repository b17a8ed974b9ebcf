package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.beside.JavaNeighbours;
import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Load;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Every kind of fault at once, among good requests, in the application server. */
@In.WildFly
class FaultMixIT extends PhpTest {
  private static final int WORKERS = 2;
  private static final long HARD_LIMIT_BYTES = 2 * (32L << 20);
  private static final int GOOD = 20_000;
  private static final List<String> FAILURES =
      List.of(
          "eval('class Closure {}');",
          "throw new Exception('planned');",
          "for ($all = [];;) { $all[] = str_pad(count($all), 1000); }",
          "for ($text = '';;) { $text .= str_repeat('x', 100000); }",
          "for ($list = null;;) { $list = (object) ['next' => $list]; }",
          "bin2hex(str_repeat('x', 25 << 20));",
          "serialize(array_fill(0, 20, str_repeat('x', 10 << 20)));",
          "ini_set('memory_hard_limit_percent', '10000'); str_repeat('x', 1 << 30);",
          "$f = function () use (&$f) { $f(); }; $f();",
          "$f = function () use (&$f) { array_map($f, [1]); }; $f();");
  private static final List<String> DISTURBANCES =
      List.of("exit(1);", "OxPHP\\Server\\Worker::current()->scheduleExit();");

  FaultMixIT() {
    super(
        Fixture.snippets(Mode.WORKER)
            .bootstrap("ini_set('memory_limit', '32M');")
            .java(JavaNeighbours.class)
            .set("PHP_WORKERS", Integer.toString(WORKERS))
            .set("QUEUE_WAIT_TIMEOUT_MS", "0"));
    allowInLog("PHP Fatal error", "hard memory limit");
  }

  @Test
  void everyGoodRequestGetsItsOwnAnswerAndTheJvmItsMemoryBack() {
    Load.run(8, 3000, this::good);
    long before = app.server().nativeResidentBytes();
    AtomicLong peak = new AtomicLong();
    AtomicBoolean over = new AtomicBoolean();
    CompletableFuture<Void> watcher =
        CompletableFuture.runAsync(
            () -> {
              while (!over.get()) {
                peak.accumulateAndGet(app.server().nativeResidentBytes(), Math::max);
                Await.pause(Duration.ofMillis(20));
              }
            });

    try {
      Load.run(
          8,
          GOOD,
          n -> {
            good(n);
            if (n % 100 == 0) {
              disturb(n / 100);
            }
          });
    } finally {
      over.set(true);
    }

    watcher.join();
    System.out.printf("Peak growth outside the Java heap: %d MiB%n", (peak.get() - before) >> 20);
    // Each worker may also have filled its 8 MiB stack, and the JVM compiles code meanwhile.
    assertThat(peak.get() - before).isLessThan(WORKERS * HARD_LIMIT_BYTES + (48 << 20));
  }

  private void good(int n) {
    Response response =
        app.php("header('X-N: ' . $_GET['n']); echo $_GET['n'], $_COOKIE['c'], $_POST['p'];")
            .path("/?n=" + n)
            .header("Cookie", "c=c" + n)
            .form("p=p" + n)
            .send();
    assertThat(response.ok()).isEqualTo(n + "c" + n + "p" + n);
    assertThat(response.header("X-N")).isEqualTo("" + n);
  }

  private void disturb(int round) {
    String failure = FAILURES.get(round % FAILURES.size());
    assertThat(app.php(failure).send().status()).as(failure).isEqualTo(500);
    app.run(DISTURBANCES.get(round % DISTURBANCES.size()));
    App.hangUp(app.open("echo str_repeat('x', 1 << 20);"));
    assertThat(app.get("/java/").ok()).isEqualTo("Java");
    if (round % 40 == 10) {
      assertThat(app.php("set_time_limit(1); while (true);").send().status()).isEqualTo(504);
    } else if (round % 40 == 30) {
      app.run("opcache_reset();");
    }
  }
}
