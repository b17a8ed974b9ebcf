package dev.oxphp.it.releases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.ReleaseTree;
import dev.oxphp.it.harness.ServerProcess;
import dev.oxphp.it.harness.StandaloneContainer;
import dev.oxphp.it.harness.TerminalJob;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.harness.Workspace;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** SIGHUP, a working directory inside the release, and workers that are threads. */
class ReleasesInTheJarIT extends ReleaseTest {
  private static final String SETTINGS = "microprofile-config.properties";
  private static final String KEEP_CODE = "opcache.validate_timestamps = 0\n";

  /** As systemd starts it, with no PWD and no JVM tuning, and also as nohup does. */
  @Test
  void aServerThatWasStartedInTheReleaseFollowsItsSettingsAndASighup() {
    ReleaseTree site = new ReleaseTree();
    for (int n : new int[] {1, site.build()}) {
      site.write(n, "preload.php", "<?php function preloaded() { return " + n + "; }");
      site.write(n, "php.ini", preloading("preload.php") + KEEP_CODE);
      site.write(n, "public/index.php", "<?php echo preloaded(), ' " + n + "';");
      site.write(n, "public/setup.php", "<?php echo 'open';");
    }
    site.write(2, SETTINGS, "php.deny.paths=/setup.php\nqueue.capacity=7\n");
    Fixture fixture =
        Fixture.empty().set("PHP_WORKERS", "1").set(StandaloneContainer.UNTUNED_SETTING, "yes");

    try (TerminalJob job =
        new TerminalJob(
            fixture, "env", "--ignore-signal=HUP", "-u", "PWD", "-C", site.current.toString())) {
      App server = job.app();
      assertThat(server.get("/setup.php").ok()).isEqualTo("open");
      assertThat(ServerProcess.jvmOf(server).read("cmdline").orElseThrow())
          .containsOnlyOnce("-XX:+UseSerialGC");

      site.switchTo(2);
      awaitRelease(server, 2);
      site.delete(1);

      assertThat(releaseOf(server.get("/"))).isEqualTo(2);
      assertThat(server.get("/setup.php").status()).isEqualTo(404);
      server.log().await("QUEUE_CAPACITY has changed, and keeps its old value until a restart");

      site.write(2, "preload.php", "<?php function preloaded() { return 'edited'; }");
      ServerProcess.jvmOf(server).signal("HUP");
      Await.until("the edit", () -> server.get("/").ok().equals("edited 2"));

      site.write(2, "public/index.php", "<?php if (");
      ServerProcess.jvmOf(server).signal("HUP");
      job.expectInLog(CANNOT_BOOT);
      assertThat(server.get("/").ok()).isEqualTo("edited 2");
    }
  }

  @Test
  void aSighupWhileTheWorkersBootReloadsOnceTheyHave() {
    ReleaseTree site = new ReleaseTree();
    Latch booting = new Latch();
    site.bootstrap(1, "$outer = 'first';" + booting.php());
    Path pid = booting.folder().resolve("pid");
    String notePid = "echo $$ > '%s'; exec \"$@\"".formatted(pid);
    Fixture fixture = site.fixture(Mode.WORKER).set("PHP_WORKERS", "1").set("ASYNC_WORKERS", "0");
    CompletableFuture<Void> hungUp =
        CompletableFuture.runAsync(
            () -> {
              booting.awaitArrival();
              site.bootstrap(1, "$outer = 'edited';");
              Workspace.output("sh", "-c", "kill -HUP $(cat \"$0\")", pid.toString());
              booting.open();
            },
            task -> new Thread(task).start());

    try (TerminalJob job = new TerminalJob(fixture, "sh", "-c", notePid, "sh")) {
      hungUp.join();
      Await.until("the edit", () -> job.app().run("echo $outer;").equals("edited"));
    }
  }

  @Test
  @Under.Threads
  void threadsFollowAReleaseUnlessItsPhpIniDiffers() {
    allowInLog(CANNOT_BOOT);
    ReleaseTree site = new ReleaseTree();
    site.write(1, "php.ini", KEEP_CODE);
    site.write(site.build(), "php.ini", KEEP_CODE);
    App server = deploy(site.fixture(Mode.TRADITIONAL));
    String code = "echo RELEASE, ' ', require HOME . '/late.php';";
    server.log().await("Under WORKER_ISOLATION=thread a release is refused");
    assertThat(releaseOf(server.php(code).send())).isEqualTo(1);

    site.switchTo(2);
    awaitRelease(server, 2);
    assertThat(releaseOf(server.php(code).send())).isEqualTo(2);
    Metrics.await(server, "releases_finishing", 0);
    site.delete(1);
    assertThat(server.run("passthru(PHP_BINARY . ' -i');")).contains("timestamps => Off");

    site.write(2, "late.php", "<?php return 'edited';");
    ServerProcess.jvmOf(server).signal("HUP");
    Metrics.await(server, "releases_total", 2);
    assertThat(server.run(code)).isEqualTo("2 edited");

    site.switchTo(site.build());
    server.log().await(CANNOT_BOOT, "different php.ini");
    assertThat(serving(server)).isEqualTo(2);
  }

  @Test
  @Under.Threads
  void threadsRefuseAReleaseThatWouldGetPreloadedCode() {
    allowInLog(CANNOT_BOOT);
    ReleaseTree site = new ReleaseTree();
    String ini = preloading(site.current + "/late.php");
    site.write(1, "php.ini", ini);
    site.write(site.build(), "php.ini", ini);
    App server = deploy(site.fixture(Mode.WORKER));

    site.switchTo(2);

    server.log().await(CANNOT_BOOT, "opcache.preload stays");
    assertThat(serving(server)).isOne();
  }
}
