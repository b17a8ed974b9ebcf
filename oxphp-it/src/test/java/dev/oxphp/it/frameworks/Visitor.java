package dev.oxphp.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Request;
import dev.oxphp.it.harness.Response;
import java.net.HttpCookie;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A client of the Symfony or the Laravel example, which keeps its cookies. */
final class Visitor {
  private final App app;
  private final Map<String, String> cookies = new LinkedHashMap<>();

  Visitor(App app) {
    this.app = app;
  }

  Response get(String path) {
    return send(app.request(path));
  }

  Response send(Request request) {
    if (!cookies.isEmpty()) {
      request.header(
          "Cookie",
          cookies.entrySet().stream().map(Object::toString).collect(Collectors.joining("; ")));
    }
    Response response = request.send();
    for (String header : response.headers().allValues("Set-Cookie")) {
      HttpCookie cookie = HttpCookie.parse(header).get(0);
      cookies.compute(
          cookie.getName(), (name, old) -> cookie.hasExpired() ? null : cookie.getValue());
    }
    return response;
  }

  /** Loads a page, and returns the CSRF token of its form with this action. */
  String token(String page, String action) {
    Pattern form = Pattern.compile(action + "\"[^>]*>\\s*<input[^>]*\"_token\" value=\"([^\"]+)");
    return form.matcher(get(page).ok()).results().findFirst().orElseThrow().group(1);
  }

  Visitor logIn(String name, String locale) {
    return logIn(name, locale, token("/login", "/login"));
  }

  Visitor logIn(String name, String locale, String token) {
    String fields = "name=%s&password=secret&locale=%s&_token=%s".formatted(name, locale, token);
    assertRedirect(send(app.request("/login").form(fields)), "/account");
    return this;
  }

  void assertRedirect(Response response, String path) {
    assertThat(response.status()).as(response::text).isEqualTo(302);
    // Laravel leaves the slash off the URL of the home page.
    assertThat(app.uri("/").resolve(response.header("Location")).toString().replaceAll("/$", ""))
        .isEqualTo(app.uri(path).toString().replaceAll("/$", ""));
  }
}
