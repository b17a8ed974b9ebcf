package dev.oxphp.engine.exchange;

import dev.oxphp.engine.trace.Origin;
import dev.oxphp.engine.trace.Trace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request that has been received in full.
 *
 * @param id the value of {@code X-Request-ID}
 * @param uri the path and query as the client sent them, one character for each byte
 * @param query the query alone, undecoded, or empty
 * @param headers every header line as sent; the engine joins and filters them
 * @param body owned by the engine from the moment the request is submitted
 */
public record PhpRequest(
    String id,
    String method,
    String uri,
    String query,
    Script script,
    Connection connection,
    @Nullable Login login,
    List<Header> headers,
    Spool body,
    @Nullable Trace trace)
    implements Origin {}
