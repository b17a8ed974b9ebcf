package dev.oxphp.servlet.values;

import dev.oxphp.servlet.values.Shape.Property;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbPropertyOrder;
import jakarta.json.bind.annotation.JsonbTransient;
import jakarta.json.bind.annotation.JsonbTypeAdapter;
import jakarta.json.bind.annotation.JsonbTypeDeserializer;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import jakarta.json.bind.annotation.JsonbTypeSerializer;
import jakarta.json.bind.annotation.JsonbVisibility;
import jakarta.json.bind.config.PropertyVisibilityStrategy;
import java.lang.annotation.Annotation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a class's properties by the rules of JSON-B 3.0. */
public final class BeanProperties {
  private static final Pattern ACCESSOR = Pattern.compile("(get|is|set)(\\P{Ll})(\\p{Lu})?.*");

  /** They write or read JSON's text. One may hide something, so it can't be passed over. */
  private static final List<Class<? extends Annotation>> ONLY_FOR_JSON =
      List.of(JsonbTypeSerializer.class, JsonbTypeDeserializer.class, JsonbTypeInfo.class);

  /** All that has one property's name, a subclass's first. */
  private static final class Members {
    final List<Field> fields = new ArrayList<>();
    final List<Method> getters = new ArrayList<>();
    final List<Method> setters = new ArrayList<>();

    /** The position in the hierarchy of the first class to have it. */
    int origin;
  }

  private final Class<?> type;
  private final List<Class<?>> hierarchy;
  private final Map<String, Members> byName = new HashMap<>();

  /** In lower case, so that a transient {@code ssn} also hides {@code getSSN()}. */
  private final Set<String> transientFields = new HashSet<>();

  private final @Nullable PropertyVisibilityStrategy visibility;

  BeanProperties(Class<?> type) {
    this.type = type;
    hierarchy = hierarchyOf(type);
    refuseJsonOnly(hierarchy);
    List<AnnotatedElement> places = new ArrayList<>(hierarchy);
    places.add(type.getPackage());
    JsonbVisibility chosen = first(places, JsonbVisibility.class);
    visibility = chosen == null ? null : instanceOf(chosen.value());
    hierarchy.forEach(this::collect);
  }

  /** The class, its superclasses but Object, and then their interfaces. */
  public static List<Class<?>> hierarchyOf(Class<?> type) {
    List<Class<?>> all = new ArrayList<>();
    for (Class<?> each = type; each != null && each != Object.class; each = each.getSuperclass()) {
      all.add(each);
    }
    for (int i = 0; i < all.size(); i++) {
      all.addAll(List.of(all.get(i).getInterfaces()));
    }
    return List.copyOf(new LinkedHashSet<>(all));
  }

