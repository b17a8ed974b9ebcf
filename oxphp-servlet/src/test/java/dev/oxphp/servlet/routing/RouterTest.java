package dev.oxphp.servlet.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.oxphp.config.Mode;
import dev.oxphp.config.Settings;
import dev.oxphp.config.SettingsReader;
import dev.oxphp.engine.log.Log;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RouterTest {
  @TempDir Path home;
  @TempDir Path elsewhere;
  private Path root;
  private final Map<String, String> settings = new HashMap<>();
  private final List<ConfigSource> sources = new ArrayList<>();

  @BeforeEach
  void createSite() throws IOException {
    home = home.toRealPath();
    root = home.resolve("public");
    for (String name :
        List.of(
            "../worker.php",
            "../storage/photo.jpg",
            "../storage/.key",
            "../.env",
            "index.php",
            "app.html",
            "other.php",
            "style.css",
            "café.txt",
            "docs/index.html",
            "admin/index.php",
            "admin/index.html",
            "lib.php/tool.php",
            "empty/note.txt",
            ".env",
            ".git/config",
            "WEB-INF/web.xml",
            ".well-known/security.txt",
            ".well-known/run.php",
            ".well-known/index.php",
            "UPPER.PHP",
            "a.phtml",
            "a.php5",
            "a.phar",
            "a.phps",
            "a.inc",
            "a.php~",
            "a.php.bak",
            "a.php ",
            "a.phpx.txt")) {
      Files.createDirectories(root.resolve(name).normalize().getParent());
      Files.createFile(root.resolve(name).normalize());
    }
    Files.createSymbolicLink(
        root.resolve("outside.txt"), Files.createFile(elsewhere.resolve("secret.txt")));
    Files.createSymbolicLink(
        root.resolve("outside.php"), Files.createFile(elsewhere.resolve("run.php")));
    Files.createSymbolicLink(root.resolve("up"), elsewhere);
    Files.createSymbolicLink(root.resolve("env.txt"), root.resolve(".env"));
    Files.createSymbolicLink(root.resolve("source.txt"), root.resolve("other.php"));
    Files.createSymbolicLink(root.resolve("upload.php"), root.resolve("style.css"));
    Files.createSymbolicLink(root.resolve("alias.css"), root.resolve("style.css"));
  }

  private Router router(Mode mode) {
    Map<String, String> all = new HashMap<>(settings);
    all.putIfAbsent("DOCUMENT_ROOT", "public");
    all.put("WORKER_MODE_ENABLED", Boolean.toString(mode == Mode.WORKER));
    all.putIfAbsent(
        "ENTRY_FILE",
        switch (mode) {
          case WORKER -> "../worker.php";
          case FRONT_CONTROLLER -> "index.php";
          case DIRECT -> "";
          case SINGLE_PAGE -> "app.html";
        });
    Config config = new SmallRyeConfigBuilder().withSources(sources).withDefaultValues(all).build();
    Settings read = assertDoesNotThrow(() -> SettingsReader.forWar(config, home));
    return new Router(read.application(), read.fileRules());
  }

  private static RequestPath plain(String path) {
    return new RequestPath("/ctx", path, List.of());
  }

  private Path write(String name, String text) throws IOException {
    Path file = root.resolve(name).normalize();
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private void link(String name, String target) throws IOException {
    Files.createSymbolicLink(root.resolve(name), Path.of(target));
  }

  private String route(Mode mode, String path) {
    Route route = router(mode).route(plain(path)).route();
    if (route instanceof Route.Php php) {
      return ("run "
              + root.relativize(php.script().file())
              + " as "
              + php.script().name()
              + " "
              + php.script().pathInfo())
          .strip();
    }
    return route instanceof Route.Static file
        ? "send " + root.relativize(file.file())
        : route.getClass().getSimpleName();
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          WORKER, '', run ../worker.php as /ctx/worker.php
          WORKER, /users/7, run ../worker.php as /ctx/worker.php
          WORKER, /other.php, run ../worker.php as /ctx/worker.php
          WORKER, /docs/, run ../worker.php as /ctx/worker.php
          WORKER, /gone.css, run ../worker.php as /ctx/worker.php
          WORKER, /.well-known/openid-configuration, run ../worker.php as /ctx/worker.php
          FRONT_CONTROLLER, /other.php, run index.php as /ctx/index.php
          FRONT_CONTROLLER, /index.php/a/b, run index.php as /ctx/index.php /a/b
          FRONT_CONTROLLER, /index.phpx/a, run index.php as /ctx/index.php
          DIRECT, /other.php, run other.php as /ctx/other.php
          DIRECT, /other.php/, run other.php as /ctx/other.php /
          DIRECT, /other.php/a.php/b, run other.php as /ctx/other.php /a.php/b
          DIRECT, /lib.php/tool.php/x, run lib.php/tool.php as /ctx/lib.php/tool.php /x
          DIRECT, /, run index.php as /ctx/index.php
          DIRECT, '', AddSlash
          DIRECT, /admin, AddSlash
          DIRECT, /admin/, run admin/index.php as /ctx/admin/index.php
          DIRECT, /docs/, send docs/index.html
          DIRECT, /empty/, run index.php as /ctx/index.php
          DIRECT, /gone.php, run index.php as /ctx/index.php
          DIRECT, /style.css/x.php, run index.php as /ctx/index.php
          DIRECT, //admin/index.php, run admin/index.php as /ctx/admin/index.php
          DIRECT, /wiki/.NET, run index.php as /ctx/index.php
          DIRECT, /other.php/.env, run other.php as /ctx/other.php /.env
          WORKER, /docs/.NET/x, run ../worker.php as /ctx/worker.php
          DIRECT, /.well-known/, NotFound
          DIRECT, /.well-known/run.php/x, NotFound
          DIRECT, /outside.php/x, NotFound
          SINGLE_PAGE, /other.php/x, run other.php as /ctx/other.php /x
          SINGLE_PAGE, /v1.2/users, send app.html
          SINGLE_PAGE, /, send app.html
          SINGLE_PAGE, /gone.js, NotFound
          SINGLE_PAGE, /gone.php, NotFound
          """)
  void eachModeHasItsRules(Mode mode, String path, String expected) {
    assertThat(route(mode, path)).isEqualTo(expected);
  }

  @Test
  void directModeWithNoIndexFindsNothing() throws IOException {
    Files.delete(root.resolve("index.php"));
    assertThat(route(Mode.DIRECT, "/gone")).isEqualTo("NotFound");
  }

  @ParameterizedTest
  @EnumSource
  void staticFilesComeFirst(Mode mode) {
    for (String name : List.of("style.css", "café.txt", ".well-known/security.txt", "a.phpx.txt")) {
      assertThat(route(mode, "/" + name)).isEqualTo("send " + name);
    }
    assertThat(route(mode, "/alias.css")).isEqualTo("send style.css");
  }

  @ParameterizedTest
  @EnumSource
  void sourceUnderAnyOtherNameIsTreatedAsMissing(Mode mode) {
    for (String name :
        List.of(
            "UPPER.PHP",
            "a.phtml",
            "a.php5",
            "a.phar",
            "a.phps",
            "a.inc",
            "a.php~",
            "a.php.bak",
            "a.php ",
            "source.txt",
            "upload.php")) {
      assertThat(route(mode, "/" + name)).as(name).isEqualTo(route(mode, "/gone.txt"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void hiddenFilesAndTheWorldOutsideAreNotFound(Mode mode) {
    for (String path :
        List.of(
            "/.env",
            "/.git/config",
            "/.git/missing",
            "/.git/",
            "/./style.css",
            "/../secret.txt",
            "/docs/../style.css",
            "/WEB-INF/web.xml",
            "/web-inf/",
            "/outside.txt",
            "/outside.php",
            "/up/secret.txt",
            "/env.txt",
            "/.well-known/run.php",
            "/.well-known/../.env",
            "/style.css\0.php")) {
      assertThat(route(mode, path)).as(path).isEqualTo("NotFound");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/a/../b",
        "/%2e%2E/x",
        "/a%2f..%2fb",
        "/a/..;/b",
        "/a%5c..%5cb",
        "/%252e%252e%252fx",
        "/%c0%ae%c0%ae/x",
        "/%2e/x",
        "/a%00",
        "/WEB%2dINF/x"
      })
  void traversalIsSeenInAnyEncoding(String raw) {
    assertThat(HiddenPaths.isForbiddenRaw(raw)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/a..b",
        "/a.b/c.",
        "/100%",
        "/caf%E9",
        "/%24%5c",
        "/.well-known/x",
        "/WEB-INFO",
        "/.NET"
      })
  void ordinaryPathsAreNotHidden(String raw) {
    assertThat(HiddenPaths.isForbiddenRaw(raw)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          DIRECT, /style.css, /style.css
          DIRECT, /alias.css, /alias.css /style.css
          DIRECT, /other.php/x, /other.php/x /other.php
          DIRECT, /admin/, /admin/ /admin/index.php
          DIRECT, /admin/index.php, /admin/index.php /admin/
          DIRECT, /admin/index.html, /admin/index.html
          DIRECT, /docs/index.html, /docs/index.html /docs/
          DIRECT, /admin/index.php/a, /admin/index.php/a /admin/index.php /admin/ /admin/a
          DIRECT, /gone, /gone /index.php /
          DIRECT, /index.phpadmin, /index.phpadmin /index.php / /admin
          WORKER, /a/b, /a/b
          WORKER, /worker.php, /worker.php /
          WORKER, /worker.php/a/b, /worker.php/a/b /a/b
          WORKER, /worker.phpa/b, /worker.phpa/b /a/b
          WORKER, /x/ctx/worker.php/a, /x/ctx/worker.php/a /a
          FRONT_CONTROLLER, /a, /a
          SINGLE_PAGE, /a, /a
          """)
  void aThingIsKnownByEachPathThatLeadsToIt(Mode mode, String path, String paths) {
    assertThat(router(mode).route(plain(path)).paths()).containsExactly(paths.split(" "));
  }

  @Test
  void anEntryFilesFolderIsNoPartOfARoute() {
    settings.put("ENTRY_FILE", "admin/index.php");
    Resolution resolution = router(Mode.FRONT_CONTROLLER).route(plain("/admin/index.php/a"));

    assertThat(resolution.paths())
        .containsExactly("/admin/index.php/a", "/admin/a", "/index.php/a", "/a");
    assertThat(resolution.entry()).isEqualTo("/admin/index.php");
  }

  @Test
  void aRewriteAddsItsTargetUnlessThatIsTheFrontController() {
    Router.Fallback none = Router.Fallback.NONE;
    Resolution rewritten = router(Mode.DIRECT).route(plain("/a"), "/other.php", none);

    assertThat(rewritten.paths()).containsExactly("/a", "/other.php");
    assertThat(rewritten.file()).isEqualTo(root.resolve("other.php"));
    assertThat(router(Mode.WORKER).route(plain("/a"), "/index.php", none).paths())
        .containsExactly("/a");
    assertThat(router(Mode.DIRECT).route(plain("/a"), "/a", none).route())
        .isEqualTo(new Route.NotFound());
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          /ctx/a/b, /a/b, /a/b
          /ctx//a///b, //a///b, /a/b
          /ctx/a%2Fb, /a%2Fb, /a/b
          /ctx/a%2f/b%20c, /a%2F/b c, /a/b c
          /ctx/a%252Fb, /a%2Fb, /a%2Fb
          /ctx/caf%C3%A9, /café, /café
          /ctx/a;b/c;d, /a/c, /a;b/c;d /a/c
          /ctx/a;b, /a;b, /a;b /a
          /ctx/a%3Bb/c, /a/c, /a;b/c /a/c
          /ctx/style.css;v=1, /style.css;v=1, /style.css;v=1 /style.css
          /ctx/style.css;v=1, /style.css, /style.css
          /ctx/a;jsessionid=1.n, /a, /a
          /ctx;x/;y/lib.php;z/tool.php;w/a;b, //lib.php/tool.php/a, /lib.php/tool.php/a;b /lib.php/tool.php/a
          /ctx/a#b, /a#b, /a#b /a
          //ctx/ctx/a, /ctx/a, /ctx/a /a
          /ctx/d%6fcs/, /docs/index.html, /docs/index.html /docs/
          /ctx;x, '', ''
          """)
  void aPathHasOneSpellingWhateverTheContainerMadeOfIt(String raw, String given, String expected) {
    RequestPath path = router(Mode.DIRECT).canonical(raw, "/ctx", given);

    assertThat((path.path() + " " + String.join(" ", path.readings())).strip()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          /ctx/a/b, /a/b, /a/b
          /ctx/a;b/c;d, /a, /a;b/c;d /a/c
          /ctx/a%3Bb, /a, /a;b /a
          /ctx/docs/%3B/a, /docs/index.html, /docs/;/a /docs/a
          /ctx/style.css;v=1, /style.css, /style.css
          /ctx/style.css%3Bv=1, /style.css, /style.css;v=1 /style.css
          /ctx/docs/;jsessionid=1, /docs/, /docs/
          /ctx/other.php;v=1/a;jsessionid=1, /other.php, /other.php/a
          /ctx;x, '', ''
          /ctx;x/other.php, '', refused
          /ctx%3Bx/other.php, '', refused
          /ctx/;x/admin/index.php, /, refused
          /ctx/admin;x/index.php, /admin, refused
          /ctx/lib.php;x/tool.php, /lib.php, refused
          /ctx/a;jsessionid=1/b, /a, refused
          """)
  void aPathThatTheContainerCutIsWholeAgainOrRefused(String raw, String given, String expected) {
    RequestPath path = router(Mode.DIRECT).canonicalOfCut(raw, "/ctx", given);

    assertThat(
            path == null
                ? "refused"
                : (path.path() + " " + String.join(" ", path.readings())).strip())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource
  void aLinkIsFollowedWithinTheProjectAndGetsRoundNoRule(Mode mode) throws IOException {
    write("../php.ini", "");
    link("storage", "../storage");
    link("project", "..");
    link("key.txt", "../storage/.key");
    link("code.txt", "../worker.php");

    assertThat(route(mode, "/storage/photo.jpg")).isEqualTo("send ../storage/photo.jpg");
    for (String path : List.of("/storage/.key", "/key.txt", "/project/.env", "/project/php.ini")) {
      assertThat(route(mode, path)).as(path).isEqualTo("NotFound");
    }
    assertThat(route(mode, "/code.txt")).isEqualTo(route(mode, "/gone.txt"));
  }

  @Test
  void eachLinkOnTheWayGivesAPath() throws IOException {
    link("admin/photo.jpg", "../../storage/photo.jpg");
    link("office", "admin");
    link("photo.jpg", root + "/office/photo.jpg");

    assertThat(router(Mode.DIRECT).route(plain("/photo.jpg")).paths())
        .containsExactly("/photo.jpg", "/office/photo.jpg", "/admin/photo.jpg");
  }

  @Test
  void anAllowedFolderMayBeLinkedToThoughItsOwnNameHasADot() throws IOException {
    Path shared = write(elsewhere + "/.shared/a.txt", "").getParent();
    write(shared + "/.b.txt", "");
    link("shared", shared.toString());
    link("b.txt", shared + "/.b.txt");
    settings.put("SYMLINK_ALLOW_PATHS", " storage , " + shared + "/,");

    assertThat(route(Mode.DIRECT, "/shared/a.txt")).startsWith("send ");
    assertThat(route(Mode.DIRECT, "/b.txt")).isEqualTo("NotFound");
    assertThat(route(Mode.DIRECT, "/outside.txt")).isEqualTo("NotFound");
  }

  @ParameterizedTest
  @CsvSource({"WEB-INF/php/.env, NotFound", "index.jsp, send"})
  void aWarThatHoldsAnApplicationIsNotSent(String entry, String route) throws IOException {
    try (ZipOutputStream war = new ZipOutputStream(Files.newOutputStream(root.resolve("a.war")))) {
      war.putNextEntry(new ZipEntry(entry));
    }

    assertThat(route(Mode.DIRECT, "/a.war")).startsWith(route);
  }

  @Test
  void aRefusedLinkIsLoggedOnceAndOnlySoManyAre() throws IOException {
    Router router = router(Mode.DIRECT);
    List<String> lines = new ArrayList<>();
    Logger logger = Logger.getLogger(Log.NAME);
    logger.setFilter(line -> !lines.add(line.getMessage()));
    try {
      link("self", ".");
      for (String path : List.of("/up/secret.txt", "/up/run.php", "/self/self/up/secret.txt")) {
        router.route(plain(path));
      }
      assertThat(lines).singleElement().asString().contains("SYMLINK_ALLOW_PATHS", root + "/up");

      for (int i = 0; i < DocumentRoot.MOST_LOGGED_LINKS + 5; i++) {
        link(i + ".txt", elsewhere + "/secret.txt");
        router.route(plain("/" + i + ".txt"));
      }
      assertThat(lines)
          .hasSize(DocumentRoot.MOST_LOGGED_LINKS + 1)
          .last()
          .asString()
          .contains("No more");
    } finally {
      logger.setFilter(null);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theServersOwnFilesAreNeverSent(Mode mode) throws IOException {
    sources.add(new PropertiesConfigSource(write("my 100%+.conf", "a=b").toUri().toURL(), 100));
    write("microprofile-config-dev.properties", "");
    write("tuning.txt", "user_ini.filename = \"local.cfg\" ; for each folder\r\n");
    write("docs/local.cfg", "");
    write("conf.d/a.ini", "");
    write("linked.txt", "");
    write("sample.ini", "");
    link("conf.d/b.ini", "../linked.txt");
    link("tuning.css", "tuning.txt");
    settings.put("PHP_INI_FILE", "public/tuning.txt");
    settings.put("PHP_INI_SCAN_DIR", ":/missing:" + root + "/conf.d");

    for (String name :
        List.of(
            "my 100%+.conf",
            "microprofile-config-dev.properties",
            "tuning.txt",
            "tuning.css",
            "docs/local.cfg",
            "conf.d/a.ini",
            "conf.d/b.ini",
            "linked.txt")) {
      assertThat(route(mode, "/" + name)).as(name).isEqualTo("NotFound");
    }
    assertThat(route(mode, "/sample.ini")).isEqualTo("send sample.ini");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/admin/**",
        "admin",
        "./admin/",
        "/x , /admin/*",
        "{admin,x}/**/*.php",
        "ROOT/admin"
      })
  void noScriptRunsUnderADeniedPath(String globs) throws IOException {
    write("admin/deep/a.php", "");
    write("administration.php", "");
    link("office", "admin");
    link("admin/other.php", "../other.php");
    settings.put("PHP_DENY_PATHS", globs.replace("ROOT", root.toString()));

    for (String path :
        List.of(
            "/admin/", "/admin/index.php/x", "/admin/deep/a.php", "/office/", "/admin/other.php")) {
      assertThat(route(Mode.DIRECT, path)).as(path).isEqualTo("NotFound");
    }
    assertThat(route(Mode.DIRECT, "/admin/index.html")).isEqualTo("send admin/index.html");
    assertThat(route(Mode.DIRECT, "/administration.php")).startsWith("run administration.php");
  }
}
