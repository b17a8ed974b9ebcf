package dev.oxphp.engine.worker;

import dev.oxphp.engine.runtime.Coroutine;
import dev.oxphp.engine.runtime.FrameReader;
import dev.oxphp.engine.runtime.Poller;
import dev.oxphp.engine.runtime.Protocol.Verdict;
import java.util.ArrayList;
import java.util.List;

/** A hooked {@code poll()}. PHP finds out for itself which descriptors are ready. */
final class SocketWait implements Wait {
  private record Interest(int descriptor, short events) {}

  private final long overBy;
  private final List<Interest> interests = new ArrayList<>(2);
  private int lastIndex;
  private boolean ready;
  private boolean ended;

  SocketWait(FrameReader question) {
    overBy = Time.afterNanos(question.i64());
    while (question.hasMore()) {
      interests.add(new Interest(question.u32(), (short) question.u32()));
    }
  }

  void addTo(Poller poller) {
    for (Interest interest : interests) {
      lastIndex = poller.add(interest.descriptor(), interest.events());
    }
  }

  void readFrom(Poller poller) {
    for (int i = 0; i < interests.size(); i++) {
      ready |= poller.isReady(lastIndex - i);
    }
  }

  boolean needsNoWatching() {
    return ready || ended;
  }

  @Override
  public boolean isOver(long now) {
    return ready || now >= overBy;
  }

  @Override
  public long overBy() {
    return overBy;
  }

  /** A call that stopped half-way would leave its reply for the connection's next user. */
  @Override
  public boolean outlastsTimeLimit() {
    return true;
  }

  @Override
  public void answer(Coroutine php) {
    ended = true;
    php.answer(Verdict.GO);
  }

  @Override
  public void abandon() {
    ended = true;
  }
}
