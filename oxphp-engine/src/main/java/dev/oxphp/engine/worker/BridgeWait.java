package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.background.Spin;
import dev.oxphp.engine.exchange.Bridge;
import dev.oxphp.engine.protocol.Command;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/** A request's questions to its {@link Bridge}, one at a time, and the wait for each answer. */
final class BridgeWait implements Wait {
  private final Bridge bridge;
  private final Pieces question = new Pieces(Bridge.MAX_BYTES);
  private CompletableFuture<byte[]> answer = new CompletableFuture<>();
  private long overBy;
  private boolean answersQuickly = true;

  /** When the question that PHP waits on was asked, and whether its worker waits too. */
  volatile long openSince = Clock.NEVER;

  volatile boolean blocks;

  BridgeWait(Bridge bridge) {
    this.bridge = bridge;
  }

  void append(ByteBuffer piece) {
    question.append(piece);
  }

  void dropQuestion() {
    question.take();
  }

  /**
   * Sends the question, and tells whether the answer is there already. A worker that has nothing
   * else to do stays awake for it, until this request has had a slow answer.
   */
  boolean ask(Runnable wake, long deadline) {
    overBy = deadline;
    answer = bridge.ask(question.take());
    if (answer.isDone() || (blocks && answersQuickly && awaitBriefly())) {
      return true;
    }
    var unused = answer.thenRun(wake);
    return false;
  }

  private boolean awaitBriefly() {
    answersQuickly = Spin.until(answer::isDone);
    return answersQuickly;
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
  public Command.Answer answer() {
    openSince = Clock.NEVER;
    if (answer.isDone()) {
      return new Command.Bytes(ByteBuffer.wrap(answer.join()));
    }
    abandon();
    return Command.REFUSED;
  }

  @Override
  public void abandon() {
    openSince = Clock.NEVER;
    bridge.release();
  }
}
