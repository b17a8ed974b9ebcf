package dev.oxphp.engine.exchange;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;

/**
 * The full-size chunks of {@link Spool}s, for use again. A large body often outlives a garbage
 * collection, so new chunks would be copied, and then fill the old generation.
 *
 * <p>A chunk still holds its last body. So none ever leaves its spool, which gives out only copies
 * of what was written to it.
 */
final class ChunkPool {
  static final int CHUNK_BYTES = 64 << 10;
  private static final int MOST_CHUNKS = 2048;

  /** Soft, so that the heap takes them back when they are long unused or it is short. */
  private static SoftReference<ArrayDeque<byte[]>> free = new SoftReference<>(new ArrayDeque<>());

  private ChunkPool() {}

  static byte[] take() {
    byte[] chunk;
    synchronized (ChunkPool.class) {
      chunk = chunks().pollLast();
    }
    return chunk == null ? new byte[CHUNK_BYTES] : chunk;
  }

  static synchronized void give(byte[] chunk) {
    ArrayDeque<byte[]> chunks = chunks();
    if (chunks.size() < MOST_CHUNKS) {
      chunks.addLast(chunk);
    }
  }

  private static ArrayDeque<byte[]> chunks() {
    ArrayDeque<byte[]> chunks = free.get();
    if (chunks == null) {
      chunks = new ArrayDeque<>();
      free = new SoftReference<>(chunks);
    }
    return chunks;
  }
}
