package dev.oxphp.servlet.releases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.config.InvalidSettingsException;
import dev.oxphp.config.Settings;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.StartupException;
import dev.oxphp.servlet.files.StaticFiles;
import dev.oxphp.servlet.tracing.Tracing;
import dev.oxphp.servlet.transfer.InFlight;
import dev.oxphp.servlet.transfer.RequestHandler;
import dev.oxphp.servlet.transfer.Traffic;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real links, with the test as the ticker, the clock and PHP. */
class ReleasesTest {
  @TempDir Path home;
  private final List<FakeWorkers> booted = new CopyOnWriteArrayList<>();
  private final List<Path> told = new ArrayList<>();
  private volatile CompletableFuture<?> bootMayEnd = CompletableFuture.completedFuture(null);
  private volatile String bootFailure;
  private boolean jobRuns;
  private long nanos;
  private Releases releases;

  @BeforeEach
  void start() throws Exception {
    home = home.toRealPath();
    switchTo(0);
    releases = new Releases(boot(new CompletableFuture<>()), this::boot, () -> nanos);
    releases.addListener(
        new ReleaseListener() {
          @Override
          public void tookOver(Settings release) {
            told.add(release.application().documentRoot());
          }

          @Override
          public boolean uses(Settings release) {
            return jobRuns;
          }
        });
  }

  @AfterEach
  void everyReleaseIsStopped() {
    bootMayEnd.complete(null);
    releases.close();
    assertThat(booted).allMatch(workers -> workers.closed);
  }

  private RunningRelease boot(CompletableFuture<?> abandoned)
      throws InvalidSettingsException, StartupException {
    var config = new SmallRyeConfigBuilder().withDefaultValue("DOCUMENT_ROOT", "current/public");
    Settings settings = SettingsReader.forWar(config.build(), home);
    if (bootFailure != null) {
      throw new StartupException(bootFailure);
    }
    FakeWorkers workers = new FakeWorkers((request, responder) -> {});
    CompletableFuture<?> mayEnd = bootMayEnd;
    booted.add(workers);
    CompletableFuture.anyOf(mayEnd, abandoned).join();
    InFlight inFlight = new InFlight();
    StaticFiles files = new StaticFiles(name -> null);
    RequestHandler handler =
        new RequestHandler(
            null,
            settings,
            null,
            files,
            null,
            workers::submit,
            inFlight,
            new Traffic(),
            null,
            Tracing.OFF);
    return new RunningRelease(settings, handler, inFlight, workers);
  }

  private Path folder(int release) {
    return home.resolve("releases/" + release);
  }

  private void switchTo(int release) throws IOException {
    Files.createDirectories(folder(release).resolve("public"));
    Path link = Files.createSymbolicLink(home.resolve("new"), folder(release));
    Files.move(link, home.resolve("current"), StandardCopyOption.ATOMIC_MOVE);
  }

  private void tickUntil(BooleanSupplier condition) {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    for (releases.tick(); !condition.getAsBoolean(); releases.tick()) {
      assertThat(System.nanoTime() - end).as("the wait for a release").isNegative();
      LockSupport.parkNanos(100_000);
    }
  }

  private void release(int release) throws IOException {
    switchTo(release);
    tickUntil(() -> releases.status().folder().equals(folder(release)));
  }

  /** A tick that begins a boot asks for the next one sooner. */
  private void assertThatNothingBoots() {
    assertThat(releases.tick()).isEqualTo(Releases.TICK);
  }

  private void holdBoot() {
    int before = booted.size();
    bootMayEnd = new CompletableFuture<>();
    tickUntil(() -> booted.size() > before);
    bootMayEnd = CompletableFuture.completedFuture(null);
  }

