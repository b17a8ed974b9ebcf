package dev.oxphp.engine.trace;

import org.jspecify.annotations.Nullable;

/** The request that some work is done for. */
public interface Origin {
  /** Of a bootstrap or a teardown. */
  Origin NONE = () -> "";

  /** The value of {@code X-Request-ID}. */
  String id();

  /** Null unless the request is traced. */
  default @Nullable Trace trace() {
    return null;
  }
}
