package dev.oxphp.it.extensions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.oxphp.it.harness.Choice;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Under;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Those that need no server. */
class ExtensionsIT extends PhpTest {
  /** A locale that is not C, a catalogue of one word for some languages, and a SOAP service. */
  private static final String BOOTSTRAP =
      """
      function catalogue(string $path, string $word): void {
          $header = "Content-Type: text/plain; charset=UTF-8\\n";
          is_dir(dirname($path)) || mkdir(dirname($path), recursive: true);
          file_put_contents($path, pack('V*', 0x950412de, 0, 2, 28, 44, 0, 0, 0, 60, 5, 61,
              strlen($header), 67, strlen($word), 68 + strlen($header)) . "\\0hello\\0$header\\0$word\\0");
      }
      const WORDS = __DIR__ . '/words';
      if (!is_dir(WORDS)) {
          catalogue(WORDS . '/de/LC_MESSAGES/shop.mo', 'grüß');
          catalogue(WORDS . '/fr/LC_MESSAGES/shop.mo', 'salut');
          catalogue(WORDS . '/de/LC_MESSAGES/admin.mo', 'hallo');
          catalogue(WORDS . '/tenant/de/LC_MESSAGES/shop.mo', 'moin');
          symlink('/usr/lib/locale/C.utf8', WORDS . '/de_DE.UTF-8');
      }
      putenv('LOCPATH=' . WORDS);
      putenv('LANGUAGE');
      setlocale(LC_ALL, 'de_DE.UTF-8');
      if (function_exists('gettext')) {
          bindtextdomain('shop', WORDS);
          bindtextdomain('admin', WORDS);
          textdomain('shop');
      }

      class Calculator {
          public static int $alive = 0;
          public static WeakReference $server;
          public function __construct() { self::$alive++; }
          public function __destruct() { self::$alive--; }
          public function add(int $a, int $b): int { return $a + $b; }
          public function refuse(): void { self::$server->get()->fault('Server', 'refused'); }
          public function spin(): void { set_time_limit(1); while (true); }
          public function quit(): void { exit; }
          public function fail(): void { throw new Error('thrown'); }
          public static function serve(?string $request = null): void {
              $server = new SoapServer(null, ['uri' => 'urn:sums']);
              self::$server = WeakReference::create($server);
              $server->setObject(new self());
              $server->handle($request);
          }
      }
      if (OxPHP\\Server\\Worker::isWorkerMode()) {
          try { new SoapClient(__DIR__ . '/none.wsdl'); } catch (SoapFault) {}
      }
      """;

  ExtensionsIT() {
    super(Fixture.snippets(Mode.WORKER).bootstrap(BOOTSTRAP));
  }

