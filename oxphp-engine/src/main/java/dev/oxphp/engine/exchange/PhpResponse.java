package dev.oxphp.engine.exchange;

import java.util.List;

/**
 * PHP's answer, or the engine's when PHP gave none.
 *
 * @param headers the lines that PHP set, in order, without {@code Status}. Framing is the server's
 *     job, so a script's own {@code Content-Length} may be here and may be wrong
 * @param body must be closed by the receiver
 */
public record PhpResponse(int status, List<Header> headers, ResponseBody body) {}
