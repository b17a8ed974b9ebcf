package dev.oxphp.it.extensions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Choice;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.OpenLdap;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Postgres;
import dev.oxphp.it.harness.Under;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** pgsql and ldap, against PostgreSQL and OpenLDAP. */
@Under.Processes // As ldap needs.
class ExtensionServersIT extends PhpTest {
  private Postgres postgres;
  private OpenLdap directory;
  private Fixture fixture;

  @BeforeAll
  void startTheServers() {
    postgres = Postgres.start();
    directory = OpenLdap.start();
    String bootstrap =
        """
        const DB = '%s', LDAP = '%s', CERTIFICATE = '%s';
        function value(PgSql\\Connection|string ...$linkAndQuery): string {
            return pg_fetch_result(@pg_query(...$linkAndQuery), 0, 0);
        }
        function bound(): ?LDAP\\Connection {
            $link = ldap_connect(LDAP);
            return @ldap_bind($link, 'cn=admin,o=test', 'test') ? $link : null;
        }
        function option(int $option): string {
            return ldap_get_option(ldap_connect(), $option, $value) ? json_encode($value) : 'unset';
        }
        pg_query(pg_connect(DB . ' application_name=boot'), 'create table if not exists notes (note text)');
        ldap_set_option(null, LDAP_OPT_PROTOCOL_VERSION, 3);
        """
            .formatted(postgres.connectionString(), directory.uri(), directory.certificate());
    fixture =
        Fixture.snippets(Mode.WORKER).bootstrap(bootstrap).file("php.ini", "hard_timeout = 1");
  }

  @BeforeEach
  void deployOnce() {
    app = shared(fixture);
  }

  @AfterAll
  void stopTheServers() {
    postgres.close();
    directory.close();
  }

  @Test
  void pgsqlStoresARow() {
    app.run("pg_query_params(pg_connect(DB), 'insert into notes values ($1)', [\"it's\"]);");

    assertThat(app.run("echo value(pg_connect(DB), \"select * from notes where note ~ 'it'\");"))
        .isEqualTo("it's");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg_connect(DB)", "pg_pconnect(DB)"})
  void aTransactionIsItsRequestsOwn(String connect) {
    Choice open =
        new Choice(
            "$link = %s; pg_query($link, \"begin; insert into notes values ('open')\");"
                .formatted(connect),
            "value(%s, \"select count(*) from notes where note = 'open'\")"
                .formatted(connect.contains("pconnect") ? "$link ?? " + connect : connect),
            "0",
            "1");

    open.endsWithItsRequest(app);
    open.followsItsRequest(app);
  }

  @Test
  void aPersistentConnectionLastsAndAPlainOneDoesNot() {
    String persistent = "echo pg_get_pid(pg_pconnect(DB));";
    String plain = "echo pg_get_pid(pg_connect(DB));";

    assertThat(app.run(persistent)).isEqualTo(app.run(persistent));
    assertThat(app.run(plain)).isNotEqualTo(app.run(plain));
  }

  @Test
  void aLinkThatANeighbourClosedIsNotGivenOutAgain() {
    Latch latch = new Latch();
    var opener =
        app.hold(
            latch,
            "$outer = pg_connect(DB);"
                + latch.suspending()
                + "echo value(pg_connect(DB), 'select 1');");

    app.run("pg_close($outer); $outer = null;");
    latch.open();

    assertThat(opener.join().ok()).isEqualTo("1");
  }

  @Test
  void aQueryThatOutlastsTheTimeLimitCostsOnlyItsWorker() {
    allowInLog("killed");

    assertThat(app.php("set_time_limit(1); value('select pg_sleep(600)');").send().status())
        .isEqualTo(504);

    assertThat(app.run("echo value('select 1');")).isEqualTo("1");
  }

  @Test
  void ldapAddsAnEntryAndFindsIt() {
    String code =
        """
        ldap_set_option(null, LDAP_OPT_X_TLS_CACERTFILE, CERTIFICATE);
        ldap_add($link = bound(), 'o=test', ['objectClass' => 'organization', 'l' => 'Kyiv']);
        echo ldap_get_entries($link, ldap_search($link, 'o=test', '(l=k*)'))[0]['l'][0];""";

    assertThat(app.run(code)).isEqualTo("Kyiv");
  }

  static Stream<Choice> choices() {
    return Stream.of(
        new Choice(
            "pg_connect(DB . ' application_name=mine');",
            "value('show application_name')",
            "boot",
            "mine"),
        ldap("X_TLS_CACERTFILE", "CERTIFICATE", "+!!bound()", "0", "1"),
        ldap("X_TLS_REQUIRE_CERT", "LDAP_OPT_X_TLS_NEVER", "+!!bound()", "0", "1"),
        ldap("PROTOCOL_VERSION", "2", "option(LDAP_OPT_PROTOCOL_VERSION)", "3", "2"),
        ldap("REFERRALS", "false", "+!!option(LDAP_OPT_REFERRALS)", "1", "0"),
        ldap("NETWORK_TIMEOUT", "7", "option(LDAP_OPT_NETWORK_TIMEOUT)", "unset", "7"),
        ldap("HOST_NAME", "'127.0.0.1:1'", "+(option(LDAP_OPT_HOST_NAME)[1] === '1')", "0", "1"));
  }

  private static Choice ldap(
      String option, String value, String reading, String usual, String changed) {
    String change = "ldap_set_option(null, LDAP_OPT_%s, %s);".formatted(option, value);
    return new Choice(change, reading, usual, changed);
  }

  @ParameterizedTest
  @MethodSource("choices")
  void aChoiceIsItsRequestsOwn(Choice choice) {
    choice.endsWithItsRequest(app);
    choice.followsItsRequest(app);
  }
}
