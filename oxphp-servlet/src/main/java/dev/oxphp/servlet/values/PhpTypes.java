package dev.oxphp.servlet.values;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.oxphp.servlet.values.Shape.Property;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in PHPDoc's words what PHP gets for a Java type, or what it may give for one. */
public final class PhpTypes {
  /** Entities refer to each other, and each path through them would be spelt out. */
  private static final int MAX_SHAPES = 4;

  private static final String ANY_SHAPE = "array<string, mixed>";
  private static final Map<Class<?>, String> SCALARS =
      Map.ofEntries(
          Map.entry(void.class, "void"),
          Map.entry(boolean.class, "bool"),
          Map.entry(byte.class, "int"),
          Map.entry(short.class, "int"),
          Map.entry(int.class, "int"),
          Map.entry(long.class, "int"),
          Map.entry(float.class, "float"),
          Map.entry(double.class, "float"),
          Map.entry(char.class, "string"),
          Map.entry(byte[].class, "string"),
          Map.entry(UUID.class, "string"),
          Map.entry(OptionalInt.class, "int|null"),
          Map.entry(OptionalLong.class, "int|null"),
          Map.entry(OptionalDouble.class, "float|null"));

  private final TypeFactory types;
  private final boolean toJava;
  private final List<JavaType> enclosing = new ArrayList<>();

  public PhpTypes(TypeFactory types, boolean toJava) {
    this.types = types;
    this.toJava = toJava;
  }

  /** Of a result, a parameter or a property. It may be null if it is boxed, or marked so. */
  public String of(JavaType type, AnnotatedElement declaration, AnnotatedType use) {
    String text = of(type);
    boolean boxed = !type.isPrimitive() && ClassUtil.primitiveType(type.getRawClass()) != null;
    boolean marked =
        Stream.concat(Stream.of(declaration.getAnnotations()), Stream.of(use.getAnnotations()))
            .map(Annotation::annotationType)
            .anyMatch(mark -> mark.getSimpleName().equals("Nullable"));
    return boxed || marked ? orNull(text) : text;
  }

  private static String orNull(String type) {
    return type.equals("mixed") || type.endsWith("|null") ? type : type + "|null";
  }

  private String of(JavaType type) {
    Class<?> raw = type.getRawClass();
    Class<?> primitive = ClassUtil.primitiveType(raw);
    String scalar = SCALARS.get(primitive == null ? raw : primitive);
    if (scalar != null) {
      return scalar;
    } else if (raw == BigDecimal.class || raw == BigInteger.class) {
      return toJava ? "string|int" + (raw == BigDecimal.class ? "|float" : "") : "numeric-string";
    } else if (CharSequence.class.isAssignableFrom(raw) || JdkValues.isText(raw)) {
      return "string";
    } else if (JdkValues.isDate(raw)) {
      return toJava ? "\\DateTimeInterface|string" : "\\DateTimeImmutable";
    } else if (JdkValues.isInterval(raw)) {
      return toJava ? "\\DateInterval|string" : "\\DateInterval";
    } else if (raw.isEnum()) {
      return constantsOf(raw) + (toJava ? "|\\UnitEnum" : "");
    } else if (raw == Optional.class) {
      return orNull(of(type.containedTypeOrUnknown(0)));
    } else if (type.isMapLikeType()) {
      String key = of(type.getKeyType());
      key = key.equals("int") ? key : key.equals("mixed") ? "array-key" : "string";
      return "array<" + key + ", " + of(type.getContentType()) + ">" + (toJava ? "|object" : "");
    } else if (type.isContainerType()) {
      return "list<" + of(type.getContentType()) + ">";
    }
    return Shape.fits(raw) ? shapeOf(type) : "mixed";
  }

  private static String constantsOf(Class<?> type) {
    String constants =
        Stream.of(type.getDeclaredFields())
            .filter(Field::isEnumConstant)
            .map(constant -> quoted(constant.getName()))
            .collect(Collectors.joining("|"));
    return constants.isEmpty() ? "string" : constants;
  }

  private String shapeOf(JavaType type) {
    String orObject = toJava ? "|object" : "";
    if (enclosing.contains(type) || enclosing.size() == MAX_SHAPES) {
      return ANY_SHAPE + orObject;
    }
    enclosing.add(type);
    try {
      Shape shape = Shape.of(type.getRawClass());
      return shape.adapter() == null
          ? "array{" + String.join(", ", keysOf(type, shape)) + "}" + orObject
          : of(ShapeReader.adaptedBy(shape.adapter(), types));
    } catch (RuntimeException rulesNeedTheApplicationsCode) {
      return ANY_SHAPE + orObject;
    } finally {
      enclosing.remove(type);
    }
  }

  private List<String> keysOf(JavaType owner, Shape shape) {
    Map<String, Property> byKey = new LinkedHashMap<>();
    shape.readable().forEach(property -> byKey.put(property.key(), property));
    if (toJava) {
      shape.writable().forEach(property -> byKey.putIfAbsent(property.key(), property));
      shape.parameters().forEach(property -> byKey.putIfAbsent(property.key(), property));
    }
    List<String> keys = new ArrayList<>();
    for (Property property : byKey.values()) {
      JavaType type = ShapeReader.typeOf(property, owner, types);
      String text;
      if (property.member() instanceof Field field) {
        text = of(type, field, field.getAnnotatedType());
      } else if (property.member() instanceof Method method) {
        text = of(type, method, method.getAnnotatedReturnType());
      } else {
        text = of(type);
      }
      boolean optional = toJava && !(owner.isRecordType() && shape.readable().contains(property));
      String key =
          property.key().matches("[A-Za-z_]\\w*") ? property.key() : quoted(property.key());
      keys.add(key + (optional ? "?: " : ": ") + text);
    }
    return keys;
  }

  /** A string's literal that can't end the comment that it is in. */
  public static String quoted(String text) {
    return "'" + text.replaceAll("['\\\\]", "\\\\$0").replace("*/", "*\\/") + "'";
  }
}
