package dev.oxphp.engine.worker;

import dev.oxphp.engine.exchange.Bridge;
import dev.oxphp.engine.runtime.Coroutine;
import dev.oxphp.engine.runtime.Protocol.Verdict;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;

/** A request's questions to its {@link Bridge}, one at a time, and the wait for each answer. */
final class BridgeWait implements Wait {
  private final Bridge bridge;
  private final ByteArrayOutputStream question = new ByteArrayOutputStream();
  private CompletableFuture<byte[]> answer = new CompletableFuture<>();
  private long overBy;

  BridgeWait(Bridge bridge) {
    this.bridge = bridge;
  }

  /** PHP keeps the pieces of one question within {@link Bridge#MAX_BYTES}. */
  void append(byte[] piece) {
    question.writeBytes(piece);
  }

  void dropQuestion() {
    question.reset();
  }

  /** Sends the question, and tells whether the answer is there already. */
  boolean ask(Runnable wake, long deadline) {
    overBy = deadline;
    answer = bridge.ask(question.toByteArray());
    question.reset();
    if (answer.isDone()) {
      return true;
    }
    var unused = answer.thenRun(wake);
    return false;
  }

  @Override
  public boolean isOver(long now) {
    return answer.isDone() || now >= overBy;
  }

  @Override
  public long overBy() {
    return overBy;
  }

  @Override
  public void answer(Coroutine php) {
    if (answer.isDone()) {
      php.answer(Verdict.GO).rest().put(answer.join());
    } else {
      abandon();
      php.answer(Verdict.REFUSED);
    }
  }

  @Override
  public void abandon() {
    bridge.release();
  }
}
