package dev.oxphp.servlet.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.engine.exchange.Bridge;
import dev.oxphp.servlet.values.Shape.Property;
import dev.oxphp.servlet.values.Wire.Status;
import dev.oxphp.servlet.values.Wire.Tag;
import jakarta.json.JsonNumber;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes the bytes of one answer. It takes the types that it lists and those that have a {@link
 * Shape}, and calls no getter of any other, so that an answer can't become a way into the JVM.
 */
@SuppressWarnings("EnumOrdinal") // The positions are what crosses.
public final class ValueWriter {
  private static final int MAX_PLAIN_SCALE = 1000;
  private static final String NOT_LOADED =
      "it is a lazy association that is not loaded. Fetch it, or mark it @JsonbTransient";

  /** A list, map or object that is being written, and where in it. */
  private static final class Level {
    final Object container;
    @Nullable Object key;
    int index = -1;

    Level(Object container) {
      this.container = container;
    }
  }

  private final Predicate<Class<?>> allowsBean;
  private final List<Level> levels = new ArrayList<>();
  private ByteBuffer output = ByteBuffer.allocate(128).order(ByteOrder.nativeOrder());

  public ValueWriter(Status status, Predicate<Class<?>> allowsBean) {
    this.allowsBean = allowsBean;
    output.putInt(status.ordinal());
  }

  /**
   * Throws a {@link BridgeException} for a value that can't cross, and a {@link
   * CompletionException} with what a getter threw.
   */
  public byte[] write(@Nullable Object value) {
    value(value);
    return Arrays.copyOf(output.array(), output.position());
  }

  /** Writes a list that is only a frame, and so doesn't count as a level. */
  public byte[] writeEach(List<@Nullable Object> values) {
    begin(Tag.LIST, Integer.BYTES).putInt(values.size());
    values.forEach(this::value);
    return Arrays.copyOf(output.array(), output.position());
  }

  private void value(@Nullable Object value) {
    if (value == null) {
      begin(Tag.NULL, 0);
    } else if (value instanceof Boolean flag) {
      begin(flag ? Tag.TRUE : Tag.FALSE, 0);
    } else if (value instanceof Double || value instanceof Float) {
      begin(Tag.FLOAT, Double.BYTES).putDouble(((Number) value).doubleValue());
    } else if (value instanceof byte[] bytes) {
      string(bytes);
    } else if (value instanceof Map<?, ?> map) {
      map(map);
    } else if (value instanceof Collection<?> collection) {
      list(collection, loaded(collection).toArray());
    } else if (value.getClass().isArray()) {
      list(value, value);
    } else if (value instanceof Interval interval) {
      interval(interval);
    } else if (value instanceof Record) {
      properties(value, Shape.of(value.getClass()));
    } else if (!integerOrText(value) && !wrapped(value) && !time(value)) {
      bean(value);
    }
  }

  /** Writes the value if it is of a kind that can also be an array's key. */
  private boolean integerOrText(@Nullable Object value) {
    if (isInteger(value)) {
      begin(Tag.INTEGER, Long.BYTES).putLong(((Number) Objects.requireNonNull(value)).longValue());
      return true;
    }
    String text = textOf(value);
    if (text != null) {
      string(text.getBytes(UTF_8));
    }
    return text != null;
  }

  private static boolean isInteger(@Nullable Object value) {
    return value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte;
  }

