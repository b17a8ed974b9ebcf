package dev.oxphp.standalone.connection;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What Undertow keeps on an HTTP/2 connection of requests that are over. */
final class Http2Leftovers {
  /** In a minute. */
  static final int MAX_RESETS = 1000;

  /** Undertow forgets a reset stream when another begins, and this time has passed. */
  private static final long KEPT_NANOS = TimeUnit.SECONDS.toNanos(61);

  /** What a response adds to the table of header compression, whose size the client chooses. */
  private static final int RESPONSE_BYTES = 1 << 10;

  private static final int BYTES_PER_TABLE_BYTE = 4;

  private record Reset(int bytes, long atNanos) {}

  private final Map<Integer, Reset> resets = new LinkedHashMap<>();
  private long resetBytes;
  private long unsentBytes;
  private long tableSize;
  private long streamCount;

  void allowTable(long size) {
    tableSize = Math.max(tableSize, size & 0xffff_ffffL);
  }

  void beginStream(long nowNanos) {
    streamCount++;
    for (Iterator<Reset> oldest = resets.values().iterator(); oldest.hasNext(); ) {
      Reset reset = oldest.next();
      if (nowNanos - reset.atNanos < KEPT_NANOS) {
        break;
      }
      resetBytes -= reset.bytes;
      oldest.remove();
    }
  }

  void addReset(int streamId, int bytes, long nowNanos) {
    if (resets.putIfAbsent(streamId, new Reset(bytes, nowNanos)) == null) {
      resetBytes += bytes;
    }
  }

  /** A stream that was reset while it waited for a window stays queued for good. */
  void addUnsent(int bytes) {
    unsentBytes += bytes;
  }

  boolean hasTooManyResets() {
    return resets.size() > MAX_RESETS;
  }

  long bytes() {
    long table = Math.min(BYTES_PER_TABLE_BYTE * tableSize, RESPONSE_BYTES * streamCount);
    return resetBytes + unsentBytes + table;
  }
}
