package dev.oxphp.servlet.values;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.oxphp.servlet.values.Shape.Property;
import jakarta.json.bind.adapter.JsonbAdapter;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Fills a record or a bean from a PHP array or object. */
final class ShapeReader extends JsonDeserializer<Object> {
  private final JavaType type;
  private final Shape shape;

  ShapeReader(JavaType type) {
    this.type = type;
    shape = Shape.of(type.getRawClass());
  }

  /** The type that PHP sees, with the type variables that {@code owner} fixes. */
  static JavaType typeOf(Property property, JavaType owner, TypeFactory types) {
    if (property.adapter() != null) {
      return adaptedBy(property.adapter(), types);
    }
    JavaType declaring = owner.findSuperType(property.member().getDeclaringClass());
    return types.resolveMemberType(property.type(), declaring.getBindings());
  }

  static JavaType adaptedBy(Class<?> adapter, TypeFactory types) {
    return types.constructType(adapter).findSuperType(JsonbAdapter.class).containedTypeOrUnknown(1);
  }

  @Override
  public boolean isCachable() {
    return true;
  }

  @Override
  public @Nullable Object deserialize(JsonParser parser, DeserializationContext context)
      throws IOException {
    Class<?> adapter = shape.adapter();
    if (adapter != null) {
      return read(adaptedBy(adapter, context.getTypeFactory()), adapter, parser, context);
    }
    Executable creator = shape.creator();
    if (creator == null) {
      throw ObjectReaders.cantMake(
          type.getRawClass(), "give it a constructor with no parameters, or a @JsonbCreator");
    }
    Map<Property, @Nullable Object> given = readAll(parser, context);
    @Nullable Object[] arguments = new Object[shape.parameters().size()];
    for (int i = 0; i < arguments.length; i++) {
      Property parameter = shape.parameters().get(i);
      arguments[i] =
          given.containsKey(parameter) ? given.remove(parameter) : absent(parameter, context);
    }
    return attempt(
        parser,
        () -> {
          Object made =
              creator instanceof Constructor<?> constructor
                  ? constructor.newInstance(arguments)
                  : ((Method) creator).invoke(null, arguments);
          for (Map.Entry<Property, @Nullable Object> each : given.entrySet()) {
            each.getKey().set(made, each.getValue());
          }
          return made;
        });
  }

  private Map<Property, @Nullable Object> readAll(JsonParser parser, DeserializationContext context)
      throws IOException {
    Map<Property, @Nullable Object> given = new LinkedHashMap<>();
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      // To PHP an empty array is a list.
      if (parser.hasToken(JsonToken.START_ARRAY) && parser.nextToken() == JsonToken.END_ARRAY) {
        return given;
      }
      throw JsonMappingException.from(parser, "Expected an object, or an array with keys");
    }
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      parser.nextToken();
      Property parameter = find(shape.parameters(), key);
      Property property = parameter != null ? parameter : find(shape.writable(), key);
      if (property != null) {
        try {
          JavaType wanted = typeOf(property, type, context.getTypeFactory());
          given.put(property, read(wanted, property.adapter(), parser, context));
        } catch (IOException | RuntimeException e) {
          throw JsonMappingException.wrapWithPath(e, type.getRawClass(), key);
        }
      } else if (find(shape.readable(), key) != null) {
        parser.skipChildren(); // What PHP got must be able to come back.
      } else {
        throw JsonMappingException.from(
            parser, type.getRawClass().getName() + " has no property \"" + key + "\" to set");
      }
    }
    return given;
  }

  private static @Nullable Property find(List<Property> properties, String key) {
    for (Property property : properties) {
      if (property.key().equals(key)) {
        return property;
      }
    }
    return null;
  }

  private static @Nullable Object read(
      JavaType wanted,
      @Nullable Class<?> adapter,
      JsonParser parser,
      DeserializationContext context)
      throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return adapter == null ? nullFor(wanted, context) : null;
    }
    Object value = context.readValue(parser, wanted);
    return adapter == null
        ? value
        : attempt(parser, () -> Shape.newAdapter(adapter).adaptFromJson(value));
  }

  /** An empty Optional, an exception for a primitive, and null for a class of any other kind. */
  private static @Nullable Object nullFor(JavaType wanted, DeserializationContext context)
      throws JsonMappingException {
    return wanted.isPrimitive() || wanted.getRawClass().getName().startsWith("java.util.Optional")
        ? context.findRootValueDeserializer(wanted).getNullValue(context)
        : null;
  }

  private @Nullable Object absent(Property parameter, DeserializationContext context)
      throws JsonMappingException {
    if (type.isRecordType() && shape.readable().contains(parameter)) {
      throw JsonMappingException.from(context, "The key \"" + parameter.key() + "\" is missing");
    }
    JavaType wanted = context.constructType(parameter.type());
    return wanted.isPrimitive()
        ? ClassUtil.defaultValue(wanted.getRawClass())
        : nullFor(wanted, context);
  }

  /** Runs the application's code, whose exception says what is wrong with the value. */
  private static Object attempt(JsonParser parser, Callable<Object> code) throws IOException {
    try {
      return code.call();
    } catch (Exception e) {
      Throwable cause =
          e instanceof InvocationTargetException ? Objects.requireNonNullElse(e.getCause(), e) : e;
      throw JsonMappingException.from(parser, reasonOf(cause), cause);
    }
  }

  static String reasonOf(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), failure.getClass().getName());
  }
}
