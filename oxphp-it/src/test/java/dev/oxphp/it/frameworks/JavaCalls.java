package dev.oxphp.it.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.oxphp.it.beans.ClientBeans;
import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Latch;
import java.net.URLEncoder;

/** Calls from Java to a framework's worker, whose script must load packages/java-calls.php. */
final class JavaCalls {
  private JavaCalls() {}

  static Fixture allowedIn(Fixture fixture) {
    return fixture
        .java(ClientBeans.class)
        .beanArchive()
        .file(
            "packages/java-calls.php",
            FrameworkTest.read("oxphp-it/src/test/php/packages/java-calls.php"));
  }

  /** The results of two calls with no request between them, or the first failure. */
  static String twice(App app, String page, String code) {
    Latch ended = Latch.marker();
    app.get(
            "%s?code=%s&folder=%s/arrived"
                .formatted(page, URLEncoder.encode(code, UTF_8), ended.folder()))
        .ok();
    ended.awaitArrival();
    return app.get(page).json().getString("is");
  }
}
