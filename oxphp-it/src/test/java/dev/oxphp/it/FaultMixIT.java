package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Load;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.traffic.FaultMix;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Every kind of fault at once, among good requests, in the application server. */
@In.WildFly
@Under.Threads
class FaultMixIT extends PhpTest {
  private static final int GOOD = 5_000 * Load.SCALE;

  FaultMixIT() {
    super(FaultMix.FIXTURE);
    allowInLog(FaultMix.loggedErrors());
  }

  @Test
  @Under.Processes
  void noFaultCrashesAWorker() {
    Load.run(8, 1100, new FaultMix(app)::step);

    assertThat(app.log().lines("process died"))
        .allMatch(line -> line.contains("hard memory limit"));
  }

  @Test
  void everyGoodRequestGetsItsOwnAnswerAndTheJvmItsMemoryBack() {
    FaultMix traffic = new FaultMix(app);
    Load.run(8, 3000, traffic::good);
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
      Load.run(8, GOOD, traffic::step);
    } finally {
      over.set(true);
    }

    watcher.join();
    System.out.printf("Peak growth outside the Java heap: %d MiB%n", (peak.get() - before) >> 20);
    // Each worker may also have filled its 8 MiB stack, and the JVM compiles code meanwhile.
    assertThat(peak.get() - before)
        .isLessThan(FaultMix.WORKERS * FaultMix.HARD_LIMIT_BYTES + (48 << 20));
  }
}
