package dev.oxphp.engine.log;

import dev.oxphp.engine.trace.Origin;
import dev.oxphp.engine.trace.Trace;
import jakarta.json.Json;
import jakarta.json.stream.JsonGenerator;
import jakarta.json.stream.JsonGeneratorFactory;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/**
 * Writes each line as one JSON object, {@code {"message":…,…}}, so that the same search works under
 * every container's log format and text from a client can't start a line of its own.
 *
 * <p>Fields are given as name, value, name, value. An {@link Origin} is written as its id, and adds
 * {@code trace_id} if it is traced.
 */
public final class Log {
  /** The logger that carries these lines, and no others. */
  public static final String NAME = "dev.oxphp";

  private static final Logger LOGGER = Logger.getLogger(NAME);
  private static final JsonGeneratorFactory JSON = Json.createGeneratorFactory(Map.of());

  private Log() {}

  public static void debug(String message, Object... fields) {
    log(Level.FINE, message, fields);
  }

  public static void info(String message, Object... fields) {
    log(Level.INFO, message, fields);
  }

  public static void warn(String message, Object... fields) {
    log(Level.WARNING, message, fields);
  }

  public static void error(String message, Object... fields) {
    log(Level.SEVERE, message, fields);
  }

  public static void log(Level level, String message, Object... fields) {
    if (!LOGGER.isLoggable(level)) {
      return;
    }
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject().write("message", message);
      for (int i = 0; i < fields.length; i += 2) {
        String name = fields[i].toString();
        if (fields[i + 1] instanceof Integer || fields[i + 1] instanceof Long) {
          json.write(name, ((Number) fields[i + 1]).longValue());
        } else if (fields[i + 1] instanceof Boolean flag) {
          json.write(name, flag);
        } else if (fields[i + 1] instanceof Origin request) {
          json.write(name, request.id());
          Trace trace = request.trace();
          if (trace != null) {
            json.write("trace_id", trace.id());
          }
        } else if (fields[i + 1] instanceof List<?> texts) {
          json.writeStartArray(name);
          texts.forEach(each -> json.write(String.valueOf(each)));
          json.writeEnd();
        } else {
          json.write(name, String.valueOf(fields[i + 1]));
        }
      }
      json.writeEnd();
    }
    LogRecord line = new LogRecord(level, text.toString());
    line.setLoggerName(NAME);
    // Spares the stack walk that would only ever find this method.
    line.setSourceClassName(NAME);
    LOGGER.log(line);
  }
}
