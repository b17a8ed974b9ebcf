package dev.oxphp.engine.worker;

import dev.oxphp.config.Application;
import dev.oxphp.config.AsyncPool;
import dev.oxphp.engine.exchange.Connection;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.Login;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.engine.runtime.FrameWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Describes a request to PHP as nginx does to FPM; {@code ox_read_request()} reads it. */
final class RequestFrames {
  private static final String HEADER_PREFIX = "HTTP_";

  private final String documentRoot;
  private final Path entryFile;

  RequestFrames(Application application) {
    documentRoot = application.documentRoot().toString();
    entryFile = Objects.requireNonNullElse(application.entryFile(), application.documentRoot());
  }

  static double unixTime() {
    Instant now = Instant.now();
    return now.getEpochSecond() + TimeUnit.NANOSECONDS.toMicros(now.getNano()) / 1e6;
  }

  /** The bootstrap is a request with no client. */
  void writeBootstrap(FrameWriter frame) {
    String name = "/" + entryFile.getFileName();
    frame.f64(unixTime()).i64(0).text("").text("").text("").text(name);
    frame.text(entryFile.toString()).text("").text("").text("");
    writeScript(frame, new Script(entryFile, name, ""));
  }

  /** With no ASYNC_BOOTSTRAP, the script is empty. */
  void writeTaskBootstrap(FrameWriter frame, AsyncPool pool) {
    writeClientless(frame, "", Objects.toString(pool.bootstrap(), ""));
  }

  /** Of the request that it works for, a task gets only the id. */
  void writeTask(FrameWriter frame, String requestId) {
    writeClientless(frame, requestId, "");
  }

  private void writeClientless(FrameWriter frame, String requestId, String script) {
    frame.f64(unixTime()).i64(0).text(requestId).text("").text("").text("");
    frame.text(script).text("").text("").text("");
    frame.text("SERVER_SOFTWARE").text("OxPHP").text("DOCUMENT_ROOT").text(documentRoot);
  }

  void write(FrameWriter frame, PhpRequest request) {
    Map<String, String> headers = headerVariables(request.headers());
    String contentType = headers.getOrDefault("HTTP_CONTENT_TYPE", "");
    long length = request.body().length();
    boolean hasBody = length > 0 || headers.containsKey("HTTP_CONTENT_LENGTH");
    Connection connection = request.connection();

    frame.f64(unixTime()).i64(length);
    frame.text(request.id()).wireText(request.method()).wireText(request.query());
    frame.text(request.script().name()).text(request.script().file().toString());
    frame.wireText(contentType).wireText(headers.getOrDefault("HTTP_COOKIE", ""));
    frame.wireText(headers.getOrDefault("HTTP_AUTHORIZATION", ""));

    headers.forEach((name, value) -> frame.text(name).wireText(value));
    frame.text("CONTENT_TYPE").wireText(contentType);
    frame.text("CONTENT_LENGTH").text(hasBody ? Long.toString(length) : "");
    frame.text("REQUEST_METHOD").wireText(request.method());
    frame.text("REQUEST_URI").wireText(request.uri());
    frame.text("QUERY_STRING").wireText(request.query());
    frame.text("GATEWAY_INTERFACE").text("CGI/1.1").text("REDIRECT_STATUS").text("200");
    writeScript(frame, request.script());
    writeConnection(frame, connection);
    Login login = request.login();
    if (login != null) {
      frame.text("REMOTE_USER").text(login.user()).text("AUTH_TYPE").text(login.authType());
    }
  }

  private void writeScript(FrameWriter frame, Script script) {
    String self = script.name() + script.pathInfo();
    frame.text("SERVER_SOFTWARE").text("OxPHP").text("DOCUMENT_ROOT").text(documentRoot);
    frame.text("SCRIPT_FILENAME").text(script.file().toString());
    frame.text("SCRIPT_NAME").text(script.name());
    frame.text("PHP_SELF").text(self).text("DOCUMENT_URI").text(self);
    if (!script.pathInfo().isEmpty()) {
      frame.text("PATH_INFO").text(script.pathInfo());
      frame.text("PATH_TRANSLATED").text(documentRoot + script.pathInfo());
    }
  }

  private static void writeConnection(FrameWriter frame, Connection connection) {
    frame.text("SERVER_PROTOCOL").text(connection.protocol());
    frame.text("REQUEST_SCHEME").text(connection.secure() ? "https" : "http");
    if (connection.secure()) {
      frame.text("HTTPS").text("on");
    }
    frame.text("SERVER_NAME").text(connection.serverName());
    frame.text("SERVER_ADDR").text(connection.serverAddress());
    frame.text("SERVER_PORT").text(Integer.toString(connection.serverPort()));
    frame.text("REMOTE_ADDR").text(connection.clientAddress());
    frame.text("REMOTE_PORT").text(Integer.toString(connection.clientPort()));
  }

  static Map<String, String> headerVariables(List<Header> headers) {
    Map<String, String> variables = new LinkedHashMap<>();
    for (Header header : headers) {
      String name = variableName(header.name());
      // HTTP_PROXY would send the application's own requests wherever the client says.
      if (name != null && !name.equals("HTTP_PROXY")) {
        String separator = name.equals("HTTP_COOKIE") ? "; " : ", ";
        variables.merge(name, header.value(), (first, next) -> first + separator + next);
      }
    }
    return variables;
  }

  /** Null for a name such as {@code X_User}, which would pose as {@code X-User}. */
  private static @Nullable String variableName(String header) {
    StringBuilder name = new StringBuilder(HEADER_PREFIX.length() + header.length());
    name.append(HEADER_PREFIX);
    for (int i = 0; i < header.length(); i++) {
      char letter = header.charAt(i);
      if (letter == '-') {
        name.append('_');
      } else if (letter < 128 && Character.isLetterOrDigit(letter)) {
        name.append(Character.toUpperCase(letter));
      } else {
        return null;
      }
    }
    return name.toString();
  }
}
