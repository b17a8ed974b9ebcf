package dev.oxphp.engine.exchange;

import dev.oxphp.engine.log.Log;
import java.io.IOException;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A body between the worker that writes it and the thread that sends it.
 *
 * <p>The worker adds a spool at each flush, and waits while {@link #hasRoom} is false. While the
 * client is behind, flushes are joined into spools that move to disk as they grow. Each side leaves
 * an action for the other to run, outside the lock, when it can go on.
 */
public final class ResponseBuffer implements ResponseBody {
  /** What a stream may hold, and one more flush, when the disk has no room for it. */
  public static final int STREAM_LIMIT_BYTES = 256 << 10;

  /** A file's space comes back only when all of it has been sent, so a backlog takes several. */
  private static final int SPOOL_BYTES = 16 << 20;

  private static final DiskBudget NO_DISK = new DiskBudget(0);

  private enum Writing {
    OPEN,
    COMPLETE,
    BROKEN_OFF
  }

  private final long length;
  private final Runnable onRoom;
  private final ArrayDeque<Spool> spools = new ArrayDeque<>(1);
  private DiskBudget disk;
  private long position;
  private long sent;
  private long unsent;
  private Writing writing = Writing.OPEN;
  private boolean writerWaits;
  private boolean restUnwanted;
  private boolean closed;
  private @Nullable Runnable onReady;
  private byte @Nullable [] lastPiece;

  private ResponseBuffer(long length, DiskBudget disk, Runnable onRoom) {
    this.length = length;
    this.disk = disk;
    this.onRoom = onRoom;
  }

  /** A body that is all there. It owns the spool. */
  public static ResponseBuffer of(Spool content) {
    ResponseBuffer body = new ResponseBuffer(content.length(), NO_DISK, () -> {});
    body.add(content);
    body.complete();
    return body;
  }

  /** A body that grows. The action runs when it has room again, or its client has left. */
  public static ResponseBuffer stream(DiskBudget disk, Runnable onRoom) {
    return new ResponseBuffer(STREAMED, disk, onRoom);
  }

  /** Takes over the spool. */
  public void add(Spool content) {
    synchronized (this) {
      if (closed || content.length() == 0) {
        content.close();
        return;
      }
      unsent += content.length();
      if (copyToLast(content)) {
        content.close();
      } else {
        spools.add(content);
      }
    }
    announce();
  }

  private boolean copyToLast(Spool content) {
    Spool last = spools.peekLast();
    boolean beingSent = spools.size() == 1 && position > 0;
    if (last == null || beingSent || last.length() >= SPOOL_BYTES || !content.isInMemory()) {
      return false;
    }
    try {
      last.append(content);
      return true;
    } catch (IOException e) {
      Log.warn("A stream can't be stored in java.io.tmpdir, and waits for its client", "error", e);
      disk = NO_DISK;
      return false;
    }
  }

  public void complete() {
    end(Writing.COMPLETE);
  }

  /** The client gets what has been added, and then an error in place of the end. */
  public void breakOff() {
    end(Writing.BROKEN_OFF);
  }

  private void end(Writing how) {
    synchronized (this) {
      if (writing == Writing.OPEN) {
        writing = how;
      }
    }
    announce();
  }

  /** For the writer. After a false, its action runs once there is room. */
  public synchronized boolean hasRoom() {
    writerWaits = isFull();
    return !writerWaits;
  }

  private boolean isFull() {
    return !closed && unsent > STREAM_LIMIT_BYTES && !disk.hasRoomBeyond(position + unsent);
  }

  public synchronized long sentBytes() {
    return sent;
  }

  public synchronized long unsentBytes() {
    return unsent;
  }

  public synchronized boolean isClosed() {
    return closed;
  }

  /** Whether it was closed before the client had all that it was promised. */
  public synchronized boolean clientLeft() {
    return closed && !restUnwanted;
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
      Spool first = spools.peek();
      if (first == null) {
        if (writing == Writing.BROKEN_OFF) {
          throw new GivenUp();
        }
        return null;
      }
      piece = first.piece(position, lastPiece);
      lastPiece = piece;
      position += piece.length;
      if (position == first.length()) {
        spools.remove().close();
        position = 0;
        lastPiece = null;
      }
      sent += piece.length;
      unsent -= piece.length;
      madeRoom = writerWaits && hasRoom();
    }
    if (madeRoom) {
      onRoom.run();
    }
    return piece;
  }

  @Override
  public synchronized boolean finished() {
    return writing == Writing.COMPLETE && unsent == 0;
  }

  @Override
  public void whenReady(Runnable action) {
    synchronized (this) {
      if (unsent == 0 && writing == Writing.OPEN) {
        onReady = action;
        return;
      }
    }
    action.run();
  }

  @Override
  public synchronized void dropTheRest() {
    restUnwanted = true;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      if (!finished()) {
        writing = Writing.BROKEN_OFF;
      }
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
