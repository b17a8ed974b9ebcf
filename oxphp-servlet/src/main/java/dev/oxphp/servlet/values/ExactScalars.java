package dev.oxphp.servlet.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The scalars that the mapper would quietly change: it reads base64 for bytes, null for an empty
 * string, -56 for a byte of 200 and infinity for a large float.
 */
final class ExactScalars {
  /** Parsing takes time that grows with the square of the length. */
  private static final int MAX_DIGITS = 1000;

  private ExactScalars() {}

  private interface Reader<T> {
    T read(JsonParser parser) throws IOException;
  }

  static SimpleModule module() {
    SimpleModule module = new SimpleModule();
    add(module, String.class, ExactScalars::text);
    add(module, byte[].class, ExactScalars::bytes);
    add(module, UUID.class, parser -> uuid(text(parser)));
    module.addKeyDeserializer(
        UUID.class,
        new KeyDeserializer() {
          @Override
          public Object deserializeKey(String key, DeserializationContext context) {
            return uuid(key);
          }
        });
    add(module, BigDecimal.class, parser -> new BigDecimal(digits(parser)));
    add(module, BigInteger.class, parser -> new BigInteger(digits(parser)));
    add(module, Byte.class, ExactScalars::smallInteger);
    add(module, byte.class, ExactScalars::smallInteger);
    add(module, Float.class, ExactScalars::smallFloat);
    add(module, float.class, ExactScalars::smallFloat);
    add(module, float[].class, ExactScalars::smallFloats);
    return module;
  }

  /** Refuses {@code '01'}, which PHP keeps apart from {@code 1} and Java would not. */
  static KeyDeserializer numericKeys(KeyDeserializer parser) {
    return new KeyDeserializer() {
      @Override
      public Object deserializeKey(String key, DeserializationContext context) throws IOException {
        Object number = parser.deserializeKey(key, context);
        if (!key.equals(String.valueOf(number))) {
          throw JsonMappingException.from(context, "The key " + key + " would become " + number);
        }
        return number;
      }
    };
  }

  private static <T> void add(SimpleModule module, Class<T> type, Reader<T> reader) {
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser parser, DeserializationContext context)
              throws IOException {
            return reader.read(parser);
          }

          @Override
          public @Nullable T getNullValue(DeserializationContext context)
              throws JsonMappingException {
            if (type.isPrimitive()) {
              throw JsonMappingException.from(context, "Expected a number");
            }
            return null;
          }
        });
  }

  private static String text(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_STRING)) {
      return parser.getText();
    }
    throw JsonMappingException.from(
        parser,
        parser.getEmbeddedObject() instanceof byte[]
            ? "The string is not UTF-8; a byte[] parameter takes any string"
            : "Expected a string");
  }

  /** The JDK pads a group that is too short, and so makes another id of one that was cut. */
  private static UUID uuid(String text) {
    UUID id = UUID.fromString(text);
    if (!id.toString().equalsIgnoreCase(text)) {
      throw new IllegalArgumentException("Expected groups of 8, 4, 4, 4 and 12 hex digits");
    }
    return id;
  }

  private static byte[] bytes(JsonParser parser) throws IOException {
    return parser.getEmbeddedObject() instanceof byte[] bytes
        ? bytes
        : text(parser).getBytes(UTF_8);
  }

  private static String digits(JsonParser parser) throws IOException {
    String digits = parser.currentToken().isNumeric() ? parser.getText() : text(parser);
    if (digits.isEmpty() || digits.length() > MAX_DIGITS) {
      throw JsonMappingException.from(parser, "Expected 1 to " + MAX_DIGITS + " digits");
    }
    return digits;
  }

  private static Byte smallInteger(JsonParser parser) throws IOException {
    if (!parser.hasToken(JsonToken.VALUE_NUMBER_INT)
        || parser.getLongValue() != (byte) parser.getLongValue()) {
      throw JsonMappingException.from(parser, "Expected an integer from -128 to 127");
    }
    return (byte) parser.getLongValue();
  }

  private static Float smallFloat(JsonParser parser) throws IOException {
    return narrow(parser, parser.getDoubleValue());
  }

  private static float narrow(JsonParser parser, double value) throws IOException {
    if (Double.isFinite(value) && Float.isInfinite((float) value)) {
      throw JsonMappingException.from(parser, value + " is out of range");
    }
    return (float) value;
  }

  /** The mapper reads an array of primitives without asking the reader of its elements. */
  private static float[] smallFloats(JsonParser parser) throws IOException {
    double[] values = parser.readValueAs(double[].class);
    float[] floats = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      floats[i] = narrow(parser, values[i]);
    }
    return floats;
  }
}
