package dev.oxphp.standalone.connection;

import io.undertow.protocols.http2.HpackDecoder;
import io.undertow.protocols.http2.Http2Channel;
import io.undertow.util.HeaderMap;
import io.undertow.util.HeaderValues;
import io.undertow.util.Headers;
import java.lang.reflect.Field;

/**
 * Makes one header of a request's cookies while its head is decoded. Over HTTP/2 a browser sends
 * each by itself, up to 180, and Undertow holds no more than 127 values of one name.
 */
final class CookieJoiner extends HpackDecoder {
  private static final int MOST_VALUES = 100;
  private static final Field DECODER = field("Http2Channel", "decoder");
  private static final Field HEADERS = field("Http2HeaderBlockParser", "headerMap");

  private CookieJoiner() {}

  /** Before the connection's first head. */
  static void installIn(Http2Channel channel) {
    try {
      DECODER.set(channel, new CookieJoiner());
    } catch (IllegalAccessException e) {
      throw changed(e);
    }
  }

  @Override
  public void setHeaderEmitter(HeaderEmitter parser) {
    HeaderMap headers;
    try {
      headers = (HeaderMap) HEADERS.get(parser);
    } catch (IllegalAccessException e) {
      throw changed(e);
    }
    super.setHeaderEmitter(
        (name, value, neverIndex) -> {
          parser.emitHeader(name, value, neverIndex);
          if (name.equals(Headers.COOKIE) && headers.count(name) >= MOST_VALUES) {
            join(headers);
          }
        });
  }

  /** Also for the rest, once the head is whole. */
  static void join(HeaderMap headers) {
    HeaderValues cookies = headers.get(Headers.COOKIE);
    if (cookies != null && cookies.size() > 1) {
      headers.put(Headers.COOKIE, String.join("; ", cookies));
    }
  }

  private static Field field(String type, String name) {
    try {
      Field field =
          Class.forName(Http2Channel.class.getPackageName() + "." + type).getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  private static LinkageError changed(ReflectiveOperationException cause) {
    return new LinkageError("This release of Undertow has changed its HTTP/2 parser", cause);
  }
}
