package dev.oxphp.servlet.transfer;

import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.engine.log.Log;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request whose body is being received. One container thread at a time works on it. */
final class Upload implements AutoCloseable {
  static final int BUFFER_BYTES = 16 << 10;

  private static final byte[] NO_BUFFER = {};

  private final HttpServletRequest source;
  private final PhpRequest request;
  private final long limitBytes;
  private final long declaredBytes;
  private final boolean expected;
  private @Nullable ServletInputStream input;
  private byte[] buffer = NO_BUFFER;
  private boolean handedOver;

  Upload(HttpServletRequest source, PhpRequest request, long limitBytes) {
    this(source, request, limitBytes, true);
  }

  private Upload(HttpServletRequest source, PhpRequest request, long limitBytes, boolean wanted) {
    this.source = source;
    this.request = request;
    this.limitBytes = limitBytes;
    this.declaredBytes = wanted ? source.getContentLengthLong() : 0;
    this.expected =
        declaredBytes >= 0
            ? declaredBytes > 0
            : source.getHeader("Transfer-Encoding") != null
                || !source.getProtocol().startsWith("HTTP/1");
  }

  /** Leaves the client's body unread, and gives PHP none. */
  static Upload ofNothing(HttpServletRequest source, PhpRequest request) {
    return new Upload(source, request, 0, false);
  }

  /** The stream to read from, or null if nothing is to be read. */
  @Nullable ServletInputStream open() throws BadBody {
    if (declaredBytes > limitBytes) {
      throw BadBody.tooLarge(limitBytes);
    }
    if (expected) {
      String coding = source.getHeader("Transfer-Encoding");
      if (coding != null && !coding.equalsIgnoreCase("chunked")) {
        throw BadBody.unknownCoding(); // Undertow takes any other for chunked.
      }
      try {
        input = source.getInputStream();
        buffer =
            new byte
                [declaredBytes < 0 ? BUFFER_BYTES : (int) Math.min(BUFFER_BYTES, declaredBytes)];
      } catch (IllegalStateException e) {
        return null; // A filter took getReader(), and finish() deals with what it consumed.
      } catch (IOException e) {
        throw BadBody.unreadable(e);
      }
    }
    return input;
  }

  /** Takes what has arrived already, without waiting, and tells whether that was all. */
  boolean readArrived() throws BadBody {
    ServletInputStream stream = Objects.requireNonNull(input);
    try {
      // Undertow finds the end of a body only when it is asked for more.
      while (stream.available() > 0 && request.body().length() < declaredBytes && read()) {}
    } catch (IOException e) {
      throw BadBody.unreadable(e);
    }
    return request.body().length() == declaredBytes || stream.isFinished();
  }

  /** Reads once; false at the end of the body. */
  boolean read() throws BadBody {
    int count;
    try {
      count = Objects.requireNonNull(input).read(buffer);
    } catch (IOException e) {
      throw BadBody.unreadable(e);
    }
    if (count < 0) {
      return false;
    }
    if (request.body().length() + count > limitBytes) {
      throw BadBody.tooLarge(limitBytes);
    }
    try {
      request.body().append(ByteBuffer.wrap(buffer, 0, count));
    } catch (IOException e) {
      throw BadBody.notStored(request, e);
    }
    return true;
  }

  /** Ends the reading and gives the request, whose body now belongs to the caller. */
  PhpRequest finish() throws BadBody {
    Spool body = request.body();
    boolean consumed = expected && body.length() == 0;
    if (consumed) {
      rebuild(body);
    }
    boolean rebuilt = consumed && body.length() > 0;
    // A fragment or an error page is still of use after its caller has read the body.
    boolean secondary =
        consumed
            && (source.getDispatcherType() == DispatcherType.INCLUDE
                || source.getDispatcherType() == DispatcherType.ERROR);
    if (body.length() < declaredBytes && !rebuilt && !secondary) {
      Log.warn(
          "A request body was cut short, or a filter or servlet read it before PHP",
          "request_id",
          request,
          "declared_bytes",
          declaredBytes,
          "received_bytes",
          body.length());
      throw BadBody.incomplete();
    }
    if (declaredBytes < 0 && body.length() > limitBytes) {
      throw BadBody.tooLarge(limitBytes);
    }
    handedOver = true;
    return rebuilt || secondary ? PhpRequests.withTrueLength(request) : request;
  }

  private void rebuild(Spool body) throws BadBody {
    ConsumedForm form = new ConsumedForm(source, body);
    try {
      form.rebuild();
    } catch (IOException e) {
      throw BadBody.notStored(request, e);
    }
    // A browser's form comes out at its own length. Another may only be spelled differently.
    if (body.length() > 0 && (form.isDamaged() || body.length() != declaredBytes)) {
      Log.warn(
          "A form that Java read before PHP is not as it was sent, and may have lost a malformed"
              + " field",
          "request_id",
          request,
          "declared_bytes",
          declaredBytes,
          "rebuilt_bytes",
          body.length());
      if (form.isDamaged() && source.getDispatcherType() != DispatcherType.ERROR) {
        throw BadBody.malformedForm();
      }
    }
  }

  /** Discards the body, unless {@link #finish} has given it away. */
  @Override
  public void close() {
    if (!handedOver) {
      request.body().close();
    }
  }
}
