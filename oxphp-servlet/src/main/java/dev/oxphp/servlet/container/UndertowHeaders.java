package dev.oxphp.servlet.container;

import io.undertow.util.HeaderMap;
import io.undertow.util.HeaderValues;
import io.undertow.util.HttpString;
import java.util.Arrays;

/**
 * Undertow's list for a header's name takes 127 values, and cookies can't be joined with commas. So
 * further lists go behind the first in its hash bucket, where only a walk of the map finds them.
 */
final class UndertowHeaders {
  /** The first list keeps room for what the container adds, such as a session's cookie. */
  private static final int VALUES_IN_A_LIST = 100;

  private UndertowHeaders() {}

  /** Does nothing, and is false, while the name's first list has room. */
  static boolean addBeyondFirstList(HeaderMap headers, String name, String value) {
    HeaderValues first = headers.get(name);
    if (first == null || first.size() < VALUES_IN_A_LIST) {
      return false;
    }
    HttpString key = first.getHeaderName();
    Object[] table = tableOf(headers);
    int at = key.hashCode() & (table.length - 1);
    HeaderValues[] bucket =
        table[at] instanceof HeaderValues[] row ? row : new HeaderValues[] {first};
    HeaderValues last = first;
    for (HeaderValues list : bucket) {
      if (list != null && list.getHeaderName().equals(key)) {
        last = list;
      }
    }
    if (last.size() < VALUES_IN_A_LIST) {
      last.add(value);
    } else {
      HeaderValues[] longer = Arrays.copyOf(bucket, bucket.length + 1);
      longer[bucket.length] = new HeaderMap().put(key, value).get(key);
      table[at] = longer;
    }
    return true;
  }

  private static Object[] tableOf(HeaderMap headers) {
    try {
      return (Object[]) Internals.follow(headers, "table");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This release of Undertow has changed HeaderMap", e);
    }
  }
}
