package dev.oxphp.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.engine.log.Log;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.StringReader;
import java.time.Instant;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class JsonLinesTest {
  private static String format(String logger, Level level, String message, Throwable thrown) {
    LogRecord line = new LogRecord(level, message);
    line.setLoggerName(logger);
    line.setInstant(Instant.parse("2030-01-02T03:04:05Z"));
    line.setThrown(thrown);
    return new JsonLines().format(line);
  }

  @Test
  void ourLinesAreTheFieldsAsTheyStand() {
    assertThat(format(Log.NAME, Level.WARNING, "{\"message\":\"{0}\",\"reason\":\"error\"}", null))
        .isEqualTo(
            "{\"timestamp\":\"2030-01-02T03:04:05Z\",\"level\":\"WARN\",\"fields\":{\"message\":\"{0}\",\"reason\":\"error\"}}\n");
  }

  @Test
  void aLibrarysTextAndStackTraceStayOnOneLine() {
    String text = format("io.undertow", Level.SEVERE, "a \"b\"\nc", new IOException("gone"));
    assertThat(text.lines()).hasSize(1);
    JsonObject line = Json.createReader(new StringReader(text)).readObject();
    assertThat(line.getString("level")).isEqualTo("ERROR");
    assertThat(line.getJsonObject("fields").getString("message")).isEqualTo("a \"b\"\nc");
    assertThat(line.getJsonObject("fields").getString("error")).contains("IOException: gone");
  }
}
