package dev.oxphp.engine.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.config.Application;
import dev.oxphp.engine.exchange.Connection;
import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.Login;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.engine.protocol.RequestDescription;
import dev.oxphp.engine.protocol.RequestDescription.Place;
import dev.oxphp.engine.protocol.RequestDescription.Variable;
import dev.oxphp.engine.trace.Origin;
import dev.oxphp.engine.trace.Trace;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Describes a request to PHP as nginx does to FPM. */
final class RequestDescriber {
  private static final String HEADER_PREFIX = "HTTP_";
  private static final int USUAL_VARIABLES = 24;
  private static final Variable SOFTWARE = text("SERVER_SOFTWARE", "OxPHP");

  private final Variable documentRoot;
  private final Path entryFile;
  private final String root;
  private final String namedRoot;

  RequestDescriber(Application application) {
    documentRoot = text("DOCUMENT_ROOT", application.documentRoot().toString());
    entryFile = Objects.requireNonNullElse(application.entryFile(), application.documentRoot());
    root = withoutLastSlash(application.documentRoot());
    namedRoot = withoutLastSlash(application.namedRoot());
  }

  private static String withoutLastSlash(Path folder) {
    return folder.getNameCount() == 0 ? "" : folder.toString();
  }

  static double unixTime() {
    Instant now = Instant.now();
    return now.getEpochSecond() + TimeUnit.NANOSECONDS.toMicros(now.getNano()) / 1e6;
  }

  /** The bootstrap is a request with no client. */
  RequestDescription bootstrap() {
    return invocation(Origin.NONE);
  }

  /** A call from Java has what the bootstrap has, and an id. */
  RequestDescription invocation(Origin origin) {
    String name = "/" + entryFile.getFileName();
    List<Variable> variables = new ArrayList<>(List.of(SOFTWARE));
    addScript(variables, new Script(entryFile, name, ""));
    return clientless(origin, name, entryFile.toString(), entryFile.toString(), variables);
  }

  /** With no ASYNC_BOOTSTRAP, the script is empty. */
  RequestDescription taskBootstrap(String script) {
    return clientless(Origin.NONE, "", script, "", List.of(SOFTWARE, documentRoot));
  }

  /** Of the request that it works for, a task gets only the id and the trace. */
  RequestDescription task(Origin origin) {
    return clientless(origin, "", "", "", List.of(SOFTWARE, documentRoot));
  }

  private RequestDescription clientless(
      Origin origin, String path, String script, String namedScript, List<Variable> own) {
    List<Variable> variables = new ArrayList<>(own);
    addTrace(variables, origin);
    Place place = new Place(root, namedRoot, namedScript, Map.of());
    return new RequestDescription(
        unixTime(), 0, 200, origin.id(), "", "", path, script, "", "", "", place, variables);
  }

  RequestDescription request(PhpRequest request) {
    Map<String, String> headers = headerVariables(request.headers());
    String contentType = headers.getOrDefault("HTTP_CONTENT_TYPE", "");
    long length = request.body().length();
    boolean hasBody = length > 0 || headers.containsKey("HTTP_CONTENT_LENGTH");

    List<Variable> variables = new ArrayList<>(headers.size() + USUAL_VARIABLES);
    headers.forEach((name, value) -> variables.add(wireText(name, value)));
    variables.add(wireText("CONTENT_TYPE", contentType));
    variables.add(text("CONTENT_LENGTH", hasBody ? Long.toString(length) : ""));
    variables.add(wireText("REQUEST_METHOD", request.method()));
    variables.add(wireText("REQUEST_URI", request.uri()));
    variables.add(wireText("QUERY_STRING", request.query()));
    variables.add(SOFTWARE);
    variables.add(text("GATEWAY_INTERFACE", "CGI/1.1"));
    variables.add(text("REDIRECT_STATUS", "200"));
    Login login = request.login();
    if (login != null) {
      variables.add(text("REMOTE_USER", login.user()));
      variables.add(text("AUTH_TYPE", login.authType()));
    }
    int replaceable = variables.size();
    Script script = request.script();
    addScript(variables, script);
    addConnection(variables, request.connection());
    addTrace(variables, request);
    if (!script.variables().isEmpty()) {
      addExtra(variables, replaceable, script.variables());
    }
    return new RequestDescription(
        unixTime(),
        length,
        script.status(),
        request.id(),
        request.method(),
        request.query(),
        script.name(),
        script.file().toString(),
        contentType,
        headers.getOrDefault("HTTP_COOKIE", ""),
        headers.getOrDefault("HTTP_AUTHORIZATION", ""),
        new Place(root, namedRoot, script.named().toString(), script.ini()),
        variables);
  }

  /** An extra variable replaces one of the first few, and gives way to any other. */
  private static void addExtra(List<Variable> variables, int few, Map<String, String> extra) {
    Map<String, String> added = new LinkedHashMap<>(extra);
    variables.subList(few, variables.size()).forEach(fixed -> added.remove(fixed.name()));
    variables.removeIf(replaced -> added.containsKey(replaced.name()));
    added.forEach((name, value) -> variables.add(wireText(name, value)));
  }

  private void addScript(List<Variable> variables, Script script) {
    String self = script.name() + script.pathInfo();
    variables.add(documentRoot);
    variables.add(text("SCRIPT_FILENAME", script.file().toString()));
    variables.add(text("SCRIPT_NAME", script.name()));
    variables.add(text("PHP_SELF", self));
    variables.add(text("DOCUMENT_URI", self));
    if (!script.pathInfo().isEmpty()) {
      variables.add(text("PATH_INFO", script.pathInfo()));
      variables.add(text("PATH_TRANSLATED", documentRoot.value() + script.pathInfo()));
    }
  }

  /** By this variable the extension knows that the request is traced. */
  private static void addTrace(List<Variable> variables, Origin origin) {
    Trace trace = origin.trace();
    if (trace != null) {
      variables.add(text("TRACEPARENT", trace.traceparent()));
    }
  }

  private static void addConnection(List<Variable> variables, Connection connection) {
    variables.add(text("SERVER_PROTOCOL", connection.protocol()));
    variables.add(text("REQUEST_SCHEME", connection.secure() ? "https" : "http"));
    if (connection.secure()) {
      variables.add(text("HTTPS", "on"));
    }
    variables.add(text("SERVER_NAME", connection.serverName()));
    variables.add(text("SERVER_ADDR", connection.serverAddress()));
    variables.add(text("SERVER_PORT", Integer.toString(connection.serverPort())));
    variables.add(text("REMOTE_ADDR", connection.clientAddress()));
    variables.add(text("REMOTE_PORT", Integer.toString(connection.clientPort())));
  }

  private static Variable text(String name, String value) {
    return new Variable(name, value, UTF_8);
  }

  /** For text that has one character for each byte. */
  private static Variable wireText(String name, String value) {
    return new Variable(name, value, ISO_8859_1);
  }

  private static Map<String, String> headerVariables(List<Header> headers) {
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
