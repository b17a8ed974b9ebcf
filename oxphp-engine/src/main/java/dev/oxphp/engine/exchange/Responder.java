package dev.oxphp.engine.exchange;

import java.util.List;

/** The server's side of one request. */
public interface Responder {
  /**
   * Takes the response. Called exactly once for each submitted request: on a worker's thread, or on
   * the submitting or the supervising thread for a refusal. It must not block.
   */
  void respond(PhpResponse response);

  /** Takes the headers of a 103, which it may leave unsent. It must neither block nor throw. */
  default void hint(List<Header> headers) {}

  /** Asks for the connection to be dropped, because its response will not be completed. */
  default void abort() {}

  /**
   * Says that PHP will do no more for the request, which may be long after its response. It must
   * neither block nor throw.
   */
  default void ended() {}
}
