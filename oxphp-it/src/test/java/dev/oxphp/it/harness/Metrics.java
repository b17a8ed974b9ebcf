package dev.oxphp.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;

/**
 * The values of one scrape.
 *
 * @param series by name and label, without {@code oxphp_} and the scope: {@code queue_depth}, or
 *     {@code request_cancelled_total{reason="timeout"}}
 */
public record Metrics(Map<String, Double> series) {
  public static Metrics of(App app) {
    return parse(app.get("/metrics").ok());
  }

  public static Metrics parse(String text) {
    Map<String, Double> series = new TreeMap<>();
    for (String line : text.lines().filter(line -> line.startsWith("oxphp_")).toList()) {
      int space = line.lastIndexOf(' ');
      String key =
          line.substring("oxphp_".length(), space)
              .replaceFirst("mp_scope=\"\\w+\",?", "")
              .replace(",}", "}")
              .replace("{}", "");
      series.put(key, Double.valueOf(line.substring(space + 1)));
    }
    return new Metrics(series);
  }

  /** Waits until a series has this value, and returns the next scrape, since one is not atomic. */
  public static Metrics await(App app, String key, double value) {
    Metrics[] last = new Metrics[1];
    Await.until(
        () -> key + " to be " + value + " in " + last[0],
        () -> {
          last[0] = of(app);
          return last[0].get(key) == value;
        });
    return of(app);
  }

  public double get(String key) {
    assertThat(series).containsKey(key);
    return series.get(key);
  }

  /** By how much each counter has moved, for those that have. */
  public Map<String, Integer> countedSince(Metrics before) {
    Map<String, Integer> moved = new TreeMap<>();
    series.forEach(
        (key, value) -> {
          if (key.contains("_total") && value != before.get(key)) {
            moved.put(key, (int) (value - before.get(key)));
          }
        });
    return moved;
  }
}
