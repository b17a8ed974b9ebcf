package dev.oxphp.engine.exchange;

import dev.oxphp.engine.trace.Trace;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Answers what one request asks of the server through {@code OxPHP\Jakarta}. The engine carries the
 * bytes and doesn't read them. Only the request's worker calls these methods.
 */
public interface Bridge {
  /** The most that a question or an answer may take. */
  int MAX_BYTES = 4_000_000;

  /** Opens a bridge at a request's first question, so that other requests never have one. */
  interface Source {
    /** The responder is null for code that has no client. An async task has its request's trace. */
    Bridge open(@Nullable Responder client, @Nullable Trace trace);
  }

  /** Leaves slow work to another thread. A failure is an answer too, so the future never fails. */
  CompletableFuture<byte[]> ask(byte[] question);

  /**
   * Lets go of what the questions so far have taken, without waiting: the request has ended, or no
   * longer waits for its last answer. In that case its shutdown functions may still ask more.
   */
  void release();
}
