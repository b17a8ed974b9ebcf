package dev.oxphp.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings for metrics, health and watching. */
class MonitoringTest {
  @TempDir Path home;

  private Settings read(String name, String value) throws InvalidSettingsException {
    Map<String, String> values = Map.of("DOCUMENT_ROOT", ".", name, value);
    return SettingsReader.forWar(
        new SmallRyeConfigBuilder().withSources(new PropertiesConfigSource(values, "a", 1)).build(),
        home);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          METRICS_PATH       | metrics          | must be off, or a path
          METRICS_PATH       | /                | must be off, or a path
          METRICS_PATH       | /a/              | no slash at the end
          METRICS_PATH       | /a/*             | must be off, or a path
          METRICS_PATH       | /a/../b          | must be off, or a path
          METRICS_PATH       | /health          | must differ
          HEALTH_PATH        | /metrics/status  | neither may lie under the other
          INTERNAL_ALLOW_IPS | localhost        | but has "localhost"
          INTERNAL_ALLOW_IPS | ::1, 10.0.0.0/33 | but has "10.0.0.0/33"
          INTERNAL_ALLOW_IPS | 10.1             | but has "10.1"
          INTERNAL_ALLOW_IPS | *                | but has "*"
          INTERNAL_ALLOW_IPS | ,                | but has ""
          WORKER_WATCH       | scr/**/*.php     | there is no
          WORKER_WATCH       | *.{php           | must be a glob
          """)
  void aWrongValueIsNamed(String name, String value, String message) {
    assertThatThrownBy(() -> read(name, value))
        .isInstanceOf(InvalidSettingsException.class)
        .hasMessageContainingAll(name + "=" + value, message);
  }

  @ParameterizedTest
  @CsvSource({
    "10.255.0.1,true",
    "11.0.0.1,false",
    "192.0.2.7,true",
    "192.0.2.8,false",
    "fd00:0:0:0:0:0:0:1,true",
    "[fd00::1],true",
    "fd00::1%eth0,true",
    "a00::1,false",
    "127.0.0.1,false",
    "localhost,false",
    "unknown,false"
  })
  void aClientIsInTheNetworksOrNot(String client, boolean expected) {
    assertThat(Networks.parse("10.1.2.3/8, 192.0.2.7,fd00::/8").contains(client))
        .isEqualTo(expected);
  }

  @Test
  void watchingOutsideWorkerModeIsOffWithAWarning() throws InvalidSettingsException {
    Settings settings = read("WORKER_WATCH", "*.php");

    assertThat(settings.watched()).isEmpty();
    assertThat(settings.warnings()).singleElement().asString().contains("WORKER_WATCH");
  }
}
