package dev.oxphp.engine.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Reads the payload of an event. */
public final class FrameReader {
  private final ByteBuffer payload;

  public FrameReader(ByteBuffer payload) {
    this.payload = payload.order(ByteOrder.nativeOrder());
  }

  public boolean hasMore() {
    return payload.hasRemaining();
  }

  public int u32() {
    return payload.getInt();
  }

  public boolean flag() {
    return u32() != 0;
  }

  public long i64() {
    return payload.getLong();
  }

  public String text() {
    return new String(bytes(), StandardCharsets.UTF_8);
  }

  /** Gives one character for each byte, so that none is lost. */
  public String wireText() {
    return new String(bytes(), StandardCharsets.ISO_8859_1);
  }

  /** The bytes up to the end of the payload. */
  public ByteBuffer rest() {
    return payload;
  }

  /** A copy of the bytes up to the end of the payload. */
  public byte[] copyOfRest() {
    byte[] bytes = new byte[payload.remaining()];
    payload.get(bytes);
    return bytes;
  }

  private byte[] bytes() {
    byte[] bytes = new byte[u32()];
    payload.get(bytes).get();
    return bytes;
  }
}
