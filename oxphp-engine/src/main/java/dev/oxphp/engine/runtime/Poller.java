package dev.oxphp.engine.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;

/**
 * Waits for PHP's sockets, which a Java selector can't take. Only {@link #wake} may be called from
 * another thread.
 */
public final class Poller implements AutoCloseable {
  private static final int POLLFD_BYTES = 8;
  private static final short POLLIN = 1;
  private static final int EFD_NONBLOCK_CLOEXEC = 0x80800;

  private final NativeLibrary.Libc libc;
  private final int bell;
  private ByteBuffer descriptors = allocate(64 * POLLFD_BYTES);
  private boolean closed;

  Poller(NativeLibrary.Libc libc) {
    this.libc = libc;
    bell = libc.eventfd(0, EFD_NONBLOCK_CLOEXEC);
    if (bell < 0) {
      throw new IllegalStateException("the process has no file descriptor left");
    }
  }

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  /** Starts a new list of descriptors. */
  public void clear() {
    descriptors.clear();
    add(bell, POLLIN);
  }

  /** Takes the events of {@code poll(2)}, and returns the index for {@link #isReady}. */
  public int add(int descriptor, short events) {
    if (!descriptors.hasRemaining()) {
      descriptors = allocate(2 * descriptors.capacity()).put(descriptors.flip());
    }
    descriptors.putInt(descriptor).putShort(events).putShort((short) 0);
    return descriptors.position() / POLLFD_BYTES - 1;
  }

  /** May return early. */
  public void poll(long nanos) {
    long second = TimeUnit.SECONDS.toNanos(1);
    long[] timeout = {nanos / second, nanos % second};
    int count = descriptors.position() / POLLFD_BYTES;
    if (libc.ppoll(descriptors.flip(), count, timeout, 0) > 0 && isReady(0)) {
      libc.eventfd_read(bell, new long[1]);
    }
  }

  public boolean isReady(int index) {
    return descriptors.getShort((index + 1) * POLLFD_BYTES - Short.BYTES) != 0;
  }

  /** Ends this {@link #poll} or the next. */
  public synchronized void wake() {
    if (!closed) {
      libc.eventfd_write(bell, 1);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    libc.close(bell);
  }
}
