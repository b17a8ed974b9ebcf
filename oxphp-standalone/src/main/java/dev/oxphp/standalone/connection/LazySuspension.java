package dev.oxphp.standalone.connection;

import org.xnio.conduits.AbstractStreamSourceConduit;
import org.xnio.conduits.ConduitStreamSourceChannel;
import org.xnio.conduits.ReadReadyHandler;
import org.xnio.conduits.StreamSourceConduit;

/**
 * Takes a socket out of the selector only once it has bytes that nobody wants. Undertow suspends
 * reading for each request and resumes it after, which would be two system calls, and few clients
 * send anything between.
 *
 * <p>Any thread may resume while the I/O thread suspends the socket, so that looks again after.
 */
final class LazySuspension extends AbstractStreamSourceConduit<StreamSourceConduit>
    implements ReadReadyHandler {
  private volatile ReadReadyHandler reader;
  private volatile boolean resumed;

  /** A wake-up is for bytes that have left the socket, so no later event would make up for it. */
  private volatile boolean woken;

  private LazySuspension(ConduitStreamSourceChannel channel) {
    super(channel.getConduit());
    reader = new ChannelListenerHandler<>(channel);
  }

  /** Call this before the channel is first resumed. */
  static void install(ConduitStreamSourceChannel channel) {
    LazySuspension lazy = new LazySuspension(channel);
    lazy.next.setReadReadyHandler(lazy);
    channel.setConduit(lazy);
  }

  /** Undertow's timeout sets one. On the socket, it would be told of the same bytes without end. */
  @Override
  public void setReadReadyHandler(ReadReadyHandler handler) {
    reader = handler;
  }

  @Override
  public void suspendReads() {
    resumed = false;
  }

  @Override
  public void resumeReads() {
    resumed = true;
    next.resumeReads();
  }

  @Override
  public void wakeupReads() {
    resumed = true;
    woken = true;
    next.wakeupReads();
  }

  @Override
  public boolean isReadResumed() {
    return resumed;
  }

  @Override
  public void readReady() {
    if (resumed || woken) {
      woken = false;
      reader.readReady();
      return;
    }
    next.suspendReads();
    if (resumed) {
      next.resumeReads();
    }
  }

  @Override
  public void forceTermination() {
    reader.forceTermination();
  }

  @Override
  public void terminated() {
    reader.terminated();
  }
}
