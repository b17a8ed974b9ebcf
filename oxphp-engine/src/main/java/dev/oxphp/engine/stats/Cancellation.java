package dev.oxphp.engine.stats;

/** Why a request was not left to run to its end. */
public enum Cancellation {
  CLIENT_ABORT,
  TIMEOUT,
  /** Of the server, or of the request's worker. */
  SHUTDOWN
}
