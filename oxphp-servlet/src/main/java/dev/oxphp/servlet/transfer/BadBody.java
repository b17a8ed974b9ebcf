package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.trace.Origin;
import java.io.IOException;

/** Why a request's body will not reach PHP. */
final class BadBody extends Exception {
  private static final long serialVersionUID = 1L;

  private final int status;

  private BadBody(int status, String text) {
    super(text, null, false, false);
    this.status = status;
  }

  static BadBody tooLarge(long limitBytes) {
    String limit =
        limitBytes % (1 << 20) == 0 ? (limitBytes >> 20) + " MiB" : limitBytes + " bytes";
    return new BadBody(413, "Content Too Large: the limit is " + limit);
  }

  static BadBody incomplete() {
    return new BadBody(400, "Bad Request: the body is incomplete");
  }

  static BadBody malformedForm() {
    return new BadBody(400, "Bad Request: a field of the form is malformed");
  }

  static BadBody unknownCoding() {
    return new BadBody(501, "Not Implemented: the only Transfer-Encoding is chunked");
  }

  static BadBody notStored(Origin origin, IOException cause) {
    Log.error(
        "A request body can't be stored in java.io.tmpdir", "request_id", origin, "error", cause);
    return new BadBody(500, "Internal Server Error");
  }

  /** For an error that the container reported while reading. */
  static BadBody unreadable(Throwable cause) {
    return cause.getClass().getSimpleName().equals("RequestTooBigException")
        ? new BadBody(413, "Content Too Large: over the container's limit")
        : incomplete();
  }

  /** Closes the connection, since the rest of the body may still be on its way. */
  PhpResponse response() {
    return PhpResponse.text(
        status, String.valueOf(getMessage()), new Header("Connection", "close"));
  }
}
