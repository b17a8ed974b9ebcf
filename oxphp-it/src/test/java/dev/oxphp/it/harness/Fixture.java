package dev.oxphp.it.harness;

import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/**
 * An application to deploy: PHP files, settings, and for a WAR perhaps some Java. It is a value,
 * and each method returns a changed copy.
 *
 * @param entries by path in the WAR: text, a {@link Path} or a {@link Class}
 * @param inReadyWar whether to start from all of oxphp.war, and not just from its libraries
 */
public record Fixture(
    Map<String, Object> entries, Map<String, String> settings, boolean inReadyWar) {
  static final String PHP = "WEB-INF/php/";
  private static final String FRAGMENT = "META-INF/web-fragment.xml";
  private static final String WEB_JAR = "META-INF/resources/";
  static final String BEANS = "WEB-INF/classes/META-INF/beans.xml";
  static final String SETTINGS = "WEB-INF/classes/META-INF/microprofile-config.properties";

  /** No files and no settings. */
  public static Fixture empty() {
    return new Fixture(Map.of(), Map.of(), false);
  }

  /** A folder of src/test/php, on one worker. */
  public static Fixture folder(String name) {
    return folder(Workspace.CHECKOUT.resolve("oxphp-it/src/test/php/" + name))
        .set("PHP_WORKERS", "1");
  }

  /** A folder of src-php/examples, with its libraries and its own settings. */
  public static Fixture example(String name) {
    Path copy = Workspace.folder(name);
    Workspace.output(Workspace.script("libexec/stage-example"), name, copy.toString());
    return folder(copy).entry(SETTINGS, copy.resolve("microprofile-config.properties"));
  }

  /** One worker that runs the code that {@link App#php} sends. */
  public static Fixture snippets(Mode mode) {
    return folder("snippets")
        .bootstrap("")
        .set("ENTRY_FILE", "index.php")
        .set("WORKER_MODE_ENABLED", Boolean.toString(mode == Mode.WORKER));
  }

  /** One worker whose whole script is this code. */
  public static Fixture worker(String code) {
    return snippets(Mode.WORKER).file("public/index.php", "<?php " + code);
  }

  /** All the files of a folder, as they are at each deployment. */
  public static Fixture folder(Path folder) {
    try (Stream<Path> files =
        Workspace.unchecked(() -> Files.walk(folder, FileVisitOption.FOLLOW_LINKS))) {
      Map<String, Object> entries =
          files
              .filter(Files::isRegularFile)
              .collect(Collectors.toMap(file -> PHP + folder.relativize(file), file -> file));
      return new Fixture(entries, Map.of(), false);
    }
  }

  /** Code for the outer scope of {@link #snippets}. Snippets share its variable {@code $outer}. */
  public Fixture bootstrap(String code) {
    return file("bootstrap.php", Snippets.bootstrap(code));
  }

  public Fixture set(String name, String value) {
    return new Fixture(entries, with(settings, name, value), inReadyWar);
  }

  /** For the standalone server. */
  public Fixture overTls() {
    return set("TLS_CERT", Tls.CERTIFICATE.toString()).set("TLS_KEY", Tls.KEY.toString());
  }

  /** With this isolation, whatever the test's is. */
  public Fixture under(Isolation isolation) {
    return set(Isolation.SETTING, isolation.toString());
  }

  Fixture orUnder(Isolation isolation) {
    return settings.containsKey(Isolation.SETTING) ? this : under(isolation);
  }

  /**
   * A file in the PHP folder. Threads of one JVM share a php.ini, so theirs needs {@link
   * In.Standalone}.
   */
  public Fixture file(String path, String text) {
    return entry(PHP + path, text);
  }

  /** A copy of a file, at any path in the WAR. */
  public Fixture copy(String path, Path file) {
    return entry(path, file);
  }

  /** A file of the WAR itself, such as a JSP. */
  public Fixture webFile(String path, String text) {
    return entry(path, text);
  }

  /** A library that has this file under META-INF/resources, as a WebJar does. */
  public Fixture webJar(String path, String text) {
    return entry(WEB_JAR + path, text);
  }

  /** A web.xml with these elements. */
  public Fixture webXml(String elements) {
    return entry(
        "WEB-INF/web.xml",
        "<web-app xmlns='https://jakarta.ee/xml/ns/jakartaee' version='6.0'>%s</web-app>"
            .formatted(elements));
  }

  /** A library whose web-fragment.xml has these elements. */
  public Fixture webFragment(String elements) {
    String xml =
        "<web-fragment xmlns='https://jakarta.ee/xml/ns/jakartaee' version='6.0'>%s</web-fragment>";
    return entry(FRAGMENT, xml.formatted(elements));
  }

  /** A Java class, with those nested in it. */
  public Fixture java(Class<?> type) {
    return entry(type.getName(), type);
  }

  /** A file beside its Java classes. */
  public Fixture onClassPath(String path, String text) {
    return entry("WEB-INF/classes/" + path, text);
  }

  /** Makes its Java classes a bean archive, which the standalone server gets on its class path. */
  public Fixture beanArchive() {
    return entry(BEANS, "");
  }

  /**
   * For Spring Boot: any of security, actuator, jdbc, jpa and unpacked, and an application.yaml.
   */
  public Fixture spring(String options, String yaml) {
    return entry(SpringContainer.OPTIONS, options).onClassPath("application.yaml", yaml);
  }

  public Fixture addedToReadyWar() {
    return new Fixture(entries, settings, true);
  }

  private Fixture entry(String path, Object content) {
    return new Fixture(with(entries, path, content), settings, inReadyWar);
  }

  /** The application alone, without the product. */
  WebArchive archive(String name) {
    WebArchive war = ShrinkWrap.create(WebArchive.class, name + ".war");
    String lines =
        settings.entrySet().stream().map(setting -> setting + "\n").collect(Collectors.joining());
    if (entries.get(SETTINGS) instanceof Path own) {
      lines = Workspace.unchecked(() -> Files.readString(own)) + lines;
    }
    with(entries, SETTINGS, lines)
        .forEach(
            (path, content) -> {
              if (content instanceof Class<?> type) {
                war.addClass(type);
              } else if (content instanceof Path file) {
                war.addAsWebResource(file.toFile(), path);
              } else if (path.equals(FRAGMENT) || path.startsWith(WEB_JAR)) {
                war.addAsLibrary(
                    ShrinkWrap.create(JavaArchive.class, path.replaceAll("\\W", "-") + ".jar")
                        .add(new StringAsset((String) content), path));
              } else {
                war.add(new StringAsset((String) content), path);
              }
            });
    return war;
  }

  private static <V> Map<String, V> with(Map<String, V> map, String key, V value) {
    Map<String, V> copy = new LinkedHashMap<>(map);
    copy.put(key, value);
    return copy;
  }

  @Override
  public String toString() {
    return settings.toString();
  }
}
