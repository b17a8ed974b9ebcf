package dev.oxphp.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Choice;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.harness.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a request chooses or causes is its own, also while it is suspended. */
@Under.Both
class ChoicesIT extends PhpTest {
  private static final String BOOTSTRAP =
      """
      date_default_timezone_set('Europe/Kyiv');
      mb_internal_encoding('ISO-8859-5');
      setlocale(LC_TIME, 'C.UTF-8');
      putenv('TMPDIR=/var/tmp');
      sys_get_temp_dir();
      openssl_pkey_get_public('none');
      posix_access('/none');
      """;

  ChoicesIT() {
    super(Fixture.snippets(Mode.WORKER).bootstrap(BOOTSTRAP));
  }

  static Stream<Choice> choices() {
    String accent = "iconv('UTF-8', 'ASCII//TRANSLIT', \"\\u{e9}\")";
    return Stream.of(
        new Choice("date_default_timezone_set('Asia/Tokyo');", "date('P', 0)", "+03:00", "+09:00"),
        new Choice("mb_internal_encoding('UTF-16');", "mb_strlen('abcd')", "4", "2"),
        new Choice("mb_language('ja');", "mb_language()", "neutral", "Japanese"),
        new Choice("setlocale(LC_ALL, 'C');", "setlocale(LC_TIME, 0)", "C.UTF-8", "C"),
        new Choice("setlocale(LC_ALL, 'C.UTF-8');", "setlocale(LC_NUMERIC, 0)", "C", "C.UTF-8"),
        new Choice("setlocale(LC_CTYPE, 'C');", accent, "e", "?"),
        new Choice("setlocale(LC_CTYPE, 'C');", "strlen(escapeshellarg(\"\\u{e9}\"))", "4", "2"),
        new Choice("putenv('TMPDIR=/mine');", "sys_get_temp_dir()", "/var/tmp", "/mine"),
        new Choice("openssl_pkey_get_public('none');", "+!!openssl_error_string()", "0", "1"),
        new Choice("posix_access('/none');", "posix_get_last_error()", "0", "2"),
        new Choice(
            "@socket_connect(socket_create(AF_UNIX, SOCK_STREAM, 0), '/none/socket');",
            "socket_last_error()",
            "0",
            "2"),
        new Choice(
            "MessageFormatter::create('en', '{');",
            "intl_error_name(intl_get_error_code())",
            "U_ZERO_ERROR",
            "U_UNMATCHED_BRACES"),
        new Choice(
            "ini_set('fiber.stack_size', '1');",
            "(function () { try { (new Fiber('time'))->start(); return 'runs'; } catch (Exception) {} })()",
            "runs",
            ""),
        new Choice("gc_disable();", "+gc_enabled()", "1", "0"),
        new Choice(
            "ini_set('pcre.jit', '0'); ini_set('pcre.backtrack_limit', '1');",
            "json_encode(preg_match('/(*NO_JIT)(a|b)+?c/', 'ababc'))",
            "1",
            "false"),
        new Choice(
            "ini_set('zend.exception_string_param_max_len', '99');",
            "+(ini_get('zend.exception_string_param_max_len') === '99')",
            "0",
            "1"),
        new Choice(
            "ini_set('exif.encode_unicode', 'UTF-8');",
            "ini_get('exif.encode_unicode')",
            "ISO-8859-15",
            "UTF-8"));
  }

  @ParameterizedTest
  @MethodSource("choices")
  void itEndsWithItsRequest(Choice choice) {
    choice.endsWithItsRequest(app);
  }

  @ParameterizedTest
  @MethodSource("choices")
  void itFollowsItsRequest(Choice choice) {
    choice.followsItsRequest(app);
  }

  @Test
  void aStackSizeThatARequestSetIsNotThatOfItsNeighboursFiber() {
    app.run("OxPHP\\Server\\Worker::current()->scheduleExit();"); // The next has no spare fiber.
    Latch latch = new Latch();
    var held = app.hold(latch, "ini_set('fiber.stack_size', '1');" + latch.suspending());

    int neighbour = app.php("").send().status();
    latch.open();

    assertThat(neighbour).isEqualTo(200);
    held.join().ok();
  }

  @Test
  @Under.Processes
  void theManualSaysWhatIsDoneAboutEachBundledExtension() throws IOException {
    String page = Files.readString(Workspace.CHECKOUT.resolve("docs/extension-state.adoc"));
    Stream<String> listed =
        Pattern.compile("\n\n\\|`([^`]+)`\n").matcher(page).results().map(row -> row.group(1));

    assertThat(listed)
        .containsExactlyInAnyOrder(app.run("echo join(',', get_loaded_extensions());").split(","));
  }
}
