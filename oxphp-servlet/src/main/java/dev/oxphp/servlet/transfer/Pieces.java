package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.ResponseBody;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.trace.Origin;
import dev.oxphp.servlet.http.ResponseHead;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A response's body, held to the length that was declared for it. */
final class Pieces {
  private final ResponseBody body;
  private final Origin origin;
  private final boolean declared;
  private long remaining;

  Pieces(ResponseBody body, long contentLength, Origin origin) {
    this.body = body;
    this.origin = origin;
    this.declared = contentLength != ResponseHead.UNDECLARED;
    this.remaining = declared ? contentLength : Long.MAX_VALUE;
  }

  /** Null if there is no piece now. Throws if the body can't reach its end, for whatever cause. */
  byte @Nullable [] poll() throws ResponseBody.GivenUp {
    byte[] piece = full() ? null : read();
    if (piece == null) {
      return null;
    }
    int count = (int) Math.min(piece.length, remaining);
    remaining -= count;
    if (full()) {
      body.dropTheRest();
    }
    return count == piece.length ? piece : Arrays.copyOf(piece, count);
  }

  private byte @Nullable [] read() throws ResponseBody.GivenUp {
    if (declared && body.finished()) {
      Log.warn(
          "A stream ended short of its Content-Length",
          "request_id",
          origin,
          "missing_bytes",
          remaining);
      throw new ResponseBody.GivenUp();
    }
    try {
      return body.poll();
    } catch (ResponseBody.GivenUp e) {
      throw e;
    } catch (IOException e) {
      Log.warn("A response's body can't be read", "request_id", origin, "error", e.toString());
      throw new ResponseBody.GivenUp();
    }
  }

  boolean streamed() {
    return body.length() == ResponseBody.STREAMED;
  }

  /** Whether the declared length has been reached. */
  boolean full() {
    return remaining == 0;
  }

  boolean finished() {
    return declared ? full() : body.finished();
  }

  void whenReady(Runnable action) {
    body.whenReady(action);
  }
}
