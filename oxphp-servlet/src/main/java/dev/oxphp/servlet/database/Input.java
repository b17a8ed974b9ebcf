package dev.oxphp.servlet.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.servlet.database.Argument.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * What PHP gives one operation: fields as {@code src-php/sapi/jakarta/pdo.h} describes them, of any
 * size. The worker appends them, and then the request's thread reads them. No length is trusted.
 */
public final class Input implements AutoCloseable {
  private static final int MAX_FIELDS = 100_000;
  private static final int MAX_NAME_BYTES = 1024;
  private static final int HEADER_BYTES = 2 * Integer.BYTES + Long.BYTES;

  /**
   * Drivers take a text only whole, and copy it, so large ones take turns at a part of the heap.
   */
  private static final int SHARE_BYTES =
      (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 16);

  private static final Semaphore SHARE = new Semaphore(SHARE_BYTES);
  private static final int UNCOUNTED_BYTES = 256 << 10;
  private static final int SHARE_WAIT_SECONDS = 30;

  private final DataSources sources;
  private final Spool spool;
  private int shareTaken;
  private String subject = "";

  public Input(DataSources sources) {
    this.sources = sources;
    spool = sources.newSpool();
  }

  public long length() {
    return spool.length();
  }

  public void append(byte[] piece) throws SQLException {
    sources.append(spool, ByteBuffer.wrap(piece));
  }

  /** By name. The operation's subject, such as its SQL, has the empty one. */
  Map<String, Argument> read() throws SQLException, IOException {
    Map<String, Argument> fields = new LinkedHashMap<>();
    long textBytes = 0;
    for (long at = 0; at < spool.length(); ) {
      ByteBuffer header = slice(at, HEADER_BYTES);
      int kind = header.getInt();
      int nameLength = header.getInt();
      long length = header.getLong();
      long start = at + HEADER_BYTES + nameLength;
      if (kind < 0 || kind >= Kind.values().length || nameLength < 0 || length < 0) {
        throw malformed();
      }
      if (nameLength > MAX_NAME_BYTES || fields.size() > MAX_FIELDS) {
        throw new SQLException(
            "A statement may have %d parameters, with names of %d bytes"
                .formatted(MAX_FIELDS, MAX_NAME_BYTES),
            "54023");
      }
      if (length > spool.length() - start) {
        throw malformed();
      }
      Argument field = new Argument(Kind.values()[kind], "", spool, start, length);
      fields.put(UTF_8.decode(slice(at + HEADER_BYTES, nameLength)).toString(), field);
      textBytes += field.kind() == Kind.BINARY ? 0 : length;
      at = start + length;
    }
    takeShare(textBytes);
    for (Map.Entry<String, Argument> field : fields.entrySet()) {
      field.setValue(withText(field.getKey(), field.getValue()));
    }
    subject = fields.containsKey("") ? fields.get("").text() : "";
    return fields;
  }

  /** Empty until it has been read. */
  String subject() {
    return subject;
  }

  private Argument withText(String name, Argument field) throws SQLException, IOException {
    if (field.kind() == Kind.BINARY) {
      return field;
    }
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(field.bytes())).toString();
      return new Argument(field.kind(), text, spool, field.start(), field.length());
    } catch (CharacterCodingException e) {
      throw new SQLException(
          "%s is not UTF-8; bind binary data as PDO::PARAM_LOB"
              .formatted(name.isEmpty() ? "The text" : "The parameter " + label(name)),
          "22021",
          e);
    }
  }

  /** As PHP's programmer counts it. */
  static String label(String name) {
    return name.matches("\\d{1,9}") ? Integer.toString(Integer.parseInt(name) + 1) : name;
  }

  private void takeShare(long bytes) throws SQLException {
    if (bytes <= UNCOUNTED_BYTES) {
      return;
    }
    try {
      if (bytes <= SHARE_BYTES
          && SHARE.tryAcquire((int) bytes, SHARE_WAIT_SECONDS, TimeUnit.SECONDS)) {
        shareTaken = (int) bytes;
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new SQLException(
        "The statement has %d bytes of text, and all that run may have %d, a sixteenth of the Java heap"
            .formatted(bytes, SHARE_BYTES),
        "53200");
  }

  private ByteBuffer slice(long start, int count) throws SQLException, IOException {
    if (count > spool.length() - start) {
      throw malformed();
    }
    ByteBuffer bytes = ByteBuffer.allocate(count).order(ByteOrder.nativeOrder());
    spool.read(start, count, bytes);
    return bytes.flip();
  }

  static SQLException malformed() {
    return new SQLException("PHP sent Java a malformed statement", "08P01");
  }

  @Override
  public void close() {
    SHARE.release(shareTaken);
    shareTaken = 0;
    spool.close();
  }
}
