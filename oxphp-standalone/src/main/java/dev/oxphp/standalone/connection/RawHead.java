package dev.oxphp.standalone.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.undertow.server.HttpServerExchange;
import io.undertow.util.HeaderMap;
import io.undertow.util.HttpString;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A request's line and headers as the client sends them. It keeps the query from Undertow's parser,
 * which refuses a {@code %} that starts no escape, and gives back the spaces that the parser folds.
 */
final class RawHead {
  static final int MAX_BYTES = 64 << 10;

  /** What Undertow's objects take for a header, a cookie or a path parameter. */
  static final int ITEM_BYTES = 256;

  private static final byte[] EMPTY = {};
  private static final Pattern FOLDED_LINE = Pattern.compile("\r\n[ \t]+");

  private byte[] bytes = EMPTY;
  private int length;

  /** Where the request line starts, after any blank lines. */
  private int start;

  private int lineStart;
  private int headersStart;
  private int spacesInRequestLine;
  private int queryMark;
  private int targetEnd;
  private int items;
  private boolean hasRunOfSpaces;
  private boolean complete;

  /** Takes bytes up to the end of the head, and leaves the rest. */
  void take(ByteBuffer input) throws ProtocolException {
    int count = Math.min(input.remaining(), MAX_BYTES - length);
    if (length + count > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.min(MAX_BYTES, Math.max(length + count, 2 * length)));
    }
    input.get(input.position(), bytes, length, count);
    int before = length;
    for (; length < before + count && !complete; length++) {
      scan(bytes[length]);
    }
    input.position(input.position() + length - before);
    if (!complete && length == MAX_BYTES) {
      throw new ProtocolException("the request's line and headers take more than 64 KiB");
    }
  }

  private void scan(byte next) throws ProtocolException {
    byte previous = length == 0 ? 0 : bytes[length - 1];
    if ((previous == '\r') != (next == '\n')) {
      throw new ProtocolException("a line does not end in CR LF");
    }
    if (next == '\n') {
      endLine();
    } else if (next == ';') {
      items++;
    } else if (headersStart > 0) {
      hasRunOfSpaces |= isBlank(next) && isBlank(previous);
    } else if (next == ' ') {
      spacesInRequestLine++;
      targetEnd = length;
    } else if (next == '?' && spacesInRequestLine == 1 && queryMark == 0) {
      queryMark = length;
    } else if (next != '\r' && ((next >= 0 && next < ' ') || next == 0x7f)) {
      throw new ProtocolException("the request line has a control character");
    }
  }

  private void endLine() throws ProtocolException {
    boolean empty = length - lineStart == 1;
    lineStart = length + 1;
    if (headersStart > 0) {
      complete = empty;
      items++;
    } else if (empty) {
      start = lineStart;
    } else if (spacesInRequestLine == 2) {
      headersStart = lineStart;
    } else {
      throw new ProtocolException("the request line is not a method, a target and a version");
    }
  }

  private static boolean isBlank(byte letter) {
    return letter == ' ' || letter == '\t';
  }

  boolean isComplete() {
    return complete;
  }

  boolean isEmpty() {
    return length == 0;
  }

  int heldBytes() {
    return bytes.length;
  }

  /** What Undertow's parser keeps of this head for as long as the connection lasts. */
  int bytesInParser() {
    return 4 * length;
  }

  /** What the parsed head takes, with the servlet's copy. */
  int bytesInExchange() {
    return 3 * length + ITEM_BYTES * items;
  }

  /** The complete head without its query. */
  ByteBuffer forParser() {
    if (queryMark == 0) {
      return ByteBuffer.wrap(bytes, start, length - start);
    }
    return ByteBuffer.allocate(length)
        .put(bytes, start, queryMark - start)
        .put(bytes, targetEnd, length - targetEnd)
        .flip();
  }

  /** Gives the exchange that Undertow made of {@link #forParser} what the client really sent. */
  void restore(HttpServerExchange exchange) {
    if (queryMark > 0) {
      // With the mark, since Undertow drops one from the start.
      exchange.setQueryString(new String(bytes, queryMark, targetEnd - queryMark, ISO_8859_1));
    }
    if (hasRunOfSpaces) {
      restoreValues(exchange.getRequestHeaders());
    }
  }

  private void restoreValues(HeaderMap headers) {
    String lines = new String(bytes, headersStart, length - headersStart, ISO_8859_1);
    Set<HttpString> seen = new HashSet<>();
    for (String line : FOLDED_LINE.matcher(lines).replaceAll(" ").lines().toList()) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        HttpString name = new HttpString(line.substring(0, colon));
        if (seen.add(name)) {
          headers.remove(name);
        }
        headers.add(name, line.substring(colon + 1).trim());
      }
    }
  }
}