  private void collect(Class<?> owner) {
    for (Field field : owner.getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) {
        continue;
      }
      members(field.getName(), owner).fields.add(field);
      if (Modifier.isTransient(field.getModifiers())
          || field.isAnnotationPresent(JsonbTransient.class)) {
        transientFields.add(field.getName().toLowerCase(Locale.ROOT));
      }
    }
    for (Method method : owner.getDeclaredMethods()) {
      Matcher name = ACCESSOR.matcher(method.getName());
      if (Modifier.isStatic(method.getModifiers()) || method.isSynthetic() || !name.matches()) {
        continue;
      }
      Class<?> result = method.getReturnType();
      boolean gets =
          name.group(1).equals("is")
              ? result == boolean.class || result == Boolean.class
              : name.group(1).equals("get") && result != void.class;
      if (gets && method.getParameterCount() == 0) {
        members(nameOf(name), owner).getters.add(method);
      } else if (name.group(1).equals("set") && method.getParameterCount() == 1) {
        members(nameOf(name), owner).setters.add(method);
      }
    }
  }

  /** {@code getUrl()} is {@code url}, and {@code getURL()} is {@code URL}. */
  private static String nameOf(Matcher accessor) {
    String initial = accessor.group(2);
    return (accessor.group(3) == null ? initial.toLowerCase(Locale.ROOT) : initial)
        + accessor.group().substring(accessor.end(2));
  }

  private Members members(String name, Class<?> owner) {
    Members members = byName.computeIfAbsent(name, first -> new Members());
    if (!owner.isInterface()) {
      members.origin = hierarchy.indexOf(owner);
    }
    return members;
  }

  @Nullable Class<?> adapter() {
    return adapterOf(hierarchy);
  }

  /** Those of {@code @JsonbPropertyOrder}, then a superclass's, and each class's by name. */
  List<Property> readable() {
    JsonbPropertyOrder order = first(hierarchy, JsonbPropertyOrder.class);
    List<String> leading = order == null ? List.of() : List.of(order.value());
    List<Property> all = properties(false);
    all.sort(
        Comparator.comparingInt(
                (Property each) ->
                    leading.contains(each.name()) ? leading.indexOf(each.name()) : leading.size())
            .thenComparingInt(each -> -Objects.requireNonNull(byName.get(each.name())).origin)
            .thenComparing(Property::key));
    return all;
  }

  List<Property> writable() {
    return properties(true);
  }

  private List<Property> properties(boolean toSet) {
    Map<String, Property> byKey = new HashMap<>();
    byName.forEach(
        (name, members) -> {
          Property property = property(name, members, toSet);
          if (property != null && byKey.put(property.key(), property) != null) {
            throw new IllegalArgumentException(
                type.getName() + " has two properties named " + property.key());
          }
        });
    return new ArrayList<>(byKey.values());
  }

  private @Nullable Property property(String name, Members members, boolean toSet) {
    List<Method> methods = toSet ? settersOf(members) : members.getters;
    List<AnnotatedElement> marked = new ArrayList<>(methods);
    marked.addAll(members.fields);
    String lower = name.toLowerCase(Locale.ROOT);
    if (transientFields.contains(lower)
        || transientFields.contains("is" + lower)
        || first(marked, JsonbTransient.class) != null) {
      return null;
    }
    Method method = methods.isEmpty() ? null : methods.get(0);
    Field field = members.fields.isEmpty() ? null : members.fields.get(0);
    Member member;
    Type valueType;
    if (method != null && (visibility == null ? isPublic(method) : visibility.isVisible(method))) {
      member = method;
      valueType = toSet ? method.getGenericParameterTypes()[0] : method.getGenericReturnType();
    } else if (field != null
        && (visibility == null ? method == null && isPublic(field) : visibility.isVisible(field))
        && !(toSet && Modifier.isFinal(field.getModifiers()))) {
      member = field;
      valueType = field.getGenericType();
    } else {
      return null;
    }
    refuseJsonOnly(marked);
    ((AccessibleObject) member).trySetAccessible();
    JsonbProperty named = first(marked, JsonbProperty.class);
    String key = named == null || named.value().isEmpty() ? name : named.value();
    return new Property(key, name, valueType, member, adapterOf(marked));
  }

  /** Of overloads, the one that takes what the getter or the field has comes first. */
  private static List<Method> settersOf(Members members) {
    List<Class<?>> types =
        Stream.<Class<?>>concat(
                members.getters.stream().map(Method::getReturnType),
                members.fields.stream().map(Field::getType))
            .toList();
    return members.setters.stream()
        .sorted(Comparator.comparing(setter -> !types.contains(setter.getParameterTypes()[0])))
        .toList();
  }

  private static boolean isPublic(Member member) {
    return Modifier.isPublic(member.getModifiers());
  }

  static @Nullable Class<?> adapterOf(List<? extends AnnotatedElement> places) {
    JsonbTypeAdapter adapter = first(places, JsonbTypeAdapter.class);
    return adapter == null ? null : adapter.value();
  }

  private void refuseJsonOnly(List<? extends AnnotatedElement> places) {
    for (Class<? extends Annotation> mark : ONLY_FOR_JSON) {
      if (first(places, mark) != null) {
        throw new IllegalArgumentException(
            "%s has a @%s, which is for JSON alone; use @JsonbTypeAdapter or a record"
                .formatted(type.getName(), mark.getSimpleName()));
      }
    }
  }

  private static <A extends Annotation> @Nullable A first(
      List<? extends AnnotatedElement> places, Class<A> mark) {
    return places.stream()
        .map(place -> place.getAnnotation(mark))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  static <T> T instanceOf(Class<T> type) {
    try {
      Constructor<T> constructor = type.getDeclaredConstructor();
      constructor.trySetAccessible();
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("Can't make a " + type.getName() + ": " + e, e);
    }
  }
}
