package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Load;
import dev.oxphp.it.harness.Metrics;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Server;
import dev.oxphp.it.traffic.FaultMix;
import dev.oxphp.it.traffic.Interleaving;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Half an hour of overlap, faults and recycles in two WARs of one WildFly. Its name keeps it out of
 * the suite; {@code bin/test-in wildfly Soak} runs it.
 */
@In.WildFly
class Soak extends PhpTest {
  private static final Duration LENGTH = Duration.ofMinutes(Long.getLong("it.minutes", 30));
  private static final int ROUND = 4000;
  private static final long MIB = 1 << 20;

  private record Sample(long heap, long outsideHeap, long threads, long descriptors) {
    static Sample of(Server server) {
      Await.pause(Duration.ofSeconds(1));
      return new Sample(
          server.liveHeapBytes(),
          server.nativeResidentBytes(),
          server.threads(),
          server.descriptors());
    }
  }

  @Test
  @Timeout(value = 24, unit = TimeUnit.HOURS)
  void everyAnswerIsRightAndNothingGrows() {
    allowInLog(FaultMix.loggedErrors());
    allowInLog(Interleaving.loggedErrors());
    App faulty = deploy(FaultMix.FIXTURE);
    App overlapping =
        deploy(
            Interleaving.FIXTURE
                .set("WORKER_MAX_REQUESTS", "1000")
                .set("WORKER_RECYCLE_GRACE_SECONDS", "60"));
    Random random = new Random(1);
    List<Sample> samples = new ArrayList<>();

    for (long start = System.nanoTime(); System.nanoTime() - start < LENGTH.toNanos(); ) {
      int first = samples.size() * ROUND;
      long[] seeds = random.longs(ROUND, 0, Integer.MAX_VALUE).toArray();
      CompletableFuture<Void> faults =
          CompletableFuture.runAsync(
              () -> Load.run(8, ROUND, n -> new FaultMix(faulty).step(first + n)));
      Load.run(32, ROUND, n -> new Interleaving(overlapping).request(first + n, seeds[n]));
      faults.join();
      checkTheLog();
      samples.add(Sample.of(faulty.server()));
      System.out.println("Round " + samples.size() + ": " + samples.get(samples.size() - 1));
    }

    String total = "worker_recycles_total";
    double recycles = Metrics.of(faulty).get(total) + Metrics.of(overlapping).get(total);
    System.out.printf("%d checked requests, %.0f recycles%n", 2 * ROUND * samples.size(), recycles);
    assertThat(recycles).isGreaterThan(samples.size());
    assertThat(growth(samples, Sample::heap)).as("heap").isLessThan(4 * MIB);
    assertThat(growth(samples, Sample::outsideHeap)).as("outside the heap").isLessThan(32 * MIB);
    assertThat(growth(samples, Sample::threads)).as("threads").isLessThan(5);
    assertThat(growth(samples, Sample::descriptors)).as("descriptors").isLessThan(5);
  }

  /** From the median of the second quarter to that of the last; the first is for warming up. */
  private static long growth(List<Sample> samples, ToLongFunction<Sample> figure) {
    int quarter = samples.size() / 4;
    return median(samples.subList(3 * quarter, samples.size()), figure)
        - median(samples.subList(quarter, 2 * quarter), figure);
  }

  private static long median(List<Sample> samples, ToLongFunction<Sample> figure) {
    return samples.stream().mapToLong(figure).sorted().toArray()[samples.size() / 2];
  }
}
