package dev.oxphp.servlet.values;

import jakarta.json.bind.adapter.JsonbAdapter;
import jakarta.json.bind.annotation.JsonbCreator;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbTransient;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a record or a bean has in PHP.
 *
 * @param readable what PHP gets, in order
 * @param writable what PHP can set once the object is made
 * @param creator a constructor or a static method; null if PHP can't make the object
 * @param parameters those of the creator
 * @param adapter what turns the whole object into another, which then crosses in its place
 */
record Shape(
    List<Property> readable,
    List<Property> writable,
    @Nullable Executable creator,
    List<Property> parameters,
    @Nullable Class<?> adapter) {
  /** Not a ClassValue, which would let a class of the container's keep this deployment. */
  private static final Map<Class<?>, Shape> KNOWN = new ConcurrentHashMap<>();

  /**
   * @param key its name in PHP
   * @param member a field, a getter, a setter or the creator
   */
  record Property(String key, String name, Type type, Member member, @Nullable Class<?> adapter) {
    @Nullable Object get(Object owner) throws ReflectiveOperationException {
      return member instanceof Field field ? field.get(owner) : ((Method) member).invoke(owner);
    }

    void set(Object owner, @Nullable Object value) throws ReflectiveOperationException {
      if (member instanceof Field field) {
        field.set(owner, value);
      } else {
        ((Method) member).invoke(owner, value);
      }
    }
  }

  /**
   * Whether it is a record, or else a class that holds data. Getters of the JDK's and of Jakarta
   * EE's types lead into the server, and those of a resource may change it.
   */
  static boolean fits(Class<?> type) {
    if (type.isRecord() || KNOWN.containsKey(type)) {
      return true;
    }
    return !type.isInterface()
        && !type.isSynthetic()
        && !type.isArray()
        && type != Object.class
        && !Proxy.isProxyClass(type)
        && !AutoCloseable.class.isAssignableFrom(type)
        && BeanProperties.hierarchyOf(type).stream().noneMatch(Shape::isPlatforms);
  }

  private static boolean isPlatforms(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return type.getName().startsWith("jakarta.")
        || type.getName().startsWith("javax.")
        || (!type.isInterface()
            && (loader == null || loader.equals(ClassLoader.getPlatformClassLoader())));
  }

  /** Of a class that {@link #fits}. Throws IllegalArgumentException for rules that can't apply. */
  static Shape of(Class<?> type) {
    return KNOWN.computeIfAbsent(type, first -> type.isRecord() ? ofRecord(type) : ofBean(type));
  }

  private static Shape ofRecord(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    List<Class<?>> canonical = Stream.of(components).<Class<?>>map(each -> each.getType()).toList();
    Constructor<?> creator =
        Stream.of(type.getDeclaredConstructors())
            .filter(each -> List.of(each.getParameterTypes()).equals(canonical))
            .findFirst()
            .orElseThrow();
    creator.trySetAccessible();
    List<Property> all = new ArrayList<>();
    for (RecordComponent component : components) {
      String name = component.getName();
      Method accessor = component.getAccessor();
      accessor.trySetAccessible();
      all.add(new Property(name, name, component.getGenericType(), accessor, null));
    }
    List<Property> readable = new ArrayList<>(all);
    // An accessor that is written out doesn't get its component's annotations.
    for (Field field : type.getDeclaredFields()) {
      readable.removeIf(each -> each.name.equals(field.getName()) && isTransient(field));
    }
    readable.removeIf(each -> isTransient((Method) each.member));
    return new Shape(readable, List.of(), creator, all, null);
  }

  private static boolean isTransient(AnnotatedElement member) {
    return member.isAnnotationPresent(JsonbTransient.class);
  }

  private static Shape ofBean(Class<?> type) {
    BeanProperties properties = new BeanProperties(type);
    Executable creator = creatorOf(type);
    List<Property> parameters = new ArrayList<>();
    if (creator != null) {
      creator.trySetAccessible();
      for (Parameter parameter : creator.getParameters()) {
        JsonbProperty named = parameter.getAnnotation(JsonbProperty.class);
        String key = named == null || named.value().isEmpty() ? parameter.getName() : named.value();
        Class<?> adapter = BeanProperties.adapterOf(List.of(parameter));
        parameters.add(new Property(key, key, parameter.getParameterizedType(), creator, adapter));
      }
    }
    return new Shape(
        properties.readable(), properties.writable(), creator, parameters, properties.adapter());
  }

  private static @Nullable Executable creatorOf(Class<?> type) {
    List<Executable> candidates = new ArrayList<>(Arrays.asList(type.getDeclaredMethods()));
    candidates.removeIf(method -> !Modifier.isStatic(method.getModifiers()));
    if (!Modifier.isAbstract(type.getModifiers())) {
      candidates.addAll(Arrays.asList(type.getDeclaredConstructors()));
    }
    Executable plain = null;
    for (Executable candidate : candidates) {
      if (candidate.isAnnotationPresent(JsonbCreator.class)) {
        return candidate;
      } else if (candidate instanceof Constructor
          && candidate.getParameterCount() == 0
          && !Modifier.isPrivate(candidate.getModifiers())) {
        plain = candidate;
      }
    }
    return plain;
  }

  @SuppressWarnings("unchecked") // A value of another type fails inside the adapter.
  static JsonbAdapter<Object, Object> newAdapter(Class<?> adapter) {
    return (JsonbAdapter<Object, Object>) BeanProperties.instanceOf(adapter);
  }
}
