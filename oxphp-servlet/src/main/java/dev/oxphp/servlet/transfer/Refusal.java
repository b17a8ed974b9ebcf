package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.http.PlainResponses;
import java.io.IOException;

/** Why a request's body will not reach PHP. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  private final int status;

  private Refusal(int status, String text) {
    super(text, null, false, false);
    this.status = status;
  }

  static Refusal tooLarge(long limitBytes) {
    return new Refusal(413, "Content Too Large: the limit is " + (limitBytes >> 20) + " MiB");
  }

  static Refusal incomplete() {
    return new Refusal(400, "Bad Request: the body is incomplete");
  }

  static Refusal notStored(String requestId, IOException cause) {
    Log.error(
        "A request body can't be stored in java.io.tmpdir",
        "request_id",
        requestId,
        "error",
        cause);
    return new Refusal(500, "Internal Server Error");
  }

  /** For an error that the container reported while reading. */
  static Refusal unreadable(Throwable cause) {
    return cause.getClass().getSimpleName().equals("RequestTooBigException")
        ? new Refusal(413, "Content Too Large: over the container's limit")
        : incomplete();
  }

  /** Closes the connection, since the rest of the body may still be on its way. */
  PhpResponse response() {
    return PlainResponses.text(
        status, String.valueOf(getMessage()), new Header("Connection", "close"));
  }
}
