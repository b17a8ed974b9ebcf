package dev.oxphp.engine.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.ResponseBuffer;
import dev.oxphp.engine.exchange.Spool;
import java.util.List;

/** The answers that the engine gives when PHP gives none. */
public enum Refusal {
  QUEUE_FULL(529, "The server is overloaded."),
  WAIT_TIMEOUT(529, "The server is overloaded."),
  SHUTTING_DOWN(503, "The server is shutting down."),
  NO_WORKER(503, "The application can't start."),
  HEADERS_TOO_LARGE(431, "The request's headers are too large."),
  FAILED(500, "The request failed."),
  /** Nobody receives this one. The status is the one that nginx logs. */
  CLIENT_LEFT(499, "The client left.");

  public static final Header RETRY_AFTER = new Header("Retry-After", "1");

  private static final Header PLAIN_TEXT = new Header("Content-Type", "text/plain; charset=UTF-8");

  private final int status;
  private final String text;

  Refusal(int status, String text) {
    this.status = status;
    this.text = text;
  }

  public PhpResponse response() {
    return new PhpResponse(
        status,
        status > 500 ? List.of(PLAIN_TEXT, RETRY_AFTER) : List.of(PLAIN_TEXT),
        ResponseBuffer.of(Spool.of((text + "\n").getBytes(UTF_8))));
  }
}
