package dev.oxphp.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogAllowanceTest {
  private static final String KIB = "x".repeat(1024 - LogAllowance.LINE_OVERHEAD);

  private final ManualClock clock = new ManualClock();
  private final LogAllowance allowance = new LogAllowance(0, () -> "id", clock);

  private long admitted(boolean errors, String text) {
    return IntStream.range(0, 100_000).filter(i -> allowance.admits(errors, text)).count();
  }

  @Test
  void errorsHaveAnAllowanceThatOtherMessagesDoNotUseUp() {
    assertThat(admitted(false, KIB)).isEqualTo(4096);
    assertThat(admitted(true, KIB)).isEqualTo(1024);
  }

  @Test
  void emptyMessagesCountToo() {
    assertThat(admitted(false, "")).isEqualTo(32_768);
  }

  @Test
  void itIsRenewedAfterAMinute() {
    admitted(false, KIB);
    clock.advance(Duration.ofSeconds(59));
    assertThat(admitted(false, KIB)).isZero();

    clock.advance(Duration.ofSeconds(1));
    assertThat(admitted(false, KIB)).isEqualTo(4096);
  }
}
