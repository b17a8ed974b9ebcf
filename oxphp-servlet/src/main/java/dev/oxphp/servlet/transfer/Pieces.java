package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.ResponseBody;
import dev.oxphp.servlet.http.ResponseHead;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A response's body, cut off at the length that was declared for it. */
final class Pieces {
  private final ResponseBody body;
  private long remaining;

  Pieces(ResponseBody body, long contentLength) {
    this.body = body;
    this.remaining = contentLength == ResponseHead.UNDECLARED ? Long.MAX_VALUE : contentLength;
  }

  byte @Nullable [] poll() throws IOException {
    byte[] piece = remaining == 0 ? null : body.poll();
    if (piece == null) {
      return null;
    }
    int count = (int) Math.min(piece.length, remaining);
    remaining -= count;
    return count == piece.length ? piece : Arrays.copyOf(piece, count);
  }

  boolean streamed() {
    return body.length() == ResponseBody.STREAMED;
  }

  /** Whether the declared length has been reached. */
  boolean full() {
    return remaining == 0;
  }

  boolean finished() {
    return full() || body.finished();
  }

  void whenReady(Runnable action) {
    body.whenReady(action);
  }
}
