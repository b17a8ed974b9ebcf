package dev.oxphp.engine.trace;

/**
 * Follows one request through its stages: the queue, and then PHP. A request whose worker dies
 * before it begins is queued again. No method may block.
 */
public interface Trace {
  /** The id of the whole trace, for the log. */
  String id();

  /** Ends the current stage, if there is one, as does {@link #started}. */
  void queued();

  /** A worker has taken the request. */
  void started(int worker);

  /** The W3C header that names the latest stage. */
  String traceparent();

  /** Marks the current stage as failed. The first cause stands. */
  void failed(Enum<?> cause);

  /** Ends the current stage, if there is one. */
  void ended();
}
