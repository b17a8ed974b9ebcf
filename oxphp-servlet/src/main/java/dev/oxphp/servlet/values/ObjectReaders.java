package dev.oxphp.servlet.values;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAmount;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how each class that is no container is made. Left alone, the mapper would also load a
 * Class or resolve a host.
 */
final class ObjectReaders extends Deserializers.Base {
  private static final Set<Class<?>> PLAIN =
      Set.of(
          Object.class, String.class, Number.class, BigDecimal.class, BigInteger.class, UUID.class);

  private ObjectReaders() {}

  static SimpleModule module() {
    JsonSerializer<Object> asItIs =
        new JsonSerializer<>() {
          @Override
          public void serialize(Object value, JsonGenerator tokens, SerializerProvider provider)
              throws IOException {
            tokens.writeEmbeddedObject(value);
          }
        };
    SimpleModule module =
        new SimpleModule("objects") {
          private static final long serialVersionUID = 1L;

          @Override
          public void setupModule(SetupContext context) {
            super.setupModule(context);
            context.addDeserializers(new ObjectReaders());
            context.addKeyDeserializers((type, config, bean) -> keyReader(type.getRawClass()));
          }
        };
    return module
        .addSerializer(ZonedDateTime.class, asItIs)
        .addSerializer(TemporalAmount.class, asItIs);
  }

  /** Null for the classes that the mapper or {@link ExactScalars} reads. */
  @Override
  public @Nullable JsonDeserializer<?> findBeanDeserializer(
      JavaType type, DeserializationConfig config, BeanDescription description) {
    Class<?> raw = type.getRawClass();
    if (isPlain(raw)) {
      return null;
    } else if (JdkValues.has(raw)) {
      return new JdkValueReader(raw);
    } else if (raw == Optional.class) {
      return new OptionalReader(type.containedTypeOrUnknown(0), Optional::of, Optional.empty());
    } else if (raw == OptionalInt.class) {
      return new OptionalReader(
          config.constructType(int.class), n -> OptionalInt.of((int) n), OptionalInt.empty());
    } else if (raw == OptionalLong.class) {
      return new OptionalReader(
          config.constructType(long.class), n -> OptionalLong.of((long) n), OptionalLong.empty());
    } else if (raw == OptionalDouble.class) {
      return new OptionalReader(
          config.constructType(double.class),
          n -> OptionalDouble.of((double) n),
          OptionalDouble.empty());
    } else if (Shape.fits(raw)) {
      return new ShapeReader(type);
    }
    throw cantMake(raw, "use scalars, dates, lists, maps, records and plain beans");
  }

  private static boolean isPlain(Class<?> type) {
    return PLAIN.contains(type) || ClassUtil.primitiveType(type) != null;
  }

  private static @Nullable KeyDeserializer keyReader(Class<?> type) {
    if (type.isEnum() || type.isRecord() || isPlain(type)) {
      return null;
    } else if (!JdkValues.has(type) || type == URL.class) { // A URL's hash resolves its host.
      throw cantMake(type, "a key is a number or a text");
    }
    return new KeyDeserializer() {
      @Override
      public Object deserializeKey(String key, DeserializationContext context) throws IOException {
        try {
          return JdkValues.make(type, key);
        } catch (RuntimeException e) {
          throw JsonMappingException.from(context, ShapeReader.reasonOf(e), e);
        }
      }
    };
  }

  static IllegalArgumentException cantMake(Class<?> type, String advice) {
    return new IllegalArgumentException("PHP can't make a " + type.getName() + "; " + advice);
  }

  private static final class JdkValueReader extends JsonDeserializer<Object> {
    private final Class<?> type;

    JdkValueReader(Class<?> type) {
      this.type = type;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      try {
        return JdkValues.make(
            type,
            parser.hasToken(JsonToken.VALUE_STRING)
                ? parser.getText()
                : parser.getEmbeddedObject());
      } catch (RuntimeException e) {
        throw JsonMappingException.from(parser, ShapeReader.reasonOf(e), e);
      }
    }
  }

  private static final class OptionalReader extends JsonDeserializer<Object> {
    private final JavaType content;
    private final Function<Object, Object> present;
    private final Object empty;

    OptionalReader(JavaType content, Function<Object, Object> present, Object empty) {
      this.content = content;
      this.present = present;
      this.empty = empty;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return present.apply(context.readValue(parser, content));
    }

    @Override
    public Object getNullValue(DeserializationContext context) {
      return empty;
    }
  }
}
