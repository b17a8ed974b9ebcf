package dev.oxphp.servlet.forms;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.oxphp.servlet.container.Container;
import dev.oxphp.servlet.http.WireText;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A form whose fields a filter can read, as Spring Security does for its token, and which PHP still
 * gets byte for byte. The container's parser would use the body up, drop a field with a stray
 * {@code %}, and replace the bytes of another charset.
 */
public final class KeptForm extends OwnParameters {
  /** Filters see this many, within the bytes that the container would parse. PHP gets them all. */
  private static final int MOST_FIELDS = 10_000;

  private static final Pattern BETWEEN_FIELDS = Pattern.compile("&");

  private @Nullable Replay body;
  private @Nullable List<Map.Entry<String, String>> fields;
  private boolean streamTaken;

  private KeptForm(HttpServletRequest request) {
    super(request);
  }

  /** The container parses no other method's form. */
  public static HttpServletRequest of(HttpServletRequest request) {
    return request.getMethod().equals("POST") ? new KeptForm(request) : request;
  }

  /** Takes an unread one off, since behind a wrapper a request would hold its thread. */
  public static HttpServletRequest unwrap(HttpServletRequest request) {
    return request instanceof KeptForm form && form.body == null
        ? (HttpServletRequest) form.getRequest()
        : request;
  }

  @Override
  public ServletInputStream getInputStream() throws IOException {
    streamTaken = true;
    return body == null ? super.getInputStream() : body;
  }

  @Override
  public BufferedReader getReader() throws IOException {
    streamTaken = true;
    return body == null
        ? super.getReader()
        : new BufferedReader(new InputStreamReader(body, charset()));
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    if (fields == null) {
      fields = streamTaken ? List.of() : readFields();
    }
    // With its stream taken, the container gives only the query's, which a forward may change.
    Map<String, List<String>> all = new LinkedHashMap<>();
    super.getParameterMap()
        .forEach((name, values) -> all.put(name, new ArrayList<>(Arrays.asList(values))));
    fields.forEach(
        field ->
            all.computeIfAbsent(field.getKey(), name -> new ArrayList<>()).add(field.getValue()));
    return asParameterMap(all);
  }

  private List<Map.Entry<String, String>> readFields() {
    ServletInputStream rest;
    try {
      rest = super.getInputStream();
    } catch (IOException | IllegalStateException takenByAnEarlierFilter) {
      return List.of();
    }
    int mostBytes = Container.of(getServletContext()).mostFormBytes();
    byte[] start = {};
    IOException failure = null;
    try {
      start = rest.readNBytes(mostBytes);
    } catch (IOException e) {
      failure = e;
    }
    body = new Replay(new ByteArrayInputStream(start), rest, failure);
    String text = new String(start, ISO_8859_1);
    String whole = text.length() < mostBytes ? text : text.substring(0, text.lastIndexOf('&') + 1);
    return BETWEEN_FIELDS
        .splitAsStream(whole)
        .filter(field -> !field.isEmpty())
        .limit(MOST_FIELDS)
        .map(field -> field.split("=", 2))
        .map(pair -> Map.entry(decode(pair[0]), pair.length == 2 ? decode(pair[1]) : ""))
        .toList();
  }

  private String decode(String text) {
    return new String(
        WireText.percentDecode(text.replace('+', ' ')).getBytes(ISO_8859_1), charset());
  }

  private Charset charset() {
    try {
      return Charset.forName(getCharacterEncoding());
    } catch (IllegalArgumentException noneOrUnknown) {
      return Container.of(getServletContext()).formCharset();
    }
  }

  /** What has been read, and then the rest, or the failure that the first reading met. */
  private static final class Replay extends ServletInputStream {
    private final ByteArrayInputStream start;
    private final ServletInputStream rest;
    private final @Nullable IOException failure;

    Replay(ByteArrayInputStream start, ServletInputStream rest, @Nullable IOException failure) {
      this.start = start;
      this.rest = rest;
      this.failure = failure;
    }

    private InputStream source() throws IOException {
      if (failure != null) {
        throw failure;
      }
      return start.available() > 0 ? start : rest;
    }

    @Override
    public int read() throws IOException {
      return source().read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      return source().read(buffer, offset, length);
    }

    @Override
    public boolean isFinished() {
      return start.available() == 0 && rest.isFinished();
    }

    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public void setReadListener(ReadListener listener) {
      throw new IllegalStateException("A form that a filter has read can only be read blocking");
    }
  }
}
