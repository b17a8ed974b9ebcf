package dev.oxphp.servlet.bridge;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.oxphp.servlet.values.Arguments;
import dev.oxphp.servlet.values.BeanProperties;
import dev.oxphp.servlet.values.PhpTypes;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Declares beans as PHP classes, for IDEs and analysers. */
public final class PhpStubs {
  private static final String NAMESPACE = "OxPHP\\Jakarta\\Beans";
  private static final Pattern PHP_NAME = Pattern.compile("(?!__)[\\w\\P{ASCII}]+");
  private static final Pattern NAMED = Pattern.compile("/\\*\\* (.*) \\*/(?=\\s*.* named\\()");

  private record Overload(Method method, List<JavaType> parameters, JavaType result) {}

  private record Stub(String className, String methods) {}

  private final Arguments arguments = new Arguments();
  private final PhpTypes given = new PhpTypes(arguments.types, true);
  private final PhpTypes returned = new PhpTypes(arguments.types, false);
  private final SortedMap<String, Stub> byName = new TreeMap<>();
  private final Set<String> classNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * Adds a bean, unless none of its methods is marked or its name is taken.
   *
   * @param beanClass the bean's class, or that which has its producer
   */
  public void add(String name, Class<?> beanClass, Type type) {
    // PHP's names are the same in any case.
    Map<String, Map<List<JavaType>, Overload>> methods =
        new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Class<?> raw = TypeFactory.rawClass(type);
    for (Class<?> view : BeanProperties.hierarchyOf(raw)) {
      for (Method method : view.getMethods()) {
        if (NamedBean.bodyIfCallable(beanClass, method) != null
            && PHP_NAME.matcher(method.getName()).matches()) {
          List<JavaType> parameters = arguments.parametersOf(method, type);
          methods
              .computeIfAbsent(method.getName(), first -> new LinkedHashMap<>())
              .putIfAbsent(
                  parameters, new Overload(method, parameters, arguments.resultOf(method, type)));
        }
      }
    }
    if (!methods.isEmpty() && !byName.containsKey(name)) {
      List<String> texts = new ArrayList<>();
      methods.forEach((method, overloads) -> texts.add(method(method, overloads.values())));
      byName.put(name, new Stub(classNameOf(name), String.join("\n", texts)));
    }
  }

  public int size() {
    return byName.size();
  }

  /** The suffix keeps it from being a word of PHP's, such as {@code list}. */
  private String classNameOf(String bean) {
    String words =
        Stream.of(bean.split("[^A-Za-z0-9]+"))
            .filter(word -> !word.isEmpty())
            .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
            .collect(Collectors.joining());
    String plain = (words.matches("\\d.*") ? "_" : "") + words + "Bean";
    String name = plain;
    for (int number = 2; !classNames.add(name); number++) {
      name = plain + number;
    }
    return name;
  }

  /** Overloads differ in length, so they become one method with optional parameters. */
  private String method(String name, Collection<Overload> all) {
    List<Overload> overloads =
        all.stream().sorted(Comparator.comparingInt(each -> each.parameters.size())).toList();
    int required = overloads.get(0).parameters.size();
    Parameter[] longest = overloads.get(overloads.size() - 1).method.getParameters();
    StringBuilder tags = new StringBuilder();
    List<String> parameters = new ArrayList<>();
    for (int i = 0; i < longest.length; i++) {
      Set<String> types = new LinkedHashSet<>();
      for (Overload overload : overloads) {
        if (i < overload.parameters.size()) {
          Parameter parameter = overload.method.getParameters()[i];
          types.add(given.of(overload.parameters.get(i), parameter, parameter.getAnnotatedType()));
        }
      }
      String variable = "$" + longest[i].getName().replace('$', '_');
      tags.append("         * @param %s %s\n".formatted(String.join("|", types), variable));
      parameters.add(variable + (i < required ? "" : " = null"));
    }
    Set<String> results = new LinkedHashSet<>();
    for (Overload each : overloads) {
      results.add(returned.of(each.result, each.method, each.method.getAnnotatedReturnType()));
    }
    if (results.size() > 1 && results.remove("void")) {
      results.add("null");
    }
    return """
                /**
        %s         * @return %s
                 */
                public function %s(%s)
                {
                }
        """
        .formatted(tags, String.join("|", results), name, String.join(", ", parameters));
  }

  /**
   * The extension's own stub with the beans added. A second file could not tell an analyser what
   * {@code Bean::named()} returns, since a class is declared once.
   */
  public String addedTo(String extension) {
    StringBuilder returns = new StringBuilder();
    List<String> classes = new ArrayList<>();
    byName.forEach(
        (name, stub) -> {
          returns.append(
              "($name is %s ? \\%s\\%s : "
                  .formatted(PhpTypes.quoted(name), NAMESPACE, stub.className));
          classes.add(
              """
                  /** What Bean::named(%s) returns. There is no such class at run time. */
                  final class %s extends \\OxPHP\\Jakarta\\Bean
                  {
              %s    }
              """
                  .formatted(PhpTypes.quoted(name), stub.className, stub.methods));
        });
    String tag = "@return " + returns + "Bean" + ")".repeat(byName.size());
    String comment = "/**\n         * $1\n         *\n         * %s\n         */";
    return NAMED
            .matcher(extension.replace("final class Bean\n", "class Bean\n"))
            .replaceFirst(comment.formatted(Matcher.quoteReplacement(tag)))
        + "\nnamespace %s {\n%s}\n".formatted(NAMESPACE, String.join("\n", classes));
  }
}
