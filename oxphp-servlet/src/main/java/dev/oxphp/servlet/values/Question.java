package dev.oxphp.servlet.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.servlet.tracing.PhpSpans;
import dev.oxphp.servlet.values.Wire.Status;
import dev.oxphp.servlet.values.Wire.Tag;
import dev.oxphp.servlet.values.Wire.Topic;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what PHP asks: a topic, and then values.
 *
 * <p>A worker that is crashing can send any bytes. So no tag, count, length or depth is trusted:
 * reading takes time and memory in proportion to the bytes that arrived, and fails only with a
 * {@link BridgeException}.
 */
public final class Question {
  private static final Topic[] TOPICS = Topic.values();
  private static final Tag[] TAGS = Tag.values();

  public final Topic topic;

  /** Which Fiber asks. Only a request that is traced tells. */
  public final long fiber;

  private final ByteBuffer input;

  public Question(byte[] bytes) {
    input = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    Topic first = oneOf(TOPICS, "topic");
    fiber = first == Topic.IN_FIBER ? integer() : PhpSpans.NO_FIBER;
    topic = first == Topic.IN_FIBER ? oneOf(TOPICS, "topic") : first;
  }

  /** The next value, which is an integer. */
  public long integer() {
    Tag tag = oneOf(TAGS, "tag");
    if (tag != Tag.INTEGER) {
      throw malformed(tag + " in place of an integer");
    }
    return require(Long.BYTES).getLong();
  }

  /** The next value, which is a string. */
  public byte[] bytes() {
    Tag tag = oneOf(TAGS, "tag");
    if (tag != Tag.STRING) {
      throw malformed(tag + " in place of a string");
    }
    return content();
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  public boolean hasMore() {
    return input.hasRemaining();
  }

  /**
   * All that are left, as Boolean, Long, Double, String, byte[] if not UTF-8, List, Map,
   * ZonedDateTime and TemporalAmount.
   */
  public List<@Nullable Object> values() {
    List<@Nullable Object> values = new ArrayList<>();
    while (input.hasRemaining()) {
      values.add(value(0));
    }
    return values;
  }

  /** Reads a value that is inside {@code depth} lists and maps. */
  private @Nullable Object value(int depth) {
    return switch (oneOf(TAGS, "tag")) {
      case NULL -> null;
      case FALSE -> Boolean.FALSE;
      case TRUE -> Boolean.TRUE;
      case INTEGER -> Long.valueOf(require(Long.BYTES).getLong());
      case FLOAT -> Double.valueOf(require(Double.BYTES).getDouble());
      case STRING -> textOrBinary(content());
      case LIST -> list(deeper(depth));
      case MAP -> map(deeper(depth));
      case DATE -> inRange("date", this::date);
      case INTERVAL -> inRange("interval", () -> Interval.read(numbers(Interval.PARTS)));
      case LOCAL_DATE -> throw malformed("a date with no zone");
    };
  }

  private Object date() {
    long[] parts = numbers(3);
    Instant instant = Instant.ofEpochSecond(parts[0]).plus(parts[1], ChronoUnit.MICROS);
    return new Moment(instant, Math.toIntExact(parts[2]), text()).toDate();
  }

  private long[] numbers(int count) {
    long[] numbers = new long[count];
    Arrays.setAll(numbers, i -> require(Long.BYTES).getLong());
    return numbers;
  }

  private static Object inRange(String kind, Supplier<Object> reader) {
    try {
      return reader.get();
    } catch (DateTimeException | ArithmeticException e) {
      throw new BridgeException(
          Status.INVALID_ARGUMENT, "The " + kind + " is out of Java's range: " + e.getMessage());
    }
  }

  private byte[] content() {
    byte[] bytes = new byte[size()];
    // A NUL follows the text.
    require(bytes.length + 1).get(bytes).get();
    return bytes;
  }

  private static Object textOrBinary(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : bytes;
  }

  private List<@Nullable Object> list(int depth) {
    // No room is reserved, since each of many nested lists could claim all the bytes that are left.
    List<@Nullable Object> list = new ArrayList<>();
    for (int left = size(); left > 0; left--) {
      list.add(value(depth));
    }
    return list;
  }

  private Map<String, @Nullable Object> map(int depth) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int left = size(); left > 0; left--) {
      map.put(key(depth), value(depth));
    }
    return map;
  }

  private String key(int depth) {
    Object key = value(depth);
    if (key instanceof String || key instanceof Long) {
      return key.toString();
    }
    throw key instanceof byte[]
        ? new BridgeException(
            Status.INVALID_ARGUMENT, "An array's key must be UTF-8 to cross to Java")
        : malformed("a key that is neither a string nor an integer");
  }

  private static int deeper(int depth) {
    if (depth == Wire.MAX_DEPTH) {
      throw malformed("more than " + Wire.MAX_DEPTH + " levels of arrays");
    }
    return depth + 1;
  }

  private <T> T oneOf(T[] constants, String kind) {
    int index = require(Integer.BYTES).getInt();
    if (index < 0 || index >= constants.length) {
      throw malformed("the unknown " + kind + " " + index);
    }
    return constants[index];
  }

  /** A length or a count. Each of the things that it counts takes at least a byte. */
  private int size() {
    int size = require(Integer.BYTES).getInt();
    if (size < 0 || size > input.remaining()) {
      throw malformed("a size of " + size + " with " + input.remaining() + " bytes left");
    }
    return size;
  }

  private ByteBuffer require(int bytes) {
    if (input.remaining() < bytes) {
      throw malformed("too few bytes");
    }
    return input;
  }

  private static BridgeException malformed(String fault) {
    return new BridgeException(
        Status.INVALID_ARGUMENT, "PHP sent Java a malformed message: it has " + fault);
  }
}