  static Stream<Arguments> work() {
    return Stream.of(
        arguments(
            "echo bzdecompress(bzcompress('packed')), substr(bzcompress(''), 0, 3);", "packedBZh"),
        arguments(
            "echo jdtojulian(gregoriantojd(10, 15, 1582)), ' ', easter_days(2024);",
            "10/5/1582 10"),
        arguments("echo gmp_nextprime(gmp_init(2) ** 64);", "18446744073709551629"),
        arguments(
            """
            $hash = password_hash('secret', PASSWORD_ARGON2ID, ['memory_cost' => 64]);
            echo substr($hash, 0, 10), +password_verify('secret', $hash), +password_verify('', $hash);""",
            "$argon2id$10"),
        // The reference implementation's example, which has four lanes.
        arguments(
            """
            echo 'lanes', +password_verify('password',
                '$argon2i$v=19$m=65536,t=2,p=4$c29tZXNhbHQ$RdescudvJCsgt3ub+b+dWRWJTmaaJObG');""",
            "lanes1"),
        arguments(
            """
            $sheet = new DOMDocument();
            $sheet->loadXML('<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform"
                xmlns:php="http://php.net/xsl" xmlns:math="http://exslt.org/math">
                <output method="text"/><template match="/">
                <value-of select="php:functionString(&quot;strrev&quot;, math:max(//n))"/>
                </template></stylesheet>');
            $xsl = new XSLTProcessor();
            $xsl->registerPhpFunctions('strrev');
            $xsl->importStylesheet($sheet);
            echo $xsl->transformToXml(simplexml_load_string('<a><n>12</n><n>34</n></a>'));""",
            "43"),
        arguments(
            """
            $queue = msg_get_queue(0);
            msg_send($queue, 7, ['sent']);
            msg_receive($queue, 0, $type, 99, $message);
            msg_remove_queue($queue);
            echo $type, $message[0];""",
            "7sent"),
        arguments(
            """
            $memory = shm_attach(0);
            shm_put_var($memory, 1, ['kept']);
            echo shm_get_var($memory, 1)[0];
            shm_remove($memory);""",
            "kept"),
        arguments(
            """
            echo (new class (null, ['location' => 'none', 'uri' => 'urn:sums']) extends SoapClient {
                public function __doRequest($request, $location, $action, $version, $oneWay = false): string {
                    ob_start();
                    Calculator::serve($request);
                    header_remove();
                    return ob_get_clean();
                }
            })->add(40, 2);""",
            "42"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("work")
  @Under.Both
  void itDoesItsWork(String code, String result) {
    assertThat(app.run(code)).isEqualTo(result);
  }

  @Test
  void ftpUploadsAFile() throws IOException {
    try (FtpPeer peer = new FtpPeer()) {
      String code =
          """
          $ftp = ftp_connect('127.0.0.1', %d);
          ftp_login($ftp, 'anna', 'secret');
          ftp_pasv($ftp, true);
          echo +ftp_fput($ftp, 'a.txt', fopen('data:,sent', 'r')), +function_exists('ftp_ssl_connect');"""
              .formatted(peer.port());
      var upload = app.php(code).sendAsync();

      assertThat(peer.receive()).isEqualTo("STOR a.txt: sent");
      assertThat(upload.join().ok()).isEqualTo("11");
    }
  }

  static Stream<Choice> choices() {
    String isFirstOfSeed = "gmp_random_bits(64) == (gmp_random_seed(1) ?? gmp_random_bits(64))";
    return Stream.of(
        new Choice("textdomain('admin');", "_('hello')", "grüß", "hallo"),
        new Choice("bindtextdomain('shop', WORDS . '/tenant');", "_('hello')", "grüß", "moin"),
        new Choice("putenv('LANGUAGE=fr');", "_('hello')", "grüß", "salut"),
        new Choice("setlocale(LC_ALL, 'C');", "_('hello')", "grüß", "hello"),
        new Choice(
            "bind_textdomain_codeset('shop', 'ISO-8859-1');",
            "strlen(_('hello')), bind_textdomain_codeset('shop', null) === false ? '' : ' bound'",
            "6",
            "4 bound"),
        new Choice("gmp_random_seed(1);", "+(" + isFirstOfSeed + "), gmp_random_seed(1)", "0", "1"),
        new Choice("use_soap_error_handler(true);", "+use_soap_error_handler(true)", "0", "1"));
  }

  @ParameterizedTest
  @MethodSource("choices")
  @Under.Processes // As gettext needs.
  void aChoiceIsItsRequestsOwn(Choice choice) {
    choice.endsWithItsRequest(app);
    choice.followsItsRequest(app);
  }

  @Test
  @Under.Processes
  void gettextForgetsInTraditionalModeToo() {
    new Choice(
            "textdomain('shop'); bindtextdomain('shop', '/var');",
            "textdomain(null), +(bindtextdomain('shop', null) === '/var')",
            "messages0",
            "shop1")
        .endsWithItsRequest(shared(Fixture.snippets(Mode.TRADITIONAL)));
  }

  private Response callService(String body) {
    String envelope =
        "<Envelope xmlns='http://schemas.xmlsoap.org/soap/envelope/'><Body>%s</Body></Envelope>";
    return app.php("Calculator::serve();").body("text/xml", envelope.formatted(body)).send();
  }

  @Test
  @Under.Both
  void aSoapServersFaultEndsItsRequestAndNothingElse() {
    String state =
        "echo OxPHP\\Server\\Worker::current()->startTime(), ' ', Calculator::$alive, +use_soap_error_handler(false);";
    String before = app.run(state);

    Response unreadable = callService("<");
    Response refused = callService("<refuse/>");

    assertThat(unreadable.status()).isEqualTo(500);
    assertThat(unreadable.text()).contains("<faultstring>Bad Request</faultstring>");
    assertThat(refused.text()).contains("<faultstring>refused</faultstring>");
    assertThat(app.run(state)).isEqualTo(before).endsWith("0");
    assertThat(callService("<add><a>40</a><b>2</b></add>").ok()).contains(">42</return>");
  }

  @ParameterizedTest
  @CsvSource({"spin, 504", "quit, 200", "fail, 500", "unknown, 500"})
  void aSoapCallThatIsCutShortLeavesNothingToTheNext(String method, int status) {
    allowInLog("Maximum execution time", "Function 'unknown' doesn't exist");

    assertThat(callService("<" + method + "/>").status()).isEqualTo(status);

    String left =
        """
        echo +(isset(Calculator::$server) && Calculator::$server->get());
        echo +use_soap_error_handler(false), ob_get_level();""";
    assertThat(app.run(left)).isEqualTo("000");
    assertThat(callService("<add><a>40</a><b>2</b></add>").ok()).contains(">42</return>");
  }

  @Test
  @Under.Both
  void aSoapClientsFaultIsNotItsNeighbours() {
    String fault =
        "try { new SoapClient(__DIR__ . '/none.wsdl'); } catch (SoapFault $f) { echo $f->faultcode; }";

    new Choice(fault, "+gc_status()['protected']", "0", "WSDL0").followsItsRequest(app);
  }

  @Test
  void aSemaphoreIsWaitedForBesideItsHolderAndEndsWithItsRequest() {
    app.run("$outer = sem_get(0);");
    Latch latch = new Latch();
    Latch waiting = Latch.marker();
    var holder = app.hold(latch, "sem_acquire($outer);" + latch.suspending());
    assertThat(app.run("echo +sem_acquire($outer, true);")).isEqualTo("0");
    var waiter = app.hold(waiting, waiting.php() + "echo +sem_acquire($outer);");

    latch.open();

    holder.join().ok();
    assertThat(waiter.join().ok()).isEqualTo("1");
    assertThat(app.run("echo +sem_acquire($outer, true); sem_remove($outer);")).isEqualTo("1");
  }

  @Test
  @Under.Threads
  void threadsGetNoneThatKeepsStateForAProcess() {
    assertThat(app.run("echo implode(' ', get_loaded_extensions());").split(" "))
        .contains("redis", "pgsql")
        .doesNotContain("apcu", "gettext", "ldap");
  }
}
