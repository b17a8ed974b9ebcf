package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonObject;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Debian's Prometheus, with the project's alert rules. It scrapes some applications. */
public final class Prometheus implements AutoCloseable {
  public static final Path RULES = Workspace.CHECKOUT.resolve("prometheus/alerts.yml");

  private static final Path PROGRAMS =
      Path.of(Workspace.output(Workspace.script("libexec/fetch-prometheus")));

  private final App api;

  public Prometheus(App... targets) {
    Path folder = Workspace.folder("prometheus");
    StringBuilder config = new StringBuilder("rule_files: ['%s']\n".formatted(RULES));
    config.append("global: {scrape_interval: 1s, evaluation_interval: 1s}\nscrape_configs:\n");
    for (App target : targets) {
      config.append(
          "- {job_name: '%s', metrics_path: '%1$s/metrics', static_configs: [targets: ['127.0.0.1:%d']]}\n"
              .formatted(target.contextPath(), target.server().port()));
    }
    Workspace.write(folder.resolve("prometheus.yml"), config.toString());
    int port = Ports.free();
    ProcessBuilder command =
        new ProcessBuilder(
            program("prometheus"),
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=data",
            "--web.listen-address=127.0.0.1:" + port);
    api = new App(Server.start(command.directory(folder.toFile()), port), "");
    Await.until("Prometheus to be ready", () -> api.get("/-/ready").status() == 200);
  }

  public static String program(String name) {
    return PROGRAMS.resolve(name).toString();
  }

  /** The value of each series that the expression gives, by its labels. */
  public Map<JsonObject, Double> query(String expression) {
    List<JsonObject> result =
        api.get("/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8))
            .json()
            .getJsonObject("data")
            .getJsonArray("result")
            .getValuesAs(JsonObject.class);
    return result.stream()
        .collect(
            Collectors.toMap(
                series -> series.getJsonObject("metric"),
                series -> Double.valueOf(series.getJsonArray("value").getString(1))));
  }

  /** Waits for a scrape of the application that begins after now, and returns its counters. */
  public Metrics nextScrape(App target) {
    String job = "job=\"" + target.contextPath() + "\"";
    String fresh = "timestamp(up{%s} == 1) and timestamp(up{%1$s}) > %d / 1000";
    String expression = fresh.formatted(job, System.currentTimeMillis());
    Await.until("Prometheus to scrape " + job, () -> !query(expression).isEmpty());
    Map<String, Double> series = new TreeMap<>();
    query("{__name__=~\"oxphp_.*_total\"," + job + "}")
        .forEach((labels, value) -> series.put(key(labels), value));
    return new Metrics(series);
  }

  private static String key(JsonObject labels) {
    return labels.getString("__name__").substring("oxphp_".length())
        + labels.keySet().stream()
            .filter(name -> !List.of("__name__", "job", "instance", "mp_scope").contains(name))
            .map(name -> "{" + name + "=" + labels.get(name) + "}")
            .collect(Collectors.joining());
  }

  @Override
  public void close() {
    api.server().stop();
  }
}
