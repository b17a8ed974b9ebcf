package dev.oxphp.engine.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/**
 * What has become of a task.
 *
 * @param bytes its result as PHP packed it, or the text of why it failed; never moved or changed
 */
public record Settlement(State state, ByteBuffer bytes) {
  static final Settlement NONE = new Settlement(State.UNSETTLED, ByteBuffer.allocate(0));

  /** In the order of {@code ox_delivery}. */
  public enum State {
    SUCCEEDED,
    FAILED,
    UNSETTLED
  }

  public static Settlement failure(String why) {
    return new Settlement(State.FAILED, ByteBuffer.wrap(why.getBytes(UTF_8)));
  }

  String text() {
    return UTF_8.decode(bytes.duplicate()).toString();
  }
}
