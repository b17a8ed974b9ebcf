package dev.oxphp.servlet.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.servlet.bridge.Wire.Status;
import dev.oxphp.servlet.bridge.Wire.Tag;
import dev.oxphp.servlet.bridge.Wire.Topic;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what PHP asks: a topic, and then values. */
final class Question {
  private static final Topic[] TOPICS = Topic.values();
  private static final Tag[] TAGS = Tag.values();

  final Topic topic;

  private final ByteBuffer input;

  Question(byte[] bytes) {
    input = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    topic = TOPICS[input.getInt()];
  }

  /** The next value, which is a string. */
  byte[] bytes() {
    input.getInt();
    return content();
  }

  String text() {
    return new String(bytes(), UTF_8);
  }

  /** All that are left, as Boolean, Long, Double, String, byte[] if not UTF-8, List and Map. */
  List<@Nullable Object> values() {
    List<@Nullable Object> values = new ArrayList<>();
    while (input.hasRemaining()) {
      values.add(value());
    }
    return values;
  }

  private @Nullable Object value() {
    return switch (TAGS[input.getInt()]) {
      case NULL -> null;
      case FALSE -> Boolean.FALSE;
      case TRUE -> Boolean.TRUE;
      case INTEGER -> Long.valueOf(input.getLong());
      case FLOAT -> Double.valueOf(input.getDouble());
      case STRING -> textOrBinary(content());
      case LIST -> list(input.getInt());
      case MAP -> map(input.getInt());
    };
  }

  private byte[] content() {
    byte[] bytes = new byte[input.getInt()];
    input.get(bytes).get();
    return bytes;
  }

  private static Object textOrBinary(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : bytes;
  }

  private List<@Nullable Object> list(int count) {
    List<@Nullable Object> list = new ArrayList<>(count);
    while (list.size() < count) {
      list.add(value());
    }
    return list;
  }

  private Map<String, @Nullable Object> map(int count) {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      Object key = value();
      if (key instanceof byte[]) {
        throw new Refusal(Status.INVALID_ARGUMENT, "An array's key must be UTF-8 to cross to Java");
      }
      map.put(String.valueOf(key), value());
    }
    return map;
  }
}
