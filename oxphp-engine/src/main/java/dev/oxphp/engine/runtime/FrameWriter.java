package dev.oxphp.engine.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Writes a command. One that doesn't fit throws {@link java.nio.BufferOverflowException}. */
public final class FrameWriter {
  private final ByteBuffer frame;

  public FrameWriter(ByteBuffer frame) {
    this.frame = frame.order(ByteOrder.nativeOrder());
  }

  public FrameWriter u32(int value) {
    frame.putInt(value);
    return this;
  }

  public FrameWriter flag(boolean value) {
    return u32(value ? 1 : 0);
  }

  public FrameWriter i64(long value) {
    frame.putLong(value);
    return this;
  }

  public FrameWriter f64(double value) {
    frame.putDouble(value);
    return this;
  }

  public FrameWriter text(byte[] bytes) {
    frame.putInt(bytes.length).put(bytes).put((byte) 0);
    return this;
  }

  public FrameWriter text(String text) {
    return text(text.getBytes(StandardCharsets.UTF_8));
  }

  /** For text from the wire, which has one character for each byte. */
  public FrameWriter wireText(String text) {
    return text(text.getBytes(StandardCharsets.ISO_8859_1));
  }

  /** For bytes that run to the end of the command. */
  public ByteBuffer rest() {
    return frame;
  }
}
