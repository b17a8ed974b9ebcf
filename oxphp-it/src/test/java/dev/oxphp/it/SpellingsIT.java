package dev.oxphp.it;

import static dev.oxphp.it.harness.Descriptors.constraint;
import static dev.oxphp.it.harness.Descriptors.login;
import static dev.oxphp.it.harness.Descriptors.role;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** However a path is spelled, what is private or closed stays so. */
@In.EveryContainer
@In.Spring
class SpellingsIT extends PhpTest {
  private static final long SEED = Long.getLong("it.seed", 1);
  private static final int ROUNDS = Integer.getInteger("it.spellings", 400);

  private static final String NOBODY = "<auth-constraint/>";
  private static final String SECRET = "<?php echo 'SECRET';";

  /** Finds its route both as Symfony does, and as a home-made front controller does. */
  private static final String ROUTER =
      """
      <?php
      function route(): void {
          $script = $_SERVER['SCRIPT_NAME'];
          $uri = $_SERVER['REQUEST_URI'];
          foreach ([strtok($uri, '?#'), (string) parse_url($uri, PHP_URL_PATH)] as $path) {
              $path = rawurldecode($path);
              $base = str_starts_with($path, $script) ? $script : dirname($script);
              $route = '/' . trim(substr($path, strlen(rtrim($base, '/'))), '/');
              if (str_starts_with($path, $base) && preg_match('~^/(admin(/|$)|report$)~', $route)) {
                  echo 'SECRET ';
              }
          }
          echo 'route ', $_SERVER['REMOTE_USER'] ?? '';
      }
      oxphp_is_worker() ? oxphp_worker(route(...)) : route();""";

  private final Fixture scripts =
      Fixture.empty()
          .set("PHP_WORKERS", "1")
          .webXml(
              constraint("/secret.php", NOBODY)
                  + constraint("/private/index.php", role("even"))
                  + constraint("/office/", role("**"))
                  + constraint("/admin/*", NOBODY)
                  + constraint("/report", NOBODY)
                  + constraint("*.key", NOBODY)
                  + constraint("/index.php", "")
                  + constraint("/index.php", NOBODY)
                      .replace("</url-pattern>", "</url-pattern><http-method>DELETE</http-method>")
                  + constraint("/nice/closed/*", NOBODY)
                  + constraint("/errors/closed", NOBODY)
                  + constraint(
                      "/pay.php",
                      """
                      <user-data-constraint>
                        <transport-guarantee>CONFIDENTIAL</transport-guarantee>
                      </user-data-constraint>""")
                  + login(
                      "<auth-method>BASIC</auth-method><realm-name>ApplicationRealm</realm-name>"))
          .webFragment(constraint("/fragment.php", NOBODY));

  /** Under a prefix, with all closed that is not named. */
  private final Fixture framework =
      Fixture.empty()
          .file("worker.php", ROUTER)
          .file("public/open/login.html", "Please log in")
          .set("PHP_WORKERS", "1")
          .set("WORKER_MODE_ENABLED", "true")
          .set("ENTRY_FILE", "../worker.php")
          .webXml(
              """
              <servlet>
                <servlet-name>php</servlet-name>
                <servlet-class>dev.oxphp.servlet.PhpServlet</servlet-class>
                <async-supported>true</async-supported>
              </servlet>
              <servlet-mapping>
                <servlet-name>php</servlet-name>
                <url-pattern>/php/*</url-pattern>
                <url-pattern>/staff/*</url-pattern>
              </servlet-mapping>"""
                  + constraint("/php/admin/*", role("even"))
                  + constraint("/php/report", NOBODY)
                  + constraint("/staff/*", NOBODY)
                  + constraint("/staff/open/*", "")
                  + login(
                      """
                      <auth-method>FORM</auth-method>
                      <realm-name>ApplicationRealm</realm-name>
                      <form-login-config>
                        <form-login-page>/php/open/login.html</form-login-page>
                        <form-error-page>/php/open/login.html</form-error-page>
                      </form-login-config>"""));

  private Path root;

