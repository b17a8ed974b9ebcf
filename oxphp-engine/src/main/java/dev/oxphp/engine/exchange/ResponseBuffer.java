package dev.oxphp.engine.exchange;

import java.io.IOException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A body between the worker that writes it and the thread that sends it.
 *
 * <p>The worker adds one spool for each flush, and waits while {@link #hasRoom} is false, so a
 * stream holds at most {@link #STREAM_LIMIT_BYTES} and one more flush. Each side leaves an action
 * for the other to run, outside the lock, when it can go on.
 */
public final class ResponseBuffer implements ResponseBody {
  public static final int STREAM_LIMIT_BYTES = 256 << 10;

  private static final int PIECE_BYTES = 64 << 10;

  private final long length;
  private final Runnable onRoom;
  private final ArrayDeque<Spool> spools = new ArrayDeque<>(1);
  private long position;
  private long unsent;
  private boolean complete;
  private boolean closed;
  private @Nullable Runnable onReady;

  private ResponseBuffer(long length, Runnable onRoom) {
    this.length = length;
    this.onRoom = onRoom;
  }

  /** A body that is all there. It owns the spool. */
  public static ResponseBuffer of(Spool content) {
    ResponseBuffer body = new ResponseBuffer(content.length(), () -> {});
    body.add(content);
    body.complete();
    return body;
  }

  /** A body that grows. The action runs when it has room again, or its client has left. */
  public static ResponseBuffer stream(Runnable onRoom) {
    return new ResponseBuffer(STREAMED, onRoom);
  }

  /** Takes over the spool. */
  public void add(Spool content) {
    synchronized (this) {
      if (closed || content.length() == 0) {
        content.close();
        return;
      }
      spools.add(content);
      unsent += content.length();
    }
    announce();
  }

  public void complete() {
    synchronized (this) {
      complete = true;
    }
    announce();
  }

  public synchronized boolean hasRoom() {
    return unsent <= STREAM_LIMIT_BYTES;
  }

  public synchronized long unsentBytes() {
    return unsent;
  }

  public synchronized boolean isClosed() {
    return closed;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public byte @Nullable [] poll() throws IOException {
    byte[] piece;
    boolean madeRoom;
    synchronized (this) {
      if (closed && !finished()) {
        throw new GivenUp();
      }
      Spool first = spools.peek();
      if (first == null) {
        return null;
      }
      piece = first.piece(position, PIECE_BYTES);
      position += piece.length;
      if (position == first.length()) {
        spools.remove().close();
        position = 0;
      }
      madeRoom = !hasRoom();
      unsent -= piece.length;
      madeRoom &= hasRoom();
    }
    if (madeRoom) {
      onRoom.run();
    }
    return piece;
  }

  @Override
  public synchronized boolean finished() {
    return complete && unsent == 0;
  }

  @Override
  public void whenReady(Runnable action) {
    synchronized (this) {
      if (unsent == 0 && !complete && !closed) {
        onReady = action;
        return;
      }
    }
    action.run();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      spools.forEach(Spool::close);
      spools.clear();
    }
    onRoom.run();
    announce();
  }

  private void announce() {
    Runnable action;
    synchronized (this) {
      action = onReady;
      onReady = null;
    }
    if (action != null) {
      action.run();
    }
  }
}
