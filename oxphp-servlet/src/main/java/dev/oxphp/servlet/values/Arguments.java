package dev.oxphp.servlet.values;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.oxphp.servlet.values.Wire.Status;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gives PHP's values the types of a method's parameters, as strictly as {@code strict_types}. */
public final class Arguments {
  /** Its own, because the shared one would keep this deployment's classes after it has gone. */
  public final TypeFactory types = TypeFactory.defaultInstance().withModifier(null);

  private final ObjectMapper mapper =
      JsonMapper.builder()
          .typeFactory(types)
          .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS, MapperFeature.USE_ANNOTATIONS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
              DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
          .addHandler(new ListAsMap())
          .addModule(ExactScalars.module().setDeserializerModifier(new ExactKeys()))
          .addModule(ObjectReaders.module())
          .build();

  /** The types of the parameters, with the type variables that {@code beanType} fixes. */
  public List<JavaType> parametersOf(Method method, Type beanType) {
    return Arrays.stream(method.getGenericParameterTypes())
        .map(type -> resolve(type, method, beanType))
        .toList();
  }

  public JavaType resultOf(Method method, Type beanType) {
    return resolve(method.getGenericReturnType(), method, beanType);
  }

  private JavaType resolve(Type type, Method method, Type beanType) {
    JavaType owner = types.constructType(beanType).findSuperType(method.getDeclaringClass());
    return types.resolveMemberType(type, owner.getBindings());
  }

  public @Nullable Object[] bind(
      String method, List<JavaType> parameters, List<@Nullable Object> values) {
    @Nullable Object[] bound = new Object[values.size()];
    for (int i = 0; i < bound.length; i++) {
      int position = i + 1;
      bound[i] =
          convert(values.get(i), parameters.get(i), () -> method + "(): argument " + position);
    }
    return bound;
  }

  /** {@code subject} says what the value is, for the message of a {@link BridgeException}. */
  public @Nullable Object convert(@Nullable Object value, JavaType type, Supplier<String> subject) {
    try {
      return mapper.convertValue(value, type);
    } catch (IllegalArgumentException e) {
      throw new BridgeException(
          Status.INVALID_ARGUMENT,
          subject.get() + " is no " + type.toCanonical() + placeAndCause(e));
    }
  }

  private static String placeAndCause(IllegalArgumentException failure) {
    if (!(failure.getCause() instanceof JsonMappingException cause)) {
      return ": " + failure.getMessage();
    }
    String place =
        cause.getPath().stream()
            .map(step -> "[" + Objects.toString(step.getFieldName(), "" + step.getIndex()) + "]")
            .collect(Collectors.joining());
    // What follows in brackets is advice on configuring the mapper, which is not the caller's.
    String reason =
        cause.getOriginalMessage().replaceFirst("[(;] ?(but could|but might|set |`Des).*", "");
    return (place.isEmpty() ? "" : ", at " + place) + ": " + reason.strip();
  }

  /** To PHP a map whose keys are 0, 1, 2… is a list, and so is an empty one. */
  private static final class ListAsMap extends DeserializationProblemHandler {
    @Override
    public Object handleUnexpectedToken(
        DeserializationContext context,
        JavaType wanted,
        JsonToken token,
        JsonParser parser,
        String message)
        throws IOException {
      if (token == JsonToken.START_OBJECT
          && (wanted.isCollectionLikeType() || wanted.isArrayType())) {
        throw JsonMappingException.from(
            parser, "Expected a list, with the keys 0, 1, 2…; array_values() makes one");
      }
      if (token != JsonToken.START_ARRAY || !wanted.isMapLikeType()) {
        return NOT_HANDLED;
      }
      TokenBuffer map = context.bufferForInputBuffering(parser);
      map.writeStartObject();
      for (int key = 0; parser.nextToken() != JsonToken.END_ARRAY; key++) {
        map.writeFieldId(key);
        map.copyCurrentStructure(parser);
      }
      map.writeEndObject();
      return context.readValue(map.asParserOnFirstToken(), wanted);
    }
  }

  private static final class ExactKeys extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public KeyDeserializer modifyKeyDeserializer(
        DeserializationConfig config, JavaType type, KeyDeserializer found) {
      return type.isTypeOrSubTypeOf(Number.class) ? ExactScalars.numericKeys(found) : found;
    }
  }
}
