package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;

/** A request in the making. It follows no redirect and keeps no cookie. */
public final class Request {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  /** Apart, since a client keeps to the version that its connection to a server has. */
  private static final HttpClient HTTP_2_CLIENT =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

  private final App app;
  private final HttpClient client;
  private final HttpRequest.Builder builder = HttpRequest.newBuilder().timeout(Await.PATIENCE);
  private String method;
  private byte[] body;
  private boolean chunked;

  Request(App app) {
    this.app = app;
    HttpClient plain = app.version() == HttpClient.Version.HTTP_2 ? HTTP_2_CLIENT : CLIENT;
    client = app.secure() ? Tls.CLIENTS.get(app.version()) : plain;
  }

  /** The path and query, sent exactly as written. */
  public Request path(String path) {
    return uri(app.uri(path));
  }

  /** For another port of the same server. */
  public Request uri(URI whole) {
    builder.uri(whole);
    return this;
  }

  /** By default GET, or POST for a request with a body. */
  public Request method(String name) {
    method = name;
    return this;
  }

  /** Adds a header, also if there is one of that name. */
  public Request header(String name, String value) {
    builder.header(name, value);
    return this;
  }

  public Request body(String contentType, byte[] bytes) {
    body = bytes;
    return header("Content-Type", contentType);
  }

  public Request body(String contentType, String text) {
    return body(contentType, text.getBytes(UTF_8));
  }

  /** A form body that is already encoded. */
  public Request form(String fields) {
    return body("application/x-www-form-urlencoded", fields);
  }

  public Request multipart(Multipart parts) {
    return body(Multipart.CONTENT_TYPE, parts.bytes());
  }

  /** Sends the body in chunks, without a length. */
  public Request chunked() {
    chunked = true;
    return this;
  }

  public Response send() {
    try {
      return sendOnce();
    } catch (UncheckedIOException e) {
      // Tomcat closes an HTTP/2 connection after 20 idle seconds. A browser opens another.
      if (Workspace.CONTAINER.startsWith("tomcat")
          && String.valueOf(e.getMessage()).contains("GOAWAY received")) {
        return sendOnce();
      }
      throw e;
    }
  }

  private Response sendOnce() {
    return Workspace.unchecked(() -> of(client.send(build(), BodyHandlers.ofByteArray())));
  }

  /** The body, as it arrives. */
  public InputStream stream() {
    return Workspace.unchecked(
        () -> inItsVersion(client.send(build(), BodyHandlers.ofInputStream())).body());
  }

  public CompletableFuture<Response> sendAsync() {
    return client.sendAsync(build(), BodyHandlers.ofByteArray()).thenApply(this::of);
  }

  private Response of(HttpResponse<byte[]> response) {
    return Response.of(inItsVersion(response));
  }

  private <T> HttpResponse<T> inItsVersion(HttpResponse<T> response) {
    if (app.version() == HttpClient.Version.HTTP_2 && response.version() != app.version()) {
      throw new AssertionError("The server did not answer over HTTP/2");
    }
    return response;
  }

  private HttpRequest build() {
    String usual = body == null ? "GET" : "POST";
    return builder.method(method == null ? usual : method, publisher()).build();
  }

  private BodyPublisher publisher() {
    if (body == null) {
      return BodyPublishers.noBody();
    }
    return chunked
        ? BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body))
        : BodyPublishers.ofByteArray(body);
  }
}
