package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.servlet.http.ResponseHead;
import jakarta.servlet.ServletOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes one response for as long as that needs no waiting. Its caller sees to one thread at a
 * time.
 */
final class ReadyWriter {
  enum Progress {
    WAITS_FOR_CLIENT,
    WAITS_FOR_PHP,
    SENT
  }

  private final ResponseSink sink;
  private final ServletOutputStream output;
  private final ResponseHead head;
  private final Pieces pieces;

  private boolean begun;
  private boolean unflushed;
  private byte @Nullable [] lastByte;
  private volatile boolean closing;

  ReadyWriter(ResponseSink sink, ServletOutputStream output, PhpResponse response) {
    this.sink = sink;
    this.output = output;
    this.head = sink.headOf(response);
    this.pieces = new Pieces(response.body(), head.contentLength(), sink);
    this.unflushed = pieces.streamed();
  }

  Progress write() throws IOException {
    if (!begun) {
      begun = true;
      closing = !head.hasBody();
      if (!sink.begin(head)) {
        closing = true;
      }
    }
    while (!closing && output.isReady()) {
      if (lastByte != null) {
        closing = true;
        output.write(lastByte);
      } else if (unflushed) {
        unflushed = false;
        sink.flush();
      } else {
        byte[] piece = pieces.poll();
        if (piece != null) {
          write(piece);
        } else if (pieces.finished()) {
          sink.end(head);
          return Progress.SENT;
        } else {
          return Progress.WAITS_FOR_PHP;
        }
      }
    }
    return closing ? Progress.SENT : Progress.WAITS_FOR_CLIENT;
  }

  private void write(byte[] piece) throws IOException {
    int count = piece.length;
    // The declared length's last byte closes the stream, and Undertow then never calls back.
    // Holding it back is the one way to learn when a slow client has taken the rest.
    if (pieces.full()) {
      count--;
      lastByte = new byte[] {piece[count]};
    }
    output.write(piece, 0, count);
    unflushed = pieces.streamed();
  }

  /** Whether the write that ends the response has begun. Any thread may ask. */
  boolean isClosing() {
    return closing;
  }
}
