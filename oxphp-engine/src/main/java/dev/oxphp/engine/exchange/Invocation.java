package dev.oxphp.engine.exchange;

import dev.oxphp.engine.trace.Trace;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The responder of a call from Java to an object that the bootstrap has exposed. A request is such
 * a call by this type alone, so nothing that a client sends can make it one.
 *
 * <p>It is queued, limited and reset as any request is. PHP takes what to call, and gives the
 * result, through the {@link Bridge}, so the response says only how the call ended.
 */
public interface Invocation extends Responder {
  /**
   * What is submitted with it.
   *
   * @param label what the status page and the log show
   * @param body holds the call while it is queued. PHP doesn't see it as a body
   */
  static PhpRequest request(String id, String label, Spool body, @Nullable Trace trace) {
    return new PhpRequest(
        id,
        "CALL",
        label,
        "",
        new Script(Path.of(""), "", ""),
        new Connection("", false, "", "", 0, "", 0),
        null,
        List.of(),
        body,
        trace);
  }

  /** Whether a bean that PHP has called is known to wait for it. */
  boolean isNested();

  /** Takes the text of a fatal error, on the worker's thread. */
  void faulted(String text);
}
