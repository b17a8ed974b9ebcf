package dev.oxphp.engine.worker;

import dev.oxphp.engine.runtime.Coroutine;

/**
 * Something that a request waits for, suspended or blocking its thread. Whatever else than time can
 * end the wait must wake the worker.
 */
interface Wait {
  boolean isOver(long now);

  /** When it will be over at the latest, or {@link Time#NEVER}. */
  long overBy();

  /** Whether the call that waits must return before the time limit may end its request. */
  default boolean outlastsTimeLimit() {
    return false;
  }

  /** Writes the answer to PHP's question. */
  void answer(Coroutine php);

  /** The request was ended while it waited. */
  default void abandon() {}
}
