package dev.oxphp.standalone.connection;

import static io.undertow.protocols.http2.Http2Channel.DEFAULT_MAX_FRAME_SIZE;
import static io.undertow.protocols.http2.Http2Channel.ERROR_ENHANCE_YOUR_CALM;
import static io.undertow.protocols.http2.Http2Channel.ERROR_FRAME_SIZE_ERROR;
import static io.undertow.protocols.http2.Http2Channel.ERROR_PROTOCOL_ERROR;

import io.undertow.protocols.http2.ConnectionErrorException;
import java.nio.ByteBuffer;

/**
 * Checks the header of each HTTP/2 frame before Undertow's parser has it, which looks at a frame's
 * size only after it has stored all of it.
 */
final class Http2Frames {
  private static final int HEADER_BYTES = 9;
  private static final int DATA = 0;
  private static final int HEADERS = 1;
  private static final int PUSH_PROMISE = 5;
  private static final int CONTINUATION = 9;
  private static final int END_STREAM = 1;
  private static final int END_HEADERS = 4;

  private final ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
  private int payloadToCome;
  private int newestStream;
  private int headBytes;
  private int longestHeadBytes;
  private long headBeganAt;

  /** How many of the next bytes belong to the current frame. It moves no position. */
  int take(ByteBuffer data) throws ConnectionErrorException {
    int count = Math.min(header.remaining(), data.remaining());
    if (count > 0) {
      header.put(data.slice(data.position(), count));
      if (!header.hasRemaining()) {
        payloadToCome = length();
        check();
      }
    }
    int payload = Math.min(payloadToCome, data.remaining() - count);
    payloadToCome -= payload;
    return count + payload;
  }

  private void check() throws ConnectionErrorException {
    if (length() > DEFAULT_MAX_FRAME_SIZE) {
      throw new ConnectionErrorException(ERROR_FRAME_SIZE_ERROR, "A frame is too large");
    }
    boolean trailers = type() == HEADERS && stream() <= newestStream;
    if (type() == PUSH_PROMISE || (trailers && !hasFlag(END_STREAM))) {
      throw new ConnectionErrorException(ERROR_PROTOCOL_ERROR, "Headers are out of place");
    }
    if (type() == HEADERS) {
      newestStream = Math.max(newestStream, stream());
    }
    if (type() == HEADERS || type() == CONTINUATION) {
      if (!isInHead()) {
        headBeganAt = System.nanoTime();
      }
      headBytes += HEADER_BYTES + length();
      longestHeadBytes = Math.max(longestHeadBytes, headBytes);
      if (headBytes > RawHead.MAX_BYTES) {
        throw new ConnectionErrorException(ERROR_ENHANCE_YOUR_CALM, "A head is too large");
      }
    }
  }

  /** Undertow has parsed the frame. What the header said can be read until the next one begins. */
  void next() {
    if ((type() == HEADERS || type() == CONTINUATION) && hasFlag(END_HEADERS)) {
      headBytes = 0;
    }
    header.clear();
    payloadToCome = 0;
  }

  boolean isWhole() {
    return !header.hasRemaining() && payloadToCome == 0;
  }

  boolean isInHead() {
    return headBytes > 0;
  }

  long headBeganAt() {
    return headBeganAt;
  }

  /** What Undertow's parser holds of a head, and keeps for as long as the connection lasts. */
  int bytesInParser() {
    return 4 * longestHeadBytes;
  }

  boolean isData() {
    return type() == DATA;
  }

  int length() {
    return header.getInt(0) >>> 8;
  }

  int stream() {
    return header.getInt(5) & Integer.MAX_VALUE;
  }

  private int type() {
    return header.get(3);
  }

  private boolean hasFlag(int flag) {
    return (header.get(4) & flag) != 0;
  }
}