  /** Its root is outside the WAR, which could hold no link. */
  private App site() throws IOException {
    if (root == null) {
      root = Workspace.folder("spellings").resolve("public");
      for (String name :
          List.of(
              "secret.php",
              "private/index.php",
              "office/index.php",
              "admin/tool.php",
              "pay.php",
              "fragment.php",
              "uploads/index.php")) {
        Workspace.write(root.resolve(name), SECRET);
      }
      for (String name :
          List.of("admin/list.txt", "a.key", ".env", ".git/config", "../.env", "../../far.txt")) {
        Workspace.write(root.resolve(name), "SECRET");
      }
      Workspace.write(root.resolve("tuning.txt"), "; SECRET");
      Workspace.write(root.resolve("index.php"), ROUTER);
      Workspace.write(
          root.resolve("nice/.htaccess"),
          """
          RewriteEngine On
          RewriteRule ^secret$ /secret.php [L]
          RewriteRule ^old/(.*) /nice/closed/$1 [L]
          RewriteRule ^(.*) /open.php/$1 [L]""");
      Workspace.write(root.resolve("errors/.htaccess"), "ErrorDocument 404 /errors/index.php");
      Workspace.write(
          root.resolve("errors/index.php"),
          "<?php echo preg_match('~/closed/?$~', rawurldecode($_SERVER['REQUEST_URI'])) ? 'SECRET' : 'lost';");
      Workspace.write(root.resolve("open.php"), "<?php echo 'open ', $_SERVER['PATH_INFO'] ?? '';");
      for (var link :
          Map.of(
                  "alias.php", "secret.php",
                  "mirror", "admin",
                  "files", "uploads",
                  "project", "..",
                  "far.txt", "../../far.txt",
                  "tuning.css", "tuning.txt")
              .entrySet()) {
        Files.createSymbolicLink(root.resolve(link.getKey()), Path.of(link.getValue()));
      }
    }
    return shared(
        scripts
            .set("DOCUMENT_ROOT", root.toString())
            .set("PHP_INI_FILE", root + "/tuning.txt")
            .set("PHP_DENY_PATHS", "/uploads"));
  }

  @Test
  @In.Standalone
  @In.EveryContainer
  @In.Spring
  void noSpellingGetsAPrivateFile() throws IOException {
    assertNoSpellingGetsASecret(
        site(),
        "/.env /.git/config /project/.env /project/public/.env /far.txt /tuning.txt /tuning.css"
            + " /uploads/ /uploads/index.php/x /files/");
  }

  @Test
  void noSpellingGetsAClosedScriptOrFile() throws IOException {
    assertNoSpellingGetsASecret(
        site(),
        "/secret.php /alias.php /private/ /private/index.php /office/index.php /admin/tool.php"
            + " /mirror/list.txt /admin/list.txt /project/public/secret.php /a.key /pay.php"
            + " /fragment.php /admin/x /index.php/admin/x /index.phpadmin /report /nice/secret /errors/closed");
  }

  @Test
  void noSpellingGetsAClosedRoute() {
    assertNoSpellingGetsASecret(
        shared(framework),
        "/php/admin/x /php/worker.php/admin/x /php/worker.phpadmin/x /php/report"
            + " /php/worker.php/report /staff/worker.php/admin /staff/open/../admin");
  }

  @Test
  void aClosedScriptIsRefusedUnderItsOtherPaths() throws IOException {
    for (String path :
        List.of(
            "/secret.php/x",
            "/alias.php",
            "/mirror/list.txt",
            "/fragment.php/x",
            "/pay.php/x",
            "/index.php/admin/x",
            "/nice/secret",
            "/nice/old/x",
            "/errors/closed/",
            "/errors/index.php/closed")) {
      assertThat(site().get(path).status()).as(path).isEqualTo(403);
    }
  }

  @Test
  void theRootsIndexIsClosedForThePathsThatItStandsInFor() throws IOException {
    assertThat(site().request("/missing").method("DELETE").send().status()).isEqualTo(403);
    assertThat(site().request("/open.php").method("DELETE").send().ok()).isEqualTo("open ");
  }

  @Test
  void aRewriteOrAnErrorPageThatLeadsToNothingClosedWorks() throws IOException {
    assertThat(site().get("/nice/page").ok()).isEqualTo("open /page");
    assertThat(site().get("/errors/missing").text()).isEqualTo("lost");
  }

  @Test
  void anIndexAsksForTheLoginOfItsOtherPath() throws IOException {
    for (String path : List.of("/private/", "/office/index.php")) {
      Response anonymous = site().get(path);

      assertThat(anonymous.status()).isEqualTo(401);
      assertThat(anonymous.header("WWW-Authenticate")).startsWithIgnoringCase("Basic");
      assertThat(as("user2:wrong", path).status()).isEqualTo(401);
      assertThat(as("user2:user2", path).ok()).isEqualTo("SECRET");
    }
    assertThat(as("user1:user1", "/private/").status()).isEqualTo(403);
    assertThat(as("user1:user1", "/office/index.php").ok()).isEqualTo("SECRET");
  }

  @Test
  void aRouteBehindTheEntryFilesNameAsksForItsLogin() {
    App site = shared(framework);
    String path = "/php/worker.php/admin/x";
    Response form = site.get(path);
    assertThat(form.text() + form.header("Location")).containsAnyOf("Please log in", "login.html");

    Response back =
        site.request("/php/j_security_check")
            .form("j_username=user2&j_password=user2")
            .header("Cookie", form.cookies())
            .send();
    assertThat(back.header("Location")).endsWith(path);

    String cookies = back.cookies().isEmpty() ? form.cookies() : back.cookies();
    assertThat(site.request(path).header("Cookie", cookies).send().ok())
        .startsWith("SECRET")
        .endsWith("route user2");
  }

