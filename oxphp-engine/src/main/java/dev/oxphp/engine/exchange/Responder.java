package dev.oxphp.engine.exchange;

/** The server's side of one request. */
public interface Responder {
  /**
   * Takes the response. Called exactly once for each submitted request: on a worker's thread, or on
   * the submitting or the supervising thread for a refusal. It must not block.
   */
  void respond(PhpResponse response);

  /** Whether the client is known to have left, in which case a queued request does not run. */
  default boolean abandoned() {
    return false;
  }

  /** Asks for the connection to be dropped, because its client has stopped reading a stream. */
  default void abort() {}
}
