package dev.oxphp.config;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where metrics and health are served, and who may read the metrics.
 *
 * @param metricsPath under the context path, or null if off
 * @param healthPath likewise
 * @param allowed null for the default: clients on loopback that came through no proxy
 */
public record Monitoring(
    @Nullable String metricsPath, @Nullable String healthPath, @Nullable Networks allowed) {
  private static final String OFF = "off";
  private static final Pattern PATH = Pattern.compile("(/(?!\\.+(/|$))[\\w.~-]+)+");

  static Monitoring read(Sources sources) {
    String metrics = sources.get("METRICS_PATH", "/metrics", Monitoring::path);
    String health = sources.get("HEALTH_PATH", "/health", Monitoring::path);
    if (!metrics.equals(OFF) && (isWithin(metrics, health) || isWithin(health, metrics))) {
      sources.reject(
          sources.isSet("HEALTH_PATH") ? "HEALTH_PATH" : "METRICS_PATH",
          "METRICS_PATH and HEALTH_PATH must differ, and neither may lie under the other");
    }
    return new Monitoring(
        metrics.equals(OFF) ? null : metrics,
        health.equals(OFF) ? null : health,
        sources.optional("INTERNAL_ALLOW_IPS", "", Networks::parse));
  }

  private static String path(String text) {
    if (text.equalsIgnoreCase(OFF)) {
      return OFF;
    }
    if (!PATH.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "must be off, or a path such as /internal/metrics: letters, digits and . _ ~ - after"
              + " each slash, and no slash at the end");
    }
    return text;
  }

  private static boolean isWithin(String path, String other) {
    return (path + "/").startsWith(other + "/");
  }
}