  /** Null unless the value crosses as a string. */
  private static @Nullable String textOf(@Nullable Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof BigDecimal decimal
        && Math.abs((long) decimal.scale()) <= MAX_PLAIN_SCALE) {
      return decimal.toPlainString(); // BCMath reads no exponent.
    } else if (value instanceof CharSequence
        || value instanceof Character
        || value instanceof BigDecimal
        || value instanceof BigInteger
        || value instanceof UUID) {
      return value.toString();
    }
    return JdkValues.textOf(value);
  }

  /** Writes what an Optional or a scalar of JSON-P holds. */
  private boolean wrapped(Object value) {
    if (value instanceof Optional<?> optional) {
      value(optional.orElse(null));
    } else if (value instanceof OptionalInt number) {
      value(number.isPresent() ? number.getAsInt() : null);
    } else if (value instanceof OptionalLong number) {
      value(number.isPresent() ? number.getAsLong() : null);
    } else if (value instanceof OptionalDouble number) {
      value(number.isPresent() ? number.getAsDouble() : null);
    } else if (value instanceof JsonString text) {
      value(text.getString());
    } else if (value instanceof JsonNumber number && !number.isIntegral()) {
      value(number.doubleValue());
    } else if (value instanceof JsonNumber number) {
      BigInteger whole = number.bigIntegerValue();
      value(whole.bitLength() < Long.SIZE ? Long.valueOf(whole.longValue()) : whole);
    } else if (value instanceof JsonValue constant) {
      value(JsonValue.NULL.equals(constant) ? null : JsonValue.TRUE.equals(constant));
    } else {
      return false;
    }
    return true;
  }

  private boolean time(Object value) {
    if (value instanceof Duration || value instanceof Period) {
      interval(Interval.of((TemporalAmount) value));
      return true;
    }
    Moment moment = Moment.of(value);
    if (moment == null) {
      return false;
    }
    String zone = moment.zone();
    begin(zone == null ? Tag.LOCAL_DATE : Tag.DATE, 3L * Long.BYTES)
        .putLong(moment.instant().getEpochSecond())
        .putLong(moment.instant().get(ChronoField.MICRO_OF_SECOND))
        .putLong(moment.offset());
    if (zone != null) {
      string(zone.getBytes(UTF_8));
    }
    return true;
  }

  private void interval(Interval interval) {
    begin(Tag.INTERVAL, (long) Interval.PARTS * Long.BYTES);
    for (long part : interval.parts()) {
      output.putLong(part);
    }
  }

  private void string(byte[] bytes) {
    begin(Tag.STRING, Integer.BYTES + 1L + bytes.length).putInt(bytes.length);
    output.put(bytes).put((byte) 0);
  }

  private void list(Object container, Object array) {
    Level level = enter(container);
    int count = Array.getLength(array);
    begin(Tag.LIST, Integer.BYTES).putInt(count);
    for (level.index = 0; level.index < count; level.index++) {
      value(Array.get(array, level.index));
    }
    leave();
  }

  private void map(Map<?, ?> map) {
    // A copy, since a concurrent map's size may change on the way.
    Object[] entries = loaded(map).entrySet().toArray();
    Level level = enter(map);
    begin(Tag.MAP, Integer.BYTES).putInt(entries.length);
    Set<String> keys = new HashSet<>();
    for (Object each : entries) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) each;
      Object key = entry.getKey();
      boolean isTime = key instanceof TemporalAccessor || key instanceof TemporalAmount;
      level.key = isTime && JdkValues.has(key.getClass()) ? key.toString() : key;
      if (!integerOrText(level.key)) {
        throw unexpected("A map's keys must be integers or strings to cross to PHP");
      }
      if (!keys.add(isInteger(key) ? String.valueOf(key) : textOf(level.key))) {
        throw refusal("A map", "two of its keys would be the same one there");
      }
      value(entry.getValue());
    }
    leave();
  }

  /** Reading a lazy collection would load it, or fail with an exception of its provider's own. */
  private <T> T loaded(T collection) {
    if (!Entities.isLoaded(collection)) {
      throw refusal("A collection", NOT_LOADED);
    }
    return collection;
  }

  private void bean(Object value) {
    if (!Entities.isLoaded(value)) {
      throw refusal("A " + value.getClass().getSuperclass().getName(), NOT_LOADED);
    }
    Object bean = Objects.requireNonNull(run(() -> Entities.behindProxy(value)));
    Class<?> type = bean.getClass();
    String subject = "A " + type.getName();
    if (!Shape.fits(type) || !allowsBean.test(type)) {
      throw refusal(subject, "use scalars, dates, lists, maps, records and your own plain beans");
    }
    Shape shape;
    try {
      shape = Shape.of(type);
    } catch (IllegalArgumentException e) {
      throw refusal(subject, String.valueOf(e.getMessage()));
    }
    if (shape.adapter() != null) {
      enter(bean);
      value(adapt(bean, shape.adapter()));
      leave();
    } else if (shape.readable().isEmpty()) {
      throw refusal(subject, "it has no public getter or field");
    } else {
      properties(bean, shape);
    }
  }

  private void properties(Object owner, Shape shape) {
    Level level = enter(owner);
    begin(Tag.MAP, Integer.BYTES).putInt(shape.readable().size());
    for (Property property : shape.readable()) {
      level.key = property.key();
      integerOrText(property.key());
      // An adapter may need only the id, which a reference has before it is loaded.
      if (property.adapter() == null
          && !(owner instanceof Record)
          && !Entities.isLoaded(owner, property.name())) {
        throw refusal(owner.getClass().getName() + "." + property.name(), NOT_LOADED);
      }
      value(adapt(run(() -> property.get(owner)), property.adapter()));
    }
    leave();
  }

  private static @Nullable Object adapt(@Nullable Object value, @Nullable Class<?> adapter) {
    return value == null || adapter == null
        ? value
        : run(() -> Shape.newAdapter(adapter).adaptToJson(value));
  }

  private static @Nullable Object run(Callable<@Nullable Object> applicationsCode) {
    try {
      return applicationsCode.call();
    } catch (Exception e) {
      throw new CompletionException(e);
    }
  }

  @SuppressWarnings("ReferenceEquality") // equals() would follow the cycle.
  private Level enter(Object container) {
    for (Level level : levels) {
      if (level.container == container) {
        throw refusal(
            "A " + container.getClass().getName(),
            "it contains itself, and so makes a cycle. Mark the way back @JsonbTransient");
      }
    }
    if (levels.size() == Wire.MAX_DEPTH) {
      throw unexpected(
          "A value nested deeper than " + Wire.MAX_DEPTH + " levels can't cross to PHP");
    }
    Level level = new Level(container);
    levels.add(level);
    return level;
  }

  private void leave() {
    levels.remove(levels.size() - 1);
  }

  /** Writes the tag, and makes room for the bytes that follow it. */
  private ByteBuffer begin(Tag tag, long bytes) {
    long needed = output.position() + bytes + Integer.BYTES;
    if (needed > Bridge.MAX_BYTES) {
      throw unexpected("A value of more than " + Bridge.MAX_BYTES + " bytes can't cross to PHP");
    }
    if (needed > output.capacity()) {
      int capacity = (int) Math.min(2 * needed, Bridge.MAX_BYTES);
      output = ByteBuffer.allocate(capacity).order(output.order()).put(output.flip());
    }
    return output.putInt(tag.ordinal());
  }

  private BridgeException refusal(String subject, String why) {
    StringBuilder place = new StringBuilder();
    for (Level level : levels) {
      if (level.key != null || level.index >= 0) {
        place.append('[').append(level.key != null ? level.key : level.index).append(']');
      }
    }
    return unexpected(
        subject + " can't cross to PHP" + (place.isEmpty() ? "" : ", at " + place) + ": " + why);
  }

  private static BridgeException unexpected(String message) {
    return new BridgeException(Status.UNEXPECTED_VALUE, message);
  }
}
