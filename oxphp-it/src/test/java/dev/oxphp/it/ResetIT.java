package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.Multipart;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.harness.Workspace;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one request changes, the next on the same worker does not see. */
@In.WildFly
@In.Standalone
@Under.Both
class ResetIT extends PhpTest {
  ResetIT() {
    super(Fixture.snippets(Mode.WORKER));
  }

  /** What it is, code that changes it, and an expression that reads it. */
  static Stream<Arguments> states() {
    return Stream.of(
        arguments("$_GET", "$_GET['a'] = 1;", "$_GET"),
        arguments("$_POST", "$_POST['a'] = 1;", "$_POST"),
        arguments("$_COOKIE", "$_COOKIE['a'] = 1;", "$_COOKIE"),
        arguments("$_FILES", "$_FILES['a'] = 1;", "$_FILES"),
        arguments("$_REQUEST", "$_REQUEST['a'] = 1;", "$_REQUEST"),
        arguments("$_SERVER", "$_SERVER['USER_ID'] = 1;", "$_SERVER['USER_ID'] ?? null"),
        arguments("an unset superglobal", "unset($_GET);", "isset($_GET)"),
        arguments("a superglobal's reference", "$outer = &$_GET; $outer['a'] = 1;", "$_GET"),
        arguments("output buffers", "ob_start(); ob_start();", "ob_get_level()"),
        arguments("a locked output buffer", "ob_start(null, 0, 0);", "ob_list_handlers()"),
        arguments(
            "URL rewriting", "output_add_rewrite_var('token', 'secret');", "ob_list_handlers()"),
        arguments("status", "http_response_code(202);", "http_response_code()"),
        arguments("status line", "header('HTTP/1.1 202 Later');", "http_response_code()"),
        arguments("headers", "header('X-A: 1'); setcookie('a', 'b');", "headers_list()"),
        arguments("last error", "@trigger_error('secret');", "error_get_last()"),
        arguments(
            "ini_set()", "ini_set('precision', '3');", "[ini_get('precision'), strval(M_PI)]"),
        arguments("error_reporting()", "error_reporting(E_ERROR);", "error_reporting()"),
        arguments("ignore_user_abort()", "ignore_user_abort(true);", "ignore_user_abort()"),
        arguments("set_time_limit()", "set_time_limit(777);", "ini_get('max_execution_time')"),
        arguments("memory_limit", "ini_set('memory_limit', '777M');", "ini_get('memory_limit')"),
        arguments("include path", "set_include_path('/secret');", "get_include_path()"),
        arguments("open_basedir", "ini_set('open_basedir', '/');", "ini_get('open_basedir')"),
        arguments("cycle collector", "gc_disable();", "gc_enabled()"),
        arguments("bcscale()", "bcscale(7);", "bcadd('1', '2')"),
        arguments("intl's locale", "Locale::setDefault('uk_UA');", "Locale::getDefault()"),
        arguments("a new variable", "putenv('TENANT=secret');", "getenv('TENANT')"),
        arguments(
            "a changed variable",
            "putenv('OXPHP_IT_INHERITED=x');",
            "getenv('OXPHP_IT_INHERITED')"),
        arguments(
            "a removed variable", "putenv('OXPHP_IT_INHERITED');", "getenv('OXPHP_IT_INHERITED')"),
        arguments("working directory", "chdir('/usr');", "getcwd() === '/usr'"),
        arguments(
            "a working directory that is gone",
            "mkdir($gone = sys_get_temp_dir() . '/' . uniqid()); chdir($gone); rmdir($gone);",
            "is_dir((string) getcwd())"),
        arguments("umask()", "umask(0137);", "umask()"),
        arguments("strtok()", "strtok('a secret of mine', ' ');", "@strtok(' ')"),
        arguments("json_last_error()", "json_decode('{');", "json_last_error()"),
        arguments("preg_last_error()", "preg_match('/a/u', \"\\xff\");", "preg_last_error()"),
        arguments(
            "libxml's errors",
            "libxml_use_internal_errors(true); simplexml_load_string('<secret');",
            "[count(libxml_get_errors()), libxml_use_internal_errors()]"),
        arguments(
            "libxml's last error",
            "@simplexml_load_string('<secret');",
            "libxml_get_last_error() !== false"),
        arguments(
            "libxml's entity loader",
            "libxml_set_external_entity_loader(fn () => null);",
            "libxml_get_external_entity_loader() !== null"),
        arguments(
            "date parser's errors",
            "date_create('secret');",
            "DateTime::getLastErrors() !== false"),
        arguments(
            "intl's last error", "MessageFormatter::create('en', '{');", "intl_get_error_code()"),
        arguments(
            "mysqli's connect error",
            "try { @new mysqli(socket: __DIR__ . '/none'); } catch (mysqli_sql_exception) {}",
            "mysqli_connect_errno()"),
        arguments(
            "mb_ereg_search()",
            "mb_ereg_search_init('secret', 's'); mb_ereg_search();",
            "[mb_ereg_search_getpos(), mb_ereg_search_getregs()]"),
        arguments(
            "mbstring's count of bad bytes",
            "mb_convert_encoding(\"\\xff\", 'UTF-16', 'UTF-8');",
            "mb_get_info('illegal_chars')"),
        arguments(
            "mb_substitute_character()",
            "mb_substitute_character(42);",
            "mb_substitute_character()"),
        arguments("mb_detect_order()", "mb_detect_order('SJIS');", "mb_detect_order()"),
        arguments("mb_http_output()", "mb_http_output('SJIS');", "mb_http_output()"),
        arguments(
            "default stream context",
            "stream_context_set_default(['http' => ['header' => 'Authorization: secret']]);",
            "stream_context_get_options(stream_context_get_default())"),
        arguments(
            "last opened directory",
            "opendir('/');",
            "(function () { try { return is_string(readdir()); } catch (TypeError) {} })()"),
        arguments("session_id()", "session_id('secret');", "session_id()"),
        arguments("session_name()", "session_name('OTHER');", "session_name()"),
        arguments(
            "session cookie", "session_set_cookie_params(77);", "session_get_cookie_params()"),
        arguments(
            "an open session",
            "session_start(); $_SESSION['user'] = 'ann';",
            "[session_status(), session_id(), $_SESSION ?? null]"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("states")
  void theNextRequestDoesNotSee(String what, String change, String reading) {
    String read = "var_export(" + reading + ");";
    String clean = app.run(read);

    Response changed = app.php(change + read).send();
    assertThat(changed.status()).isBetween(200, 299);
    assertThat(changed.text().strip()).as("%s within the request", what).isNotEqualTo(clean);
    assertThat(app.run(read)).as("%s in the next request", what).isEqualTo(clean);
  }

  /** The assert callback is the last thing that a request lets go of, and a cycle outlasts it. */
  @ParameterizedTest(name = "{0}")
  @MethodSource("states")
  @In.Standalone
  void norWhenTheLastDestructorChanged(String what, String change, String reading) {
    String read = "var_export(" + reading + ");";
    String clean = app.run(read);

    String destructed =
        app.run(
            """
            @assert_options(ASSERT_CALLBACK, new class {
                public $self;
                function __construct() { $this->self = $this; }
                function __destruct() { @(function () { %s %s })(); echo 'destructed'; }
            });"""
                .formatted(change, read));

    assertThat(destructed).endsWith("destructed");
    assertThat(app.run(read)).as("%s in the next request", what).isEqualTo(clean);
  }

  @Test
  void inputOfOneRequestIsGoneInTheNext() {
    String dump =
        """
        echo json_encode([
            $_GET, $_POST, $_COOKIE, $_REQUEST, file_get_contents('php://input'),
            filter_input(INPUT_GET, 'g'), filter_input(INPUT_POST, 'p'),
            filter_input(INPUT_COOKIE, 'c'), filter_input(INPUT_SERVER, 'HTTP_X_H'),
            $_SERVER['HTTP_X_H'] ?? null, getallheaders()['X-H'] ?? null,
            $_SERVER['PHP_AUTH_PW'] ?? null, $_SERVER['QUERY_STRING'],
        ]);""";
    String full =
        app.php(dump)
            .path("/?g=1")
            .form("p=2")
            .header("Cookie", "c=3")
            .header("X-H", "4")
            .header("Authorization", "Basic YTo1")
            .send()
            .ok();

    assertThat(full)
        .isEqualTo(
            """
            [{"g":"1"},{"p":"2"},{"c":"3"},{"g":"1","p":"2"},"p=2",\
            "1","2","3","4","4","4","5","g=1"]""");
    assertThat(app.run(dump))
        .isEqualTo("[[],[],[],[],\"\",null,null,null,null,null,null,null,\"\"]");
  }

  @Test
  void superglobalsFirstNamedInALaterRequestHoldEachRequestsOwnValues() {
    App fresh = deploy(Fixture.snippets(Mode.WORKER));
    fresh.php("echo 'names none';").path("/?n=0").send().ok();
    String late =
        """
        echo $_SERVER['QUERY_STRING'], ' ', $_REQUEST['n'], ' ', $_ENV['OXPHP_IT_INHERITED'];
        echo opcache_is_script_cached(__FILE__) ? ', cached' : '';""";

    for (int n = 1; n <= 3; n++) {
      assertThat(fresh.php(late).path("/?n=" + n).send().ok())
          .isEqualTo("n=%d %d from the server, cached", n, n);
    }
  }

  @Test
  void uploadsAreDeletedAndForgotten() {
    String file =
        app.php("is_uploaded_file($f = $_FILES['f']['tmp_name']) && is_file($f) && print $f;")
            .multipart(new Multipart().file("f", "a.txt", new byte[] {1}))
            .send()
            .ok();

    assertThat(file).startsWith("/");
    assertThat(app.run("echo json_encode([$_FILES, is_uploaded_file('%s')]);".formatted(file)))
        .isEqualTo("[[],false]");
    assertThat(Path.of(file)).doesNotExist();
  }

  @Test
  void openBuffersAreSentWithTheirOwnRequest() {
    assertThat(app.run("ob_start(fn ($text) => strtoupper($text)); echo 'first';"))
        .isEqualTo("FIRST");
    assertThat(app.run("echo 'second';")).isEqualTo("second");
  }

  @Test
  void rewriteVariablesOfAnEarlierRequestAreNotAdded() {
    app.run("output_add_rewrite_var('token', 'secret');");

    assertThat(app.run("output_add_rewrite_var('b', '2'); echo '<form></form>';"))
        .contains("name=\"b\"")
        .doesNotContain("secret");
  }

  @Test
  void statusAndHeadersAreNotSentAgain() {
    app.php("http_response_code(404); header('Content-Type: a/b'); setcookie('a', 'b');").send();

    Response next = app.php("echo 'next';").send();
    assertThat(next.ok()).isEqualTo("next");
    assertThat(next.header("Content-Type")).startsWith("text/html");
    assertThat(next.cookies()).isEmpty();
  }

  @Test
  void theHeaderCallbackRunsForItsOwnRequestOnly() {
    String register = "header_register_callback(fn () => header('X-Late: 1'));";

    assertThat(app.php(register).send().header("X-Late")).isEqualTo("1");
    assertThat(app.php("echo 'next';").send().header("X-Late")).isNull();
    app.run("echo 'headers have left'; " + register);
    assertThat(app.php("echo 'next';").send().header("X-Late")).isNull();
  }

  @Test
  void shutdownFunctionsRunOnce() {
    assertThat(app.run("register_shutdown_function(fn () => print 'bye');")).isEqualTo("bye");
    assertThat(app.run("echo 'next';")).isEqualTo("next");
  }

  @Test
  void tickFunctionsEndWithTheirRequest() {
    assertThat(app.run("declare(ticks=1); register_tick_function(fn () => print 'tick');"))
        .startsWith("tick");
    assertThat(app.run("declare(ticks=1); echo 'next';")).isEqualTo("next");
  }

  @Test
  void theStatCacheIsCleared() {
    Path file = Workspace.folder("stat").resolve("file");
    String size = "echo filesize('" + file + "');";

    Workspace.write(file, "1");
    assertThat(app.run(size)).isEqualTo("1");
    Workspace.write(file, "123");
    assertThat(app.run(size)).isEqualTo("3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mt_rand()",
        "rand()",
        "str_shuffle('abcdefghijklm')",
        "array_rand(range(0, 999), 3)"
      })
  void aSeedDoesNotMakeTheNextRequestPredictable(String draw) {
    String print = "echo json_encode([%s, %<s]);".formatted(draw);
    String predicted = app.run("mt_srand(42);" + print);
    assertThat(app.run("mt_srand(42);" + print)).isEqualTo(predicted);

    app.run("mt_srand(42);");
    assertThat(app.run(print)).isNotEqualTo(predicted);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exit;",
        "throw new Exception('on purpose');",
        "eval('class A { use on_purpose; }');"
      })
  void aRequestThatEndsEarlyIsResetToo(String ending) {
    allowInLog("on purpose", "on_purpose");
    String read =
        """
        echo json_encode([ob_get_level(), ini_get('precision'), getenv('TENANT'), headers_list(),
            session_id(), $_SESSION ?? null, error_get_last(), error_reporting(), $_GET]);""";
    String clean = app.run(read);

    app.php(
            """
            ob_start(); ini_set('precision', '3'); putenv('TENANT=a'); header('X-A: 1');
            session_start(); $_SESSION['a'] = 1; register_shutdown_function(fn () => print 'bye');
            @(function () { %s })();"""
                .formatted(ending))
        .path("/?a=1")
        .send();

    assertThat(app.run(read)).isEqualTo(clean);
  }
}
