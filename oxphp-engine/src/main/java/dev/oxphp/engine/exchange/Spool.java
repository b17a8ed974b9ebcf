package dev.oxphp.engine.exchange;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A body's bytes: in memory up to {@link #MEMORY_LIMIT_BYTES}, and beyond that in a temporary file
 * that has no name, so that nothing stays behind. It also moves there when the bodies of all
 * clients have taken their share of the heap. It is locked, so that a thread that reads late can't
 * see a chunk that another body has by then.
 */
public final class Spool implements AutoCloseable {
  public static final int MEMORY_LIMIT_BYTES = 1 << 20;

  /** So much costs no more than the container's own buffer for a client, and is not counted. */
  private static final int UNCOUNTED_BYTES = 16 << 10;

  private static final Semaphore SHARE_OF_HEAP =
      new Semaphore((int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 8));

  /**
   * Chunks grow with the body, so that small appends make few of them. A client that has stalled
   * keeps one in memory, so they stop at this size.
   */
  private static final int CHUNK_BYTES = ChunkPool.CHUNK_BYTES;

  /**
   * All are full but the last, and those of the full size are the pool's. One array would be copied
   * as it grew, and be humongous to G1.
   */
  private final List<byte[]> chunks = new ArrayList<>(1);

  private final Semaphore freeBytes;
  private final @Nullable DiskBudget disk;
  private int takenBytes;
  private long countedOnDisk;
  private int roomInLastChunk;
  private @Nullable FileChannel file;
  private long length;

  public Spool() {
    this(SHARE_OF_HEAP, null);
  }

  /** A spool whose file counts against the budget. */
  public Spool(DiskBudget disk) {
    this(SHARE_OF_HEAP, disk);
  }

  Spool(Semaphore freeBytes, @Nullable DiskBudget disk) {
    this.freeBytes = freeBytes;
    this.disk = disk;
  }

  /** A spool in memory that takes over the array. */
  public static Spool of(byte[] bytes) {
    Spool spool = new Spool();
    spool.chunks.add(isPooled(bytes) ? bytes.clone() : bytes);
    spool.length = bytes.length;
    return spool;
  }

  private static boolean isPooled(byte[] chunk) {
    return chunk.length == CHUNK_BYTES;
  }

  public long length() {
    return length;
  }

  /** Appends all that remains in the buffer. After a failure the spool is as it was. */
  public void append(ByteBuffer bytes) throws IOException {
    appendAll(bytes);
  }

  /** The same with a copy of a spool that is in memory. */
  void append(Spool other) throws IOException {
    synchronized (other) {
      appendAll(other.chunksAsBuffers());
    }
  }

  private synchronized void appendAll(ByteBuffer... parts) throws IOException {
    long total = length;
    for (ByteBuffer part : parts) {
      total += part.remaining();
    }
    if (file == null && takeMemoryFor(total)) {
      for (ByteBuffer part : parts) {
        appendInMemory(part);
      }
    } else {
      if (file == null) {
        moveToDisk();
      }
      write(Objects.requireNonNull(file), length, parts);
      countOnDisk(total);
    }
    length = total;
  }

  boolean isInMemory() {
    return file == null;
  }

  private ByteBuffer[] chunksAsBuffers() {
    ByteBuffer[] buffers = new ByteBuffer[chunks.size()];
    for (int i = 0; i < buffers.length; i++) {
      byte[] chunk = chunks.get(i);
      int room = i == buffers.length - 1 ? roomInLastChunk : 0;
      buffers[i] = ByteBuffer.wrap(chunk, 0, chunk.length - room);
    }
    return buffers;
  }

  private void countOnDisk(long bytes) {
    if (disk != null) {
      disk.add(bytes - countedOnDisk);
      countedOnDisk = bytes;
    }
  }

  private boolean takeMemoryFor(long total) {
    if (total <= UNCOUNTED_BYTES) {
      return true;
    }
    if (total > MEMORY_LIMIT_BYTES || !freeBytes.tryAcquire((int) total - takenBytes)) {
      return false;
    }
    takenBytes = (int) total;
    return true;
  }

  private void releaseMemory() {
    for (byte[] chunk : chunks) {
      if (isPooled(chunk)) {
        ChunkPool.give(chunk);
      }
    }
    chunks.clear();
    roomInLastChunk = 0;
    if (takenBytes > 0) {
      freeBytes.release(takenBytes);
      takenBytes = 0;
    }
  }

  private void appendInMemory(ByteBuffer bytes) {
    while (bytes.hasRemaining()) {
      if (roomInLastChunk == 0) {
        roomInLastChunk = (int) Math.min(Math.max(bytes.remaining(), length), CHUNK_BYTES);
        chunks.add(roomInLastChunk == CHUNK_BYTES ? ChunkPool.take() : new byte[roomInLastChunk]);
      }
      byte[] last = chunks.get(chunks.size() - 1);
      int count = Math.min(bytes.remaining(), roomInLastChunk);
      bytes.get(last, last.length - roomInLastChunk, count);
      roomInLastChunk -= count;
    }
  }

  /** Copies {@code count} bytes, starting at {@code position}, into the target. */
  public synchronized void read(long position, int count, ByteBuffer target) throws IOException {
    Objects.checkFromIndexSize(position, count, length);
    if (file == null) {
      readInMemory((int) position, count, target);
      return;
    }
    ByteBuffer window = target.slice(target.position(), count);
    while (window.hasRemaining()) {
      if (file.read(window, position + window.position()) < 0) {
        throw new EOFException("a spooled body is shorter than what was written to it");
      }
    }
    target.position(target.position() + count);
  }

  private void readInMemory(int position, int count, ByteBuffer target) {
    int start = 0;
    for (byte[] chunk : chunks) {
      int from = Math.max(position - start, 0);
      int to = Math.min(position + count - start, chunk.length);
      if (from < to) {
        target.put(chunk, from, to - from);
      }
      start += chunk.length;
    }
  }

  /**
   * The bytes from {@code position}: a small chunk that starts there, which must not be changed, or
   * else a copy of at most a chunk's size.
   *
   * @param spent an earlier piece that is no longer needed, and may be filled again
   */
  synchronized byte[] piece(long position, byte @Nullable [] spent) throws IOException {
    int start = 0;
    for (byte[] chunk : chunks) {
      if (start == position && start + chunk.length <= length && !isPooled(chunk)) {
        return chunk;
      }
      start += chunk.length;
    }
    int count = (int) Math.min(CHUNK_BYTES, length - position);
    // A piece of the full size is always a copy.
    boolean fits = spent != null && count == CHUNK_BYTES && spent.length == count;
    byte[] piece = fits ? Objects.requireNonNull(spent) : new byte[count];
    read(position, count, ByteBuffer.wrap(piece));
    return piece;
  }

  @Override
  public synchronized void close() {
    releaseMemory();
    if (file != null) {
      countOnDisk(0);
      try {
        file.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void moveToDisk() throws IOException {
    FileChannel opened =
        FileChannel.open(Files.createTempFile("oxphp-body", null), READ, WRITE, DELETE_ON_CLOSE);
    try {
      write(opened, 0, chunksAsBuffers());
    } catch (IOException e) {
      opened.close();
      throw e;
    }
    file = opened;
    releaseMemory();
  }

  private static void write(FileChannel channel, long position, ByteBuffer[] parts)
      throws IOException {
    long next = position;
    for (ByteBuffer part : parts) {
      while (part.hasRemaining()) {
        next += channel.write(part, next);
      }
    }
  }
}
