package dev.oxphp.engine.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.engine.recycling.RecycleReason;
import java.time.Duration;
import java.time.Instant;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What is recorded while nobody reads stays bounded. */
class BoundsTest {
  @Test
  void samplesPastTheLimitAreDroppedAndTheOthersHandedOverOnce() {
    Samples samples = new Samples();
    LongSummaryStatistics seen = new LongSummaryStatistics();

    LongStream.range(0, Samples.LIMIT + 5).parallel().forEach(each -> samples.add(2));
    samples.drainTo(seen);
    samples.add(7);
    samples.drainTo(seen);

    assertThat(seen.getCount()).isEqualTo(Samples.LIMIT + 1);
    assertThat(seen.getSum()).isEqualTo(2L * Samples.LIMIT + 7);
  }

  @Test
  void allRecyclesAreCountedAndTheNewestRemembered() {
    Recycles recycles = new Recycles();

    for (int worker = 1; worker <= 50; worker++) {
      recycles.add(
          new Recycles.Entry(Instant.EPOCH, worker, RecycleReason.ERROR, Duration.ZERO, 0, 0));
    }

    assertThat(recycles.count(RecycleReason.ERROR)).isEqualTo(50);
    assertThat(recycles.recent()).hasSize(Recycles.REMEMBERED);
    assertThat(recycles.recent().get(0).worker()).isEqualTo(50);
  }
}
