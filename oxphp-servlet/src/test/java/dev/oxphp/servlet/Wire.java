package dev.oxphp.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An HTTP/1.1 client that sends and shows exact bytes, one character for each. */
final class Wire implements AutoCloseable {
  final Socket socket;
  private final InputStream input;

  record Response(int status, List<String> lines, String body) {
    List<String> all(String name) {
      return lines.stream()
          .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
          .map(line -> line.substring(name.length() + 1).strip())
          .toList();
    }

    String header(String name) {
      return all(name).isEmpty() ? null : String.join(", ", all(name));
    }
  }

  Wire(int port) throws IOException {
    socket = new Socket("127.0.0.1", port);
    socket.setSoTimeout(20_000);
    input = new BufferedInputStream(socket.getInputStream());
  }

  Wire request(String methodAndUri, String... headers) throws IOException {
    return send(
        methodAndUri
            + " HTTP/1.1\r\nHost: site.test:81\r\n"
            + Stream.of(headers).map(line -> line + "\r\n").collect(Collectors.joining())
            + "\r\n");
  }

  Wire post(String uri, String type, String body) throws IOException {
    return request("POST " + uri, "Content-Type: " + type, "Content-Length: " + body.length())
        .send(body);
  }

  Wire send(String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    return this;
  }

  Response head() throws IOException {
    int status = Integer.parseInt(line().split(" ")[1]);
    List<String> lines = new ArrayList<>();
    for (String line; !(line = line()).isEmpty(); ) {
      lines.add(line);
    }
    return new Response(status, lines, "");
  }

  Response response() throws IOException {
    Response head = head();
    StringBuilder body = new StringBuilder();
    if (head.header("Transfer-Encoding") != null) {
      for (String chunk; !(chunk = chunk()).isEmpty(); ) {
        body.append(chunk);
      }
    } else {
      body.append(
          bytes(
              head.header("Content-Length") == null
                  ? Integer.MAX_VALUE
                  : Integer.parseInt(head.header("Content-Length"))));
    }
    return new Response(head.status(), head.lines(), body.toString());
  }

  String chunk() throws IOException {
    String size = line();
    // Jetty sends the line end that follows a chunk only with the next one.
    return bytes(Integer.parseInt(size.isEmpty() ? line() : size, 16));
  }

  String bytes(int count) throws IOException {
    return new String(input.readNBytes(count), ISO_8859_1);
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next; (next = input.read()) != '\n'; line.append((char) next)) {
      if (next < 0) {
        throw new EOFException("closed after: " + line);
      }
    }
    return line.substring(0, line.length() - 1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
