package dev.oxphp.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import java.io.StringReader;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.util.stream.Collectors;

/** A whole response. */
public record Response(int status, HttpHeaders headers, byte[] body) {
  static Response of(HttpResponse<byte[]> response) {
    return new Response(response.statusCode(), response.headers(), response.body());
  }

  public String text() {
    return new String(body, UTF_8);
  }

  /** Asserts that the status is 200, and returns the text. */
  public String ok() {
    assertThat(status).as(() -> "status of the response: " + text()).isEqualTo(200);
    return text();
  }

  /** Asserts that the status is 200, and parses the text. */
  public JsonObject json() {
    try (JsonReader reader = Json.createReader(new StringReader(ok()))) {
      return reader.readObject();
    }
  }

  /** The first header of this name, or null. */
  public String header(String name) {
    return headers.firstValue(name).orElse(null);
  }

  /** The Cookie header with which a browser would follow this response. */
  public String cookies() {
    return headers.allValues("Set-Cookie").stream()
        .map(cookie -> cookie.split(";")[0])
        .collect(Collectors.joining("; "));
  }
}
