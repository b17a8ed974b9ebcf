package dev.oxphp.engine.pool;

/** The time that counts against a queued request. It stands still while every worker is booting. */
final class WaitClock {
  private long pausedForNanos;
  private long pausedAtNanos;
  private boolean paused;

  long read(long nowNanos) {
    return (paused ? pausedAtNanos : nowNanos) - pausedForNanos;
  }

  void setPaused(boolean pause, long nowNanos) {
    if (pause && !paused) {
      pausedAtNanos = nowNanos;
    } else if (!pause && paused) {
      pausedForNanos += nowNanos - pausedAtNanos;
    }
    paused = pause;
  }
}
