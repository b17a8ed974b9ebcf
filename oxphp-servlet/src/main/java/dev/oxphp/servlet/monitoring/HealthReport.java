package dev.oxphp.servlet.monitoring;

import jakarta.json.Json;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonBuilderFactory;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponse.Status;

/** Some checks in the wire format of MicroProfile Health. */
record HealthReport(List<HealthCheckResponse> checks) {
  private static final JsonBuilderFactory JSON = Json.createBuilderFactory(Map.of());

  boolean isUp() {
    return checks.stream().allMatch(check -> check.getStatus() == Status.UP);
  }

  String json() {
    JsonArrayBuilder list = JSON.createArrayBuilder();
    for (HealthCheckResponse check : checks) {
      list.add(
          JSON.createObjectBuilder()
              .add("name", check.getName())
              .add("status", check.getStatus().name())
              .add("data", JSON.createObjectBuilder(check.getData().orElse(Map.of()))));
    }
    Status overall = isUp() ? Status.UP : Status.DOWN;
    return JSON.createObjectBuilder().add("status", overall.name()).add("checks", list).build()
        + "\n";
  }
}