  @Test
  void anOpenRouteWorksWhereAllElseIsClosed() {
    App site = shared(framework);

    assertThat(site.get("/staff/open/x").ok()).isEqualTo("route ");
    assertThat(site.get("/staff/open/x;y").ok()).isEqualTo("route ");
    assertThat(site.get("/staff/x").status()).isEqualTo(403);
  }

  @Test
  @In.Standalone
  @In.EveryContainer
  @In.Spring
  void aSemicolonOrADotThatLeadsToNothingClosedWorks() throws IOException {
    assertThat(site().get("/open.php/a;b/admin").ok()).isEqualTo("open /a;b/admin");
    assertThat(site().get("/open.php/a%3Bb/c").ok()).isEqualTo("open /a;b/c");
    assertThat(site().get("/open.php%3Bb").ok()).isEqualTo("route ");
    assertThat(site().get("/wiki/a;b").ok()).isEqualTo("route ");
    assertThat(site().get("/wiki/.NET").ok()).isEqualTo("route ");
  }

  @Test
  void aContainersOwnParametersAreDropped() throws IOException {
    assertThat(site().get("/open.php;v=1/a;jsessionid=1").ok()).isEqualTo("open /a");
  }

  /** Payara has chosen the filters for {@code /nice} and {@code /}, and not for what follows. */
  @Test
  @In.Payara
  void aParameterThatHidesAFoldersContentFromFiltersIsRefused() throws IOException {
    for (String path : List.of("/nice;v=1/page", "/;v=1/open.php")) {
      Response response = site().get(path);

      assertThat(response.status() + response.text())
          .as(path)
          .startsWith("400Bad Request: a folder");
    }
  }

  /** Tomcat and Jetty refuse these themselves. */
  @Test
  @In.WildFly
  @In.Standalone
  void anEncodedSlashThatLeadsToNothingClosedWorks() throws IOException {
    assertThat(site().get("/open.php/a%2Fb//c%252F").ok()).isEqualTo("open /a/b/c%2F");
    assertThat(site().get("/wiki/AC%2FDC").ok()).isEqualTo("route ");
  }

  @Test
  @In.WildFly
  void anEncodedSlashIsASlashToAConstraint() {
    assertThat(shared(framework).get("/php/admin%2Fx").text()).isEqualTo("Please log in");
  }

  @Test
  @In.Standalone
  void theSettingsAreNotSentFromARootThatHoldsThem() {
    App site =
        deploy(
            Fixture.empty()
                .file("microprofile-config.properties", "php.ini.file=tuning.conf")
                .file("tuning.conf", "precision=5")
                .file("conf.d/more.ini", "serialize_precision=6")
                .file("config/application.properties", "php.workers=1")
                .file("a.php", "<?php echo ini_get('precision'), ini_get('serialize_precision');")
                .set("DOCUMENT_ROOT", ".")
                .set("PHP_INI_SCAN_DIR", "conf.d"));

    assertThat(site.get("/a.php").ok()).isEqualTo("56");
    for (String path :
        List.of(
            "/microprofile-config.properties",
            "/tuning.conf",
            "/conf.d/more.ini",
            "/config/application.properties")) {
      assertThat(site.get(path).status()).as(path).isEqualTo(404);
    }
  }

  private Response as(String login, String path) throws IOException {
    String encoded = Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    return site().request(path).header("Authorization", "Basic " + encoded).send();
  }

  private static void assertNoSpellingGetsASecret(App site, String closedPaths) {
    Random random = new Random(SEED);
    String[] paths = closedPaths.split(" ");
    int judgedHere = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String path = respell(site.contextPath() + pick(random, paths), random);
      String answer =
          site.exchange(
              "GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");

      assertThat(answer).as(path).doesNotContain("SECRET").doesNotStartWith("HTTP/1.1 5");
      judgedHere += answer.startsWith("HTTP/1.1 400") ? 0 : 1;
    }
    assertThat(judgedHere).as("spellings that the container accepts").isGreaterThan(ROUNDS / 4);
  }

  /** Changes about one slash, one letter and the end, so that most spellings still lead there. */
  private static String respell(String path, Random random) {
    StringBuilder spelled = new StringBuilder(random.nextInt(20) == 0 ? "//host" : "");
    for (char c : path.toCharArray()) {
      if (c == '/' && !spelled.isEmpty() && random.nextInt(4) == 0) {
        spelled.append(
            pick(
                random,
                "//",
                "%2F",
                "%2f/",
                ";x/",
                ";/",
                "/;x/",
                ";jsessionid=1/",
                "/./",
                "/x/../",
                "%252F",
                "%5C",
                "%3Bx/",
                ";%2F"));
      } else if (c != '/' && random.nextInt(path.length() * 2) == 0) {
        spelled.append("%%%02x".formatted((int) c));
      } else {
        spelled.append(c);
      }
    }
    return spelled
        + (random.nextBoolean()
            ? ""
            : pick(
                random, "/", "/x", "//", "%2Fx", ";x", ";x/y", ";.css", "/x.css", "/x.php", "#x",
                "?x", "%20", "/."));
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
