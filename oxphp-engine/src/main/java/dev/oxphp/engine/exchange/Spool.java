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
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A body's bytes: in memory up to {@link #MEMORY_LIMIT_BYTES}, and beyond that in a temporary file
 * that has no name, so that nothing stays behind. Used by one thread at a time.
 */
public final class Spool implements AutoCloseable {
  public static final int MEMORY_LIMIT_BYTES = 1 << 20;

  private static final byte[] EMPTY = {};

  private byte[] memory = EMPTY;
  private @Nullable FileChannel file;
  private long length;

  /** A spool in memory that takes over the array. */
  public static Spool of(byte[] bytes) {
    Spool spool = new Spool();
    spool.memory = bytes;
    spool.length = bytes.length;
    return spool;
  }

  public long length() {
    return length;
  }

  /** Appends all that remains in the buffer. */
  public void append(ByteBuffer bytes) throws IOException {
    int count = bytes.remaining();
    if (file == null && length + count <= MEMORY_LIMIT_BYTES) {
      int end = (int) length + count;
      if (end > memory.length) {
        int grown = Math.min(MEMORY_LIMIT_BYTES, Math.max(end, memory.length * 2));
        memory = Arrays.copyOf(memory, grown);
      }
      bytes.get(memory, (int) length, count);
    } else {
      writeFully(file == null ? moveToDisk() : file, bytes);
    }
    length += count;
  }

  /** Copies {@code count} bytes, starting at {@code position}, into the target. */
  public void read(long position, int count, ByteBuffer target) throws IOException {
    if (file == null) {
      target.put(memory, (int) position, count);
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

  /** The bytes from {@code position}, at most {@code limit} of them; the array must not change. */
  byte[] piece(long position, int limit) throws IOException {
    if (file == null && position == 0 && length == memory.length) {
      return memory;
    }
    ByteBuffer piece = ByteBuffer.allocate((int) Math.min(limit, length - position));
    read(position, piece.capacity(), piece);
    return piece.array();
  }

  @Override
  public void close() {
    memory = EMPTY;
    if (file != null) {
      try {
        file.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private FileChannel moveToDisk() throws IOException {
    FileChannel opened =
        FileChannel.open(Files.createTempFile("oxphp-body", null), READ, WRITE, DELETE_ON_CLOSE);
    file = opened;
    writeFully(opened, ByteBuffer.wrap(memory, 0, (int) length));
    memory = EMPTY;
    return opened;
  }

  private static void writeFully(FileChannel channel, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }
}
