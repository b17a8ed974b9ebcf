package dev.oxphp.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JvmOptionsTest {
  private static final long GIB = 1L << 30;

  @Test
  void theYoungGenerationFollowsTheCoresAndFitsTheHeap() {
    assertThat(JvmOptions.toAdd(List.of(), 1, GIB)).contains("-Xmn16m", "-Xms144m");
    assertThat(JvmOptions.toAdd(List.of("-DPHP_WORKERS=2"), 16, GIB)).contains("-Xmn128m");
    assertThat(JvmOptions.toAdd(List.of("-Xmx32m"), 16, GIB / 32)).contains("-Xmn8m", "-Xms16m");
  }

  @Test
  void aJvmThatIsTunedOrWatchedIsLeftAlone() {
    for (String option :
        List.of("-XX:+UseZGC", "-Xms1g", "-javaagent:a.jar", "-Dcom.sun.management.jmxremote")) {
      assertThat(JvmOptions.toAdd(List.of("-Xmx1g", option), 2, GIB)).as(option).isEmpty();
    }
  }

  @Test
  void theRestartedJvmDoesNotRestart() {
    assertThat(JvmOptions.toAdd(JvmOptions.toAdd(List.of(), 2, GIB), 2, GIB)).isEmpty();
  }
}
