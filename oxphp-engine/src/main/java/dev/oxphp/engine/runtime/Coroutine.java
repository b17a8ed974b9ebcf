package dev.oxphp.engine.runtime;

import com.kenai.jffi.MemoryIO;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * One thread's PHP. Write a {@link #command}, {@link #resume}, then read events with {@link #next}
 * up to the question that ends them. Only {@link #interrupt} may be called from another thread.
 */
@SuppressWarnings("EnumOrdinal") // The order is the protocol.
public final class Coroutine implements AutoCloseable {
  private static final Protocol.Event[] EVENTS = Protocol.Event.values();

  private final NativeLibrary.Oxphp library;
  private final long handle;
  private final ByteBuffer commands;
  private final FrameWriter writer;
  private final ByteBuffer events;
  private final FrameReader reader;
  private int nextEvent;
  private boolean closed;

  Coroutine(NativeLibrary.Oxphp library) {
    this.library = library;
    handle = library.oxphp_create();
    if (handle == 0) {
      throw new IllegalStateException("there is no memory for another PHP worker");
    }
    long buffers = library.oxphp_buffers(handle);
    commands = wrap(buffers, Protocol.COMMAND_CAPACITY);
    events = wrap(buffers + Protocol.COMMAND_CAPACITY, Protocol.EVENT_CAPACITY);
    writer = new FrameWriter(commands);
    reader = new FrameReader(events);
  }

  private static ByteBuffer wrap(long address, int capacity) {
    return MemoryIO.getInstance()
        .newDirectByteBuffer(address, capacity)
        .order(ByteOrder.nativeOrder());
  }

  /** Starts the next command, in place of any that was begun. */
  public FrameWriter command(Protocol.Command kind) {
    commands.clear();
    return writer.u32(kind.ordinal());
  }

  public FrameWriter answer(Protocol.Verdict verdict) {
    return command(Protocol.Command.ANSWER).u32(verdict.ordinal());
  }

  /** Runs PHP until it has a question. */
  public void resume() {
    library.oxphp_resume(handle, commands.position());
    nextEvent = 0;
  }

  /** Moves {@link #payload} to the next event. */
  public Protocol.Event next() {
    events.clear().position(nextEvent);
    Protocol.Event kind = EVENTS[events.getInt()];
    int length = events.getInt();
    nextEvent = events.position() + length;
    events.limit(nextEvent);
    return kind;
  }

  public FrameReader payload() {
    return reader;
  }

  /** Makes running PHP code ask {@link Protocol.Event#INTERRUPTED}. */
  public synchronized void interrupt() {
    if (!closed) {
      library.oxphp_interrupt(handle);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    library.oxphp_destroy(handle);
  }
}
