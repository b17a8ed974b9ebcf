package dev.oxphp.engine.recycling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.config.Recycling;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.recycling.Outcome.Flag;
import java.util.List;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

class RecyclePolicyTest {
  private static final Logger LOG = Logger.getLogger(Log.NAME);
  private static final long MIB = 1 << 20;

  /** With its effect on the counter: + counts, 0 clears, and nothing is neutral. */
  enum Ending {
    FATAL(Flag.FATAL.bit(), false, "+"),
    FATAL_THEN_CANCELLED(Flag.FATAL.bit(), true, "+"),
    NO_FIBER(Flag.NO_FIBER.bit(), false, "+"),
    REFUSED_TO_PARK(Flag.REFUSED_TO_PARK.bit(), false, "+"),
    UNCAUGHT(Flag.UNCAUGHT.bit(), false, ""),
    CANCELLED(0, true, ""),
    COMPLETED(0, false, "0");

    final int flags;
    final boolean cancelled;
    final String effect;

    Ending(int flags, boolean cancelled, String effect) {
      this.flags = flags;
      this.cancelled = cancelled;
      this.effect = effect;
    }
  }

  @BeforeContainer
  static void silenceTheLog() {
    LOG.setLevel(Level.OFF);
  }

  @AfterContainer
  static void restoreTheLog() {
    LOG.setLevel(null);
  }

  private static RecyclePolicy policy(long maxRequests, long seed) {
    return new RecyclePolicy(0, true, new Recycling(0, maxRequests), new Random(seed));
  }

  @Property(seed = "3")
  void exactlyThreeCountedFailuresInARowRecycle(@ForAll @Size(max = 10) List<Ending> endings) {
    RecyclePolicy policy = policy(0, 0);
    endings.forEach(
        each -> policy.requestEnded(new Outcome(each.flags, each.cancelled, 0, 0), true));

    String effects = endings.stream().map(each -> each.effect).collect(Collectors.joining());
    assertThat(policy.reason()).isEqualTo(effects.contains("+++") ? RecycleReason.ERROR : null);
  }

  @Property(seed = "4", tries = 100)
  void theNumberOfRequestsIsJitteredByATenth(@ForAll long seed) {
    RecyclePolicy policy = policy(1000, seed);
    int requests = 0;
    for (; policy.reason() == null; requests++) {
      policy.requestEnded(new Outcome(0, false, 0, 0), true);
    }

    assertThat(requests).isBetween(900, 1100);
  }

  @Example
  void aLeakIsJudgedWhenIdleAndWithoutFiberStacks() {
    RecyclePolicy policy = policy(0, 0);
    int leaked = Flag.MAY_HAVE_LEAKED.bit();
    policy.requestEnded(new Outcome(0, false, MIB, 0), true);
    policy.requestEnded(new Outcome(leaked, true, 11 * MIB, 8 * MIB), true);
    policy.requestEnded(new Outcome(leaked, true, 16 * MIB, 8 * MIB), false);
    assertThat(policy.reason()).isNull();

    policy.requestEnded(new Outcome(0, false, 16 * MIB, 8 * MIB), true);

    assertThat(policy.reason()).isEqualTo(RecycleReason.SCHEDULED);
  }
}
