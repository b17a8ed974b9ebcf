package dev.oxphp.engine.exchange;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The bytes of a response, pulled by one sender at a time at the pace of its client. */
public interface ResponseBody extends AutoCloseable {
  /** The {@link #length} of a body that PHP is still writing. */
  long STREAMED = -1;

  /** This body will never be complete, and its client must not take it for complete. */
  final class GivenUp extends IOException {
    private static final long serialVersionUID = 1L;

    public GivenUp() {
      super("The response was broken off");
    }

    /** Containers log this exception, and the cause is in the log already. */
    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }

  /** The number of bytes, or {@link #STREAMED}, in which case each piece must be flushed. */
  long length();

  /**
   * The next piece, never empty, or null if there is none now. Never waits for PHP. It may fill the
   * array of the last piece again, so that one must have been written.
   */
  byte @Nullable [] poll() throws IOException;

  /** Whether {@link #poll} has returned the last piece. */
  boolean finished();

  /**
   * Runs the action once, as soon as {@link #poll} has a piece or the body has ended: at once, or
   * later on a worker's thread. The action must not block.
   */
  void whenReady(Runnable action);

  /** Says that the declared length has been reached, so that closing won't end PHP's request. */
  default void dropTheRest() {}

  /** Releases the body. Closing one that is not finished tells PHP that the client has left. */
  @Override
  void close();
}
