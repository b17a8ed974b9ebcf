package dev.oxphp.servlet.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.servlet.http.WireText;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes a form's body again from what the container parsed: an upload that a filter has read, or
 * any form that a servlet has read before it dispatched to PHP.
 */
final class ConsumedForm {
  private static final Pattern BOUNDARY =
      Pattern.compile(
          "^multipart/form-data.*boundary=(?:\"([^\"]+)\"|([^;,\\s]+))", Pattern.CASE_INSENSITIVE);

  /** Tomcat sets it when it has left a field out. */
  private static final String PARSE_FAILED = "org.apache.catalina.parameter_parse_failed";

  /** What a parser puts for bytes that are not of its charset. */
  private static final String REPLACEMENT = "\uFFFD";

  private static final String REPLACEMENT_BYTES =
      new String(REPLACEMENT.getBytes(UTF_8), ISO_8859_1);

  private final HttpServletRequest request;
  private final Spool body;
  private boolean hasReplacement;

  ConsumedForm(HttpServletRequest request, Spool body) {
    this.request = request;
    this.body = body;
  }

  /** Appends nothing if the body was no form, or the container has not parsed it. */
  void rebuild() throws IOException {
    String type = Objects.requireNonNullElse(request.getContentType(), "");
    Matcher multipart = BOUNDARY.matcher(type);
    if (multipart.find()) {
      writeParts(Objects.requireNonNullElse(multipart.group(1), multipart.group(2)));
    } else if (type.toLowerCase(Locale.ROOT).startsWith("application/x-www-form-urlencoded")) {
      writeFields();
    }
  }

  /** After {@link #rebuild}. A client may send the replacement character itself, in its length. */
  boolean isDamaged() {
    return request.getAttribute(PARSE_FAILED) != null
        || (hasReplacement && body.length() != request.getContentLengthLong());
  }

  private void writeFields() throws IOException {
    // The container lists a name's values from query strings before those from the body.
    Map<String, Integer> inQueries = countQueryNames();
    StringJoiner fields = new StringJoiner("&");
    for (Map.Entry<String, String[]> field : request.getParameterMap().entrySet()) {
      String[] values = field.getValue();
      int first = inQueries.getOrDefault(WireText.ofUndeclared(field.getKey()), 0);
      for (int i = first; i < values.length; i++) {
        fields.add(escape(field.getKey()) + "=" + escape(values[i]));
      }
    }
    write(fields.toString());
  }

  private Map<String, Integer> countQueryNames() {
    Set<Object> queries =
        new HashSet<>(
            Arrays.asList(
                request.getQueryString(),
                request.getAttribute(RequestDispatcher.FORWARD_QUERY_STRING),
                request.getAttribute(RequestDispatcher.INCLUDE_QUERY_STRING)));
    Map<String, Integer> counts = new HashMap<>();
    queries.stream()
        .filter(Objects::nonNull)
        .flatMap(query -> Arrays.stream(WireText.ofUndeclared(query.toString()).split("&")))
        .map(pair -> WireText.percentDecode(pair.split("=", 2)[0].replace('+', ' ')))
        .forEach(name -> counts.merge(name, 1, Integer::sum));
    return counts;
  }

  private String escape(String text) {
    hasReplacement |= text.contains(REPLACEMENT);
    String charset = request.getCharacterEncoding();
    return charset != null && Charset.isSupported(charset)
        ? URLEncoder.encode(text, Charset.forName(charset))
        : URLEncoder.encode(WireText.ofUndeclared(text), ISO_8859_1);
  }

  private void writeParts(String boundary) throws IOException {
    List<Part> parts;
    try {
      parts = List.copyOf(request.getParts());
    } catch (ServletException | IllegalStateException e) {
      return; // Whoever read the body did not do it through the container's parser.
    }
    byte[] buffer = new byte[Upload.BUFFER_BYTES];
    for (Part part : parts) {
      write("--" + boundary + "\r\n");
      for (String name : part.getHeaderNames()) {
        write(name + ": " + WireText.ofUndeclared(part.getHeader(name)) + "\r\n");
      }
      write("\r\n");
      try (InputStream content = part.getInputStream()) {
        for (int count; (count = content.read(buffer)) >= 0; ) {
          body.append(ByteBuffer.wrap(buffer, 0, count));
          // Undertow keeps a field as text.
          hasReplacement |=
              part.getSubmittedFileName() == null
                  && new String(buffer, 0, count, ISO_8859_1).contains(REPLACEMENT_BYTES);
        }
      }
      write("\r\n");
    }
    if (!parts.isEmpty()) {
      write("--" + boundary + "--\r\n");
    }
  }

  private void write(String bytes) throws IOException {
    body.append(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1)));
  }
}
