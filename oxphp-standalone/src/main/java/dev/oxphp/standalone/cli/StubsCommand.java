package dev.oxphp.standalone.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.servlet.bridge.PhpStubs;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "stubs",
    description = "Declare a WAR's @PhpCallable beans as PHP classes, for IDEs and PHPStan.",
    footer = {"", "FILE also has all of oxphp.stub.php, so use it in place of that."})
@SuppressWarnings("NullAway.Init")
final class StubsCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "WAR",
      arity = "1..*",
      description = "A WAR, a jar or a folder of classes. None of its code is run.")
  private List<Path> sources;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "The PHP file to write.")
  private Path output;

  @Spec private CommandSpec spec;

  private final PhpStubs stubs = new PhpStubs();

  @Override
  public Integer call() throws IOException {
    OutputFile.check(output, ".php");
    Map<String, byte[]> files = ClassFiles.in(sources);
    ClassLoader loader = new Declarations(files);
    for (String name : mayBeNamed(files)) {
      try {
        addBeansOf(Class.forName(name, false, loader));
      } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
        spec.commandLine().getErr().println("Left out " + name + ": " + e);
      }
    }
    if (stubs.size() == 0) {
      throw new IOException("No @Named bean has a @PhpCallable method in " + sources);
    }
    try (InputStream extension = StubsCommand.class.getResourceAsStream("oxphp.stub.php")) {
      Files.writeString(output, stubs.addedTo(new String(extension.readAllBytes(), UTF_8)));
    }
    spec.commandLine().getOut().printf("Wrote %s, with %d bean(s)%n", output, stubs.size());
    return 0;
  }

  /** The classes that mention {@code @Named}, or a stereotype that has it. */
  private static List<String> mayBeNamed(Map<String, byte[]> files) {
    List<String> marks =
        new ArrayList<>(List.of("Ljakarta/inject/Named;", "Ljakarta/enterprise/inject/Model;"));
    for (String name : mentioning(marks, files)) {
      if ((new ClassReader(files.get(name)).getAccess() & Opcodes.ACC_ANNOTATION) != 0) {
        marks.add("L" + name.replace('.', '/') + ";");
      }
    }
    return mentioning(marks, files);
  }

  private static List<String> mentioning(List<String> marks, Map<String, byte[]> files) {
    return files.entrySet().stream()
        .filter(file -> marks.stream().anyMatch(new String(file.getValue(), ISO_8859_1)::contains))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** With the default names that CDI gives. */
  private void addBeansOf(Class<?> type) {
    if (!type.isInterface()) {
      add(type, lowerInitial(type.getSimpleName()), type, type);
    }
    for (Method method : type.getDeclaredMethods()) {
      if (method.isAnnotationPresent(Produces.class)) {
        String name = method.getName();
        String property = name.replaceFirst("^(get|is)(?=\\p{Lu})", "");
        boolean keepsCase = property.equals(name) || property.matches("\\p{Lu}{2}.*");
        add(
            method,
            keepsCase ? property : lowerInitial(property),
            type,
            method.getGenericReturnType());
      }
    }
    for (Field field : type.getDeclaredFields()) {
      if (field.isAnnotationPresent(Produces.class)) {
        add(field, field.getName(), type, field.getGenericType());
      }
    }
  }

  private static String lowerInitial(String name) {
    return name.isEmpty() ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  private void add(AnnotatedElement bean, String defaultName, Class<?> beanClass, Type type) {
    Named named = bean.getAnnotation(Named.class);
    if (named != null
        || Stream.of(bean.getAnnotations())
            .anyMatch(mark -> mark.annotationType().isAnnotationPresent(Named.class))) {
      stubs.add(
          named == null || named.value().isEmpty() ? defaultName : named.value(), beanClass, type);
    }
  }
}
