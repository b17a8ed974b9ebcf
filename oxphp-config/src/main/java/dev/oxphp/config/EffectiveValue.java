package dev.oxphp.config;

/**
 * The text that applies to a setting, and where it came from.
 *
 * @param value empty for a setting that is unset and has no default
 */
public record EffectiveValue(String name, String value, String source) {
  /** The source of a value that nobody set. */
  public static final String DEFAULT = "default";

  /** Whether a property is this setting, in any spelling and under any profile. */
  public boolean isNamedBy(String property) {
    return Sources.canonical(property).replaceFirst("^%[^_]*_", "").equals(name);
  }

  @Override
  public String toString() {
    return name + "=" + value + " (" + source + ")";
  }
}