  @Test
  void theOldReleaseStopsOnceItIsQuietAndListenersAreTold() throws IOException {
    FakeWorkers old = booted.get(0);
    old.busy = true;

    release(1);

    assertThat(told).containsExactly(folder(1).resolve("public"));
    assertThat(old.finishing && !old.closed && booted.get(1).tookOver).isTrue();
    assertThat(releases.status()).isEqualTo(new ReleaseStatus(folder(1), 1, 0, null, 1));
    old.busy = false;
    jobRuns = true;
    releases.tick();
    assertThat(releases.status().finishing()).isOne();
    assertThat(old.closed).isFalse();
    jobRuns = false;
    tickUntil(() -> releases.status().finishing() == 0);
    assertThat(old.closed).isTrue();
  }

  @Test
  void aLinkThatIsMadeAgainIsAReleaseSinceItsFolderMayBeNew() throws IOException {
    switchTo(0);

    tickUntil(() -> !told.isEmpty());

    assertThat(booted.get(1).tookOver).isTrue();
  }

  @Test
  void neitherAMissingLinkNorADeletedFolderIsARelease() throws IOException {
    Files.delete(home.resolve("current"));
    assertThatNothingBoots();
    release(1);
    Files.delete(folder(1).resolve("public"));
    Files.delete(folder(1));
    assertThatNothingBoots();

    release(2);

    assertThat(releases.status().failures()).isZero();
  }

  @Test
  void aReleaseThatFailedIsTriedAgainOnlyWhenAsked() throws IOException {
    bootFailure = "no database";
    switchTo(1);
    tickUntil(() -> releases.status().failures() == 1);
    assertThatNothingBoots();
    assertThat(releases.status().failure()).isEqualTo("no database");

    CompletableFuture<Optional<String>> again = releases.reload();
    tickUntil(again::isDone);
    assertThat(again.join()).contains("no database");
    bootFailure = null;
    release(1);

    assertThat(releases.status().failure()).isNull();
    assertThat(told).hasSize(1);
  }

  @Test
  void aReleaseWhoseLinkMovedDuringItsBootNeverServes() throws IOException {
    switchTo(1);
    holdBoot();

    release(2);

    assertThat(booted.get(1).tookOver).isFalse();
    assertThat(told).containsExactly(folder(2).resolve("public"));
    tickUntil(() -> booted.get(1).closed);
  }

  @Test
  void aRollbackDuringABootDropsThatRelease() throws IOException {
    switchTo(1);
    holdBoot();

    switchTo(0);
    tickUntil(() -> booted.get(1).closed && !told.isEmpty());

    assertThatNothingBoots();
    assertThat(told).containsExactly(folder(0).resolve("public"));
  }

  @Test
  void aReloadDuringABootGetsTheCodeAsItIsThen() {
    CompletableFuture<Optional<String>> first = releases.reload();
    holdBoot();

    CompletableFuture<Optional<String>> second = releases.reload();
    tickUntil(second::isDone);

    assertThat(List.of(first.join(), second.join())).containsOnly(Optional.empty());
    assertThat(booted).extracting(workers -> workers.tookOver).containsExactly(true, false, true);
  }

  @Test
  void oldReleasesAreDrainedWhenTheyAreTooManyOrTooOld() throws IOException {
    for (int n = 0; n <= Releases.MOST_FINISHING; n++) {
      booted.get(n).busy = true;
      release(n + 1);
    }

    tickUntil(() -> releases.status().finishing() == Releases.MOST_FINISHING);
    assertThat(booted).filteredOn(workers -> workers.closed).containsExactly(booted.get(0));
    nanos += Releases.LONGEST_FINISH.toNanos();
    tickUntil(() -> releases.status().finishing() == 0);
  }

  @Test
  void anUndeployAbandonsABootAndAnswersWhoWaitsForIt() {
    CompletableFuture<Optional<String>> reload = releases.reload();
    holdBoot();

    releases.close();

    assertThat(reload.join()).contains("The application has stopped");
    assertThat(booted.get(1).tookOver).isFalse();
  }
}
