package dev.oxphp.engine.worker;

import dev.oxphp.engine.runtime.Coroutine;
import dev.oxphp.engine.runtime.Protocol.Verdict;

/** A wait for a moment. */
record SleepWait(long overBy) implements Wait {
  @Override
  public boolean isOver(long now) {
    return now >= overBy;
  }

  @Override
  public void answer(Coroutine php) {
    php.answer(Verdict.GO);
  }
}
