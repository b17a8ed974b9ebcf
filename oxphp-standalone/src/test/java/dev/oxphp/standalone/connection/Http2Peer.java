package dev.oxphp.standalone.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.undertow.protocols.http2.HpackDecoder;
import io.undertow.protocols.http2.HpackException;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** A client that writes the frames of HTTP/2 one by one, and opens no window unless told to. */
final class Http2Peer {
  static final int DATA = 0;
  static final int HEADERS = 1;
  static final int RST_STREAM = 3;
  static final int SETTINGS = 4;
  static final int WINDOW_UPDATE = 8;
  static final int CONTINUATION = 9;
  static final int END_STREAM = 1;
  static final int END_HEADERS = 4;
  static final int FRAME_BYTES = 16 << 10;

  private final Socket socket;
  private final DataInputStream input;
  private final HpackDecoder decoder = new HpackDecoder();
  private final Map<Integer, StringBuilder> partial = new HashMap<>();
  private final Map<Integer, String> ended = new HashMap<>();
  private int lastStream = -1;

  Http2Peer(Socket socket) throws IOException {
    this.socket = socket;
    input = new DataInputStream(socket.getInputStream());
    write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(ISO_8859_1));
    send(SETTINGS, 0, 0, new byte[0]);
  }

  void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  void send(int type, int flags, int stream, byte[] payload) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(9 + payload.length).putInt(payload.length << 8 | type);
    write(frame.put((byte) flags).putInt(stream).put(payload).array());
  }

  void reset(int stream) throws IOException {
    send(RST_STREAM, 0, stream, HexFormat.of().parseHex("00000008"));
  }

  int get(String path, String... headers) throws IOException {
    return open(END_STREAM, "GET", path, headers);
  }

  /** Sends a head, with further headers as name and value, and returns its stream. */
  int open(int flags, String method, String path, String... headers) throws IOException {
    ByteArrayOutputStream block = new ByteArrayOutputStream();
    block.write(block(":method", method, ":scheme", "http", ":authority", "a", ":path", path));
    block.write(block(headers));
    lastStream += 2;
    ByteBuffer rest = ByteBuffer.wrap(block.toByteArray());
    for (int type = HEADERS; rest.hasRemaining(); type = CONTINUATION) {
      byte[] part = new byte[Math.min(FRAME_BYTES - 9, rest.remaining())];
      rest.get(part);
      int own = (type == HEADERS ? flags : 0) | (rest.hasRemaining() ? 0 : END_HEADERS);
      send(type, own, lastStream, part);
    }
    return lastStream;
  }

  static byte[] block(String... namesAndValues) {
    ByteArrayOutputStream block = new ByteArrayOutputStream();
    for (int i = 0; i < namesAndValues.length; i++) {
      if (i % 2 == 0) {
        block.write(0);
      }
      int length = namesAndValues[i].length();
      block.write(Math.min(length, 127));
      for (int more = length - 127; more >= 0; more = more < 128 ? -1 : more >> 7) {
        block.write(more < 128 ? more : more & 127 | 128);
      }
      block.writeBytes(namesAndValues[i].getBytes(ISO_8859_1));
    }
    return block.toByteArray();
  }

  /** The stream's status and body, or {@code reset}, or {@code closed} for the connection. */
  String await(int stream) throws IOException {
    while (!ended.containsKey(stream)) {
      if (!readFrame()) {
        return "closed";
      }
    }
    return ended.get(stream);
  }

  void awaitBytes(int stream, int count) throws IOException {
    while (partial.getOrDefault(stream, new StringBuilder()).length() < count) {
      if (!readFrame()) {
        throw new AssertionError("The connection has closed");
      }
    }
  }

  private boolean readFrame() throws IOException {
    try {
      int lengthAndType = input.readInt();
      int flags = input.readByte();
      int stream = input.readInt();
      byte[] payload = input.readNBytes(lengthAndType >>> 8);
      int type = lengthAndType & 0xff;
      StringBuilder text = partial.computeIfAbsent(stream, id -> new StringBuilder());
      if (type == HEADERS) {
        decoder.setHeaderEmitter(
            (name, value, secret) -> text.append(name.equalToString(":status") ? value + " " : ""));
        decoder.decode(ByteBuffer.wrap(payload), false);
      } else if (type == DATA) {
        text.append(new String(payload, ISO_8859_1));
      }
      if (type == RST_STREAM) {
        ended.putIfAbsent(stream, "reset");
      } else if (type <= HEADERS && (flags & END_STREAM) != 0) {
        ended.putIfAbsent(stream, text.toString());
      }
      return true;
    } catch (SocketTimeoutException | HpackException e) {
      throw new AssertionError(e);
    } catch (IOException closed) {
      return false;
    }
  }
}
