package dev.oxphp.it.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Multipart;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Workspace;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What the Symfony and the Laravel adapter both promise. Their examples have the same pages, and
 * each gets the routes under /probe from src/test/php/probes. All requests share one worker.
 */
abstract class FrameworkTest extends PhpTest {
  private static final int REQUESTS = Integer.getInteger("it.requests", 1000);
  private static final int STRETCHES = 10;

  private final Fixture example;

  FrameworkTest(Fixture example) {
    super(
        example
            .set("PHP_WORKERS", "1")
            .set("RUNTIME_HOOKS", "all")
            .set("QUEUE_WAIT_TIMEOUT_MS", "0"));
    this.example = example;
    allowInLog("Broken on purpose", "NotFoundHttpException");
  }

  static String read(String path) {
    try {
      return Files.readString(Workspace.CHECKOUT.resolve(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void twoUsersTakeTurnsAndNobodySeesAnothersIdentityLocaleOrData() {
    String worker = workerStart();
    Visitor ann = new Visitor(app);
    Visitor bob = new Visitor(app);
    String annsLogin = ann.token("/login", "/login");
    String bobsLogin = bob.token("/login", "/login");
    ann.logIn("ann", "fr", annsLogin);
    assertIsGuest(bob);
    bob.logIn("bob", "de", bobsLogin);
    assertIsGuest(new Visitor(app));

    String annsToken = ann.token("/account", "/account");
    String bobsToken = bob.token("/account", "/account");
    assertThat(save(bob, annsToken, "forged").status()).isIn(403, 419);
    ann.assertRedirect(save(ann, annsToken, "apples"), "/account");
    assertIsGuest(new Visitor(app));
    assertIsBob(bob.get("/account").ok());
    assertThat(bob.get("/account/file").status()).isEqualTo(404);
    bob.assertRedirect(save(bob, bobsToken, "bananas"), "/account");

    assertThat(assertIsAnn(ann.get("/account").ok())).contains("Saved: apples", "\"apples\"");
    assertThat(assertIsBob(bob.get("/account").ok())).contains("Saved: bananas", "\"bananas\"");
    assertThat(assertIsAnn(ann.get("/account").ok()))
        .contains("\"apples\"")
        .doesNotContain("Saved");

    assertDownloads(ann, "apples");
    assertIsGuest(new Visitor(app));
    assertDownloads(bob, "bananas");

    assertIsAnn(errorPage(ann));
    assertThat(errorPage(new Visitor(app))).contains("Hello, guest!");
    assertIsBob(errorPage(bob));

    String logout = "_token=" + ann.token("/account", "/logout");
    ann.assertRedirect(ann.send(app.request("/logout").form(logout)), "/");
    assertIsBob(bob.get("/account").ok());
    assertIsGuest(ann);
    assertThat(workerStart()).isEqualTo(worker);
  }

  @Test
  void theApplicationKnowsItsPagesAndItsContextPath() {
    assertThat(app.get("/").ok()).contains(app.contextPath() + "/style.css\"");
    assertThat(app.get("/api/hello/World").ok()).isEqualTo("{\"message\":\"Hello, World!\"}");
    assertThat(app.get("/no/such/page").status()).isEqualTo(404);
  }

  @Test
  void theSameApplicationRunsUnderFpm() {
    App fpm = underFpm(example);

    assertThat(fpm.get("/api/hello/World").ok()).isEqualTo("{\"message\":\"Hello, World!\"}");
    assertThat(fpm.get("/").ok()).contains("Hello, guest!");
  }

  @Test
  void whatARequestChangesIsGoneForTheNext() {
    JsonObject before = app.get("/probe/state").json();
    String worker = workerStart();

    new Visitor(app).logIn("ann", "fr").get("/probe/dirty").ok();

    assertThat(app.get("/probe/state").json()).isEqualTo(before);
    assertThat(workerStart()).isEqualTo(worker);
  }

  @Test
  void requestsThatSuspendNeverShareTheKernel() {
    assertThat(Stream.generate(() -> app.request("/probe/sleep").sendAsync()).limit(5).toList())
        .allSatisfy(response -> assertThat(response.join().json().getInt("inside")).isEqualTo(1));
  }

  @Test
  void theResponseLeavesBeforeTheKernelTerminates() {
    Latch latch = new Latch();
    Path script =
        Workspace.write(Workspace.folder("late").resolve("a.php"), "<?php " + latch.php());

    app.get("/probe/terminate?script=" + URLEncoder.encode(script.toString(), UTF_8)).ok();

    latch.awaitArrival();
    latch.open();
  }

  @Test
  void aKernelThatExitCutShortIsReplaced() {
    JsonObject before = app.get("/probe/state").json();
    String worker = workerStart();

    assertThat(new Visitor(app).logIn("ann", "fr").get("/probe/exit").ok()).isEqualTo("ann");

    assertIsGuest(new Visitor(app));
    assertThat(app.get("/probe/state").json()).isEqualTo(before);
    assertThat(workerStart()).isNotEqualTo(worker);
  }

  @Test
  void aFatalErrorGetsTheApplicationsErrorPageAndANewKernel() {
    allowInLog("Twice");
    String worker = workerStart();

    Response fatal = new Visitor(app).logIn("ann", "fr").get("/probe/fatal");

    assertThat(fatal.status()).isEqualTo(500);
    assertThat(fatal.text()).contains("<h1>An Error Occurred</h1>");
    assertIsGuest(new Visitor(app));
    assertThat(workerStart()).isNotEqualTo(worker);
  }

  /** docs/testing.adoc has the command for a long run. */
  @Test
  void memoryStaysFlat() {
    Visitor ann = new Visitor(app).logIn("ann", "fr");
    String worker = workerStart();
    int[] heap = new int[STRETCHES + 1];
    for (int i = 0; i < heap.length; i++) {
      browse(ann, REQUESTS / STRETCHES);
      heap[i] = app.get("/probe/worker").json().getInt("heap");
    }
    System.out.printf("Heap over %d requests: %s%n", REQUESTS, Arrays.toString(heap));

    // PHP's tables double a few times until the cycle collector first runs. A leak never rests.
    assertThat(IntStream.range(0, STRETCHES).filter(i -> heap[i + 1] > heap[i]))
        .hasSizeLessThan(STRETCHES / 2);
    assertThat(heap[STRETCHES] - heap[0]).isLessThan(512 << 10);
    assertThat(workerStart()).isEqualTo(worker);
  }

  private void browse(Visitor user, int requests) {
    for (int i = 0; i < requests; i += 5) {
      long unique = System.nanoTime();
      user.get("/account").ok();
      app.get("/").ok();
      app.get("/login?from=" + unique).ok();
      app.get("/api/hello/" + unique).ok();
      assertThat(app.get("/missing/" + unique).status()).isEqualTo(404);
    }
  }

  String workerStart() {
    return app.get("/probe/worker").json().get("since").toString();
  }

  private Response save(Visitor user, String token, String note) {
    Multipart form =
        new Multipart().field("_token", token).field("note", note).file("file", "a", upload(note));
    return user.send(app.request("/account").multipart(form));
  }

  private static byte[] upload(String note) {
    return note.repeat(50_000).getBytes(UTF_8);
  }

  private static void assertDownloads(Visitor user, String note) {
    Response download = user.get("/account/file");
    assertThat(download.header("Transfer-Encoding")).isEqualTo("chunked");
    assertThat(download.body()).isEqualTo(upload(note));
  }

  private static String errorPage(Visitor visitor) {
    Response error = visitor.get("/probe/broken");
    assertThat(error.status()).isEqualTo(500);
    assertThat(error.text()).contains("<h1>An Error Occurred</h1>").doesNotContain("on purpose");
    return error.text();
  }

  private static String assertIsAnn(String page) {
    assertThat(page).contains("lang=\"fr\"", "Bonjour, ann!").doesNotContain("bananas", "forged");
    return page;
  }

  private static String assertIsBob(String page) {
    assertThat(page).contains("lang=\"de\"", "Hallo, bob!").doesNotContain("apples", "forged");
    return page;
  }

  private static void assertIsGuest(Visitor visitor) {
    assertThat(visitor.get("/").ok())
        .contains("lang=\"en\"", "Hello, guest!")
        .doesNotContain("apples", "bananas");
    visitor.assertRedirect(visitor.get("/account/file"), "/login");
    visitor.assertRedirect(visitor.get("/account"), "/login");
  }
}
