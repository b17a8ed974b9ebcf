package dev.oxphp.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.config.EffectiveValue;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.log.Log;
import dev.oxphp.servlet.deployment.DataLocation;
import io.smallrye.config.SmallRyeConfigBuilder;
import io.smallrye.config.common.MapBackedConfigSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Our settings as Spring has them: each of its property sources, in its order, becomes a source of
 * MicroProfile Config with the properties that start with {@code oxphp.}.
 */
final class SpringSettings {
  private static final Pattern OURS = Pattern.compile("(?i)oxphp[._](.+?)(\\[\\d+])?");

  private static final Pattern OF_A_JOB =
      Pattern.compile("(?i)php[._-]job[._-].+[._-](command|instances|schedule)");

  /** What YAML 1.1 takes for false, for an octal number or for one to the base of 60. */
  private static final Pattern MISREAD =
      Pattern.compile("(?i)(off|on|\\d+(:\\d+)+|0\\d+)(?![^\\s,\\]}])");

  private static final int TOP_ORDINAL = 1_000_000;

  private final ConfigurableEnvironment environment;
  private final List<ConfigSource> sources = new ArrayList<>();

  /** By their letters alone, as Spring compares names. */
  private final Map<String, String> known = new HashMap<>();

  private SpringSettings(ConfigurableEnvironment environment) {
    this.environment = environment;
    for (EffectiveValue setting :
        SettingsReader.valuesOfWar(new SmallRyeConfigBuilder().build(), Path.of("/"))) {
      known.put(letters(setting.name()), setting.name());
    }
  }

  static Config of(ConfigurableEnvironment environment, String applicationName) {
    SpringSettings settings = new SpringSettings(environment);
    for (PropertySource<?> source : environment.getPropertySources()) {
      if (source instanceof EnumerablePropertySource<?> listed) {
        settings.read(listed);
      }
    }
    // Actuator decides who sees metrics and health.
    settings.add(
        EffectiveValue.DEFAULT,
        Map.of(
            "METRICS_PATH",
            "off",
            "HEALTH_PATH",
            "off",
            "PHP_DATA_NAME",
            DataLocation.plain(applicationName).replaceFirst("^-", "_")));
    return new SmallRyeConfigBuilder()
        .addDefaultInterceptors()
        .withSources(settings.sources)
        .build();
  }

  private void read(EnumerablePropertySource<?> source) {
    boolean ofProcess =
        source instanceof SystemEnvironmentPropertySource
            || source.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
    String label = labelOf(source);
    Map<String, String> prefixed = new HashMap<>();
    Map<String, String> bare = new HashMap<>();
    for (String key : source.getPropertyNames()) {
      Matcher ours = OURS.matcher(key);
      String setting = settingOf(ours.matches() ? ours.group(1) : key);
      if (setting == null) {
        // The environment also has variables of our tools, such as OXPHP_CACHE.
        if (ours.matches() && !(source instanceof SystemEnvironmentPropertySource)) {
          Log.warn(
              "This property is no setting, and has no effect",
              "property",
              key,
              "source",
              source.getName());
        }
      } else if (ours.matches() && ours.group(2) != null) {
        prefixed.merge(setting, textOf(source, key), (first, next) -> first + "," + next);
      } else if (ours.matches()) {
        // Two spellings stay apart, so that it is a mistake if they differ.
        prefixed.put(
            prefixed.containsKey(setting)
                ? setting.toLowerCase(Locale.ROOT).replace('_', '-')
                : setting,
            textOf(source, key));
      } else if (ofProcess) {
        bare.put(key, textOf(source, key));
      } else {
        Log.warn(
            "This property is a setting only with \"oxphp.\" before it",
            "property",
            key,
            "source",
            source.getName());
      }
    }
    add(label, prefixed);
    add(label, bare);
  }

  private @Nullable String settingOf(String name) {
    return OF_A_JOB.matcher(name).matches() ? name : known.get(letters(name));
  }

  private static String letters(String name) {
    return name.replaceAll("[._-]", "").toUpperCase(Locale.ROOT);
  }

  private String textOf(PropertySource<?> source, String key) {
    Object value = source.getProperty(key);
    if ((value instanceof Number || value instanceof Boolean)
        && originOf(source, key) instanceof TextResourceOrigin origin) {
      Matcher typed = MISREAD.matcher(textAt(origin));
      if (typed.lookingAt()) {
        return typed.group();
      }
    }
    return environment.resolvePlaceholders(Objects.toString(value, ""));
  }

  private static @Nullable Origin originOf(PropertySource<?> source, String key) {
    return OriginLookup.getOrigin(source, key);
  }

  private static String textAt(TextResourceOrigin origin) {
    try {
      return origin
          .getResource()
          .getContentAsString(UTF_8)
          .replace("\uFEFF", "")
          .lines()
          .skip(origin.getLocation().getLine())
          .findFirst()
          .map(line -> line.substring(Math.min(line.length(), origin.getLocation().getColumn())))
          .orElse("");
    } catch (IOException e) {
      throw new UncheckedIOException(origin + " can't be read again", e);
    }
  }

  /** A file is named as SmallRye names one, from which the reader knows never to send it. */
  private static String labelOf(EnumerablePropertySource<?> source) {
    String[] keys = source.getPropertyNames();
    if (keys.length > 0
        && originOf(source, keys[0]) instanceof TextResourceOrigin origin
        && origin.getResource() != null) {
      return "PropertiesConfigSource[source=" + PackagedPhp.placeOf(origin.getResource()) + "]";
    }
    return switch (source.getName()) {
      case StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME -> "environment";
      case StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME -> "system property";
      case CommandLinePropertySource.COMMAND_LINE_PROPERTY_SOURCE_NAME -> "command line";
      default -> source.getName();
    };
  }

  private void add(String label, Map<String, String> values) {
    sources.add(new Source(label, values, TOP_ORDINAL - sources.size()));
  }

  private static final class Source extends MapBackedConfigSource {
    private static final long serialVersionUID = 1L;

    Source(String name, Map<String, String> values, int ordinal) {
      super(name, values, ordinal);
    }
  }
}
