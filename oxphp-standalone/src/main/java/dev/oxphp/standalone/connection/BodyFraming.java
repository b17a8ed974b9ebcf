package dev.oxphp.standalone.connection;

import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * Follows a request's body to its end, by the letter of RFC 9112. Undertow takes a chunk's size
 * that is no number for zero, and so half a body for the whole.
 */
final class BodyFraming {
  /** For a chunk's size with its extensions, and for all trailers together. */
  static final int MAX_LINE_BYTES = 4 << 10;

  static final int MAX_TRAILERS = 32;

  private static final long MAX_CHUNK_BYTES = 1L << 48;

  private enum Part {
    SIZE_START,
    SIZE,
    AFTER_SIZE,
    EXTENSION,
    DATA,
    AFTER_DATA,
    TRAILER_START,
    TRAILER_NAME,
    TRAILER_VALUE,
    END
  }

  private final boolean chunked;
  private Part part;
  private long dataBytes;
  private int lineBytes;
  private int trailers;
  private boolean afterReturn;

  private BodyFraming(boolean chunked, Part part, long dataBytes) {
    this.chunked = chunked;
    this.part = part;
    this.dataBytes = dataBytes;
  }

  static BodyFraming ofLength(long length) {
    return new BodyFraming(false, length > 0 ? Part.DATA : Part.END, length);
  }

  static BodyFraming chunked() {
    return new BodyFraming(true, Part.SIZE_START, 0);
  }

  boolean hasEnded() {
    return part == Part.END;
  }

  /** Moves the position past the bytes that belong to the body. */
  void pass(ByteBuffer input) throws ProtocolException {
    while (input.hasRemaining() && !hasEnded()) {
      if (part == Part.DATA) {
        int count = (int) Math.min(input.remaining(), dataBytes);
        input.position(input.position() + count);
        dataBytes -= count;
        if (dataBytes == 0) {
          part = chunked ? Part.AFTER_DATA : Part.END;
        }
      } else {
        scan(input.get() & 0xff);
      }
    }
  }

  private void scan(int next) throws ProtocolException {
    require(++lineBytes <= MAX_LINE_BYTES, "a chunk's size line or the trailers pass 4 KiB");
    require(afterReturn == (next == '\n'), "a chunk's line does not end in CR LF");
    afterReturn = next == '\r';
    if (next == '\n') {
      part = afterLine();
    } else if (next != '\r') {
      part = after(next);
    }
  }

  private Part after(int next) throws ProtocolException {
    return switch (part) {
      case SIZE_START, SIZE, AFTER_SIZE -> inSize(next);
      case TRAILER_START, TRAILER_NAME ->
          next == ':' && part == Part.TRAILER_NAME ? Part.TRAILER_VALUE : inName(next);
      case EXTENSION, TRAILER_VALUE -> part;
      case DATA, AFTER_DATA, END -> throw new ProtocolException("a chunk is longer than its size");
    };
  }

  private Part inSize(int next) throws ProtocolException {
    int digit = Character.digit(next, 16);
    if (digit >= 0 && part != Part.AFTER_SIZE) {
      dataBytes = dataBytes * 16 + digit;
      require(dataBytes <= MAX_CHUNK_BYTES, "a chunk's size is too large");
      return Part.SIZE;
    }
    require(
        part != Part.SIZE_START && (next == ';' || next == ' ' || next == '\t'),
        "a chunk's size is not a hexadecimal number");
    return next == ';' ? Part.EXTENSION : Part.AFTER_SIZE;
  }

  private static Part inName(int next) throws ProtocolException {
    require(next > ' ' && next < 0x7f && next != ':', "a trailer has no valid name");
    return Part.TRAILER_NAME;
  }

  private Part afterLine() throws ProtocolException {
    if (part == Part.TRAILER_VALUE) {
      require(++trailers <= MAX_TRAILERS, "there are more than 32 trailers");
      return Part.TRAILER_START;
    }
    lineBytes = 0;
    return switch (part) {
      case SIZE, AFTER_SIZE, EXTENSION -> dataBytes > 0 ? Part.DATA : Part.TRAILER_START;
      case AFTER_DATA -> Part.SIZE_START;
      case TRAILER_START -> Part.END;
      case SIZE_START -> throw new ProtocolException("a chunk has no size");
      default -> throw new ProtocolException("a trailer has no value");
    };
  }

  private static void require(boolean valid, String otherwise) throws ProtocolException {
    if (!valid) {
      throw new ProtocolException(otherwise);
    }
  }
}
