package dev.oxphp.it.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.beans.Journal;
import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Isolation;
import dev.oxphp.it.harness.MariaDb;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Postgres;
import dev.oxphp.it.harness.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The {@code jakarta:} PDO driver and {@code Transaction::run()}, on one worker.
 *
 * <p>Most pools have one connection. So every test meets what the last one left on it, and fails if
 * a request keeps it or needs two. The driver takes "My" for MySQL, whose sessions it can't reset.
 */
@In.WildFly
class DataSourceIT extends PhpTest implements DriverTests, SessionTests, TransactionTests {
  private static final Path EXAMPLE = Workspace.CHECKOUT.resolve("src-php/examples/jakarta");

  /** As a DataSource of standalone.xml is by default. */
  private static final String USUAL = "tracking='false'";

  private static Postgres postgres;
  private static MariaDb mariaDb;
  private static Fixture fixture;

  @BeforeEach
  void deployOnce() {
    if (fixture == null) {
      CompletableFuture<MariaDb> starting = CompletableFuture.supplyAsync(MariaDb::start);
      try {
        postgres = Postgres.start();
      } finally {
        mariaDb = starting.join();
      }
      fixture = fixture();
    }
    allowInLog("database \"late\" does not exist");
    app = shared(fixture);
  }

  @AfterAll
  void endTheDatabases() {
    if (app != null) {
      undeploy(app);
    }
    if (postgres != null) {
      postgres.close();
    }
    if (mariaDb != null) {
      mariaDb.close();
    }
  }

  private static String source(String name, String url, int size, int waitMillis, String flags) {
    String initSql =
        switch (url.split(":", -1)[1]) {
          case "h2" -> "set @pool = 'own'";
          case "mariadb" -> "set @pool = 'own', lock_wait_timeout = 77";
          default -> "set lock_timeout = '77s'; set app.region = 'north' -- of all nodes";
        };
    return source(name, url, size, waitMillis, flags, initSql);
  }

  private static String source(
      String name, String url, int size, int waitMillis, String flags, String initSql) {
    String driver = url.split(":", -1)[1];
    return """
        <datasource jndi-name='java:/jdbc/%s' pool-name='%1$s' %s>
          <connection-url>%s</connection-url>
          <driver>%s</driver>
          <new-connection-sql>%s</new-connection-sql>
          <security><user-name>%s</user-name><password>test</password></security>
          <pool><max-pool-size>%d</max-pool-size></pool>
          <timeout><blocking-timeout-millis>%d</blocking-timeout-millis></timeout>
        </datasource>"""
        .formatted(
            name,
            flags,
            url,
            driver.equals("h2") ? driver : driver + ".jar",
            initSql,
            driver.equals("mariadb") ? "test" : "postgres",
            size,
            waitMillis);
  }

  private static String xaSource(String name, String url, String driver, String type) {
    return """
        <xa-datasource jndi-name='java:/jdbc/%s' pool-name='%1$s'>
          <xa-datasource-property name='URL'>%s</xa-datasource-property>
          <driver>%s</driver>
          <xa-datasource-class>%s</xa-datasource-class>
          <security><user-name>postgres</user-name><password>test</password></security>
          <xa-pool><max-pool-size>2</max-pool-size></xa-pool>
        </xa-datasource>"""
        .formatted(name, url, driver, type);
  }

  private static Fixture fixture() {
    String pg =
        "jdbc:postgresql://127.0.0.1:%s/postgres"
            .formatted(postgres.connectionString().replaceAll(".*port=(\\d+).*", "$1"));
    String h2 = "jdbc:h2:mem:pdo";
    String maria = "jdbc:mariadb://127.0.0.1:%d/test".formatted(mariaDb.port());
    String limits =
        "set app.tenant = 'blue'; set session authorization pg_monitor;"
            + " set role pg_read_all_stats; create temp table scratch (a int)";
    String sources =
        source("H2", h2, 1, 60_000, USUAL)
            + source("Pg", pg, 1, 60_000, USUAL)
            + source("Many", pg, 8, 60_000, USUAL)
            + source("Late", pg.replace("/postgres", "/late"), 1, 60_000, USUAL)
            + source("Scarce", h2, 1, 100, USUAL)
            + source("Plain", h2, 1, 60_000, "jta='false'")
            + source("Tracked", pg, 1, 60_000, "tracking='true'")
            + source("Unset", pg, 1, 60_000, "")
            + source("Limited", pg, 1, 60_000, USUAL, limits)
            + source("Maria", maria + "?allowMultiQueries=true", 1, 60_000, USUAL)
            + source("My", maria + "?useMysqlMetadata=true", 1, 60_000, "")
            + xaSource("XaPg", pg, "postgresql.jar", "org.postgresql.xa.PGXADataSource")
            + xaSource("XaH2", h2, "h2", "org.h2.jdbcx.JdbcDataSource");
    Fixture made =
        Fixture.snippets(Mode.WORKER)
            .java(Journal.class)
            .copy(
                "WEB-INF/test-ds.xml",
                Workspace.write(
                    Workspace.folder("sources").resolve("ds.xml"),
                    "<datasources xmlns='http://www.jboss.org/ironjacamar/schema'>%s</datasources>"
                        .formatted(sources)))
            .set("RUNTIME_HOOKS", "all")
            .set("JAKARTA_SPOOL_MIB", "8192")
            .set(
                "JAKARTA_DATASOURCES",
                "java:/jdbc/H2, java:/jdbc/Pg,java:/jdbc/Many,java:/jdbc/Scarce,java:/jdbc/Plain,"
                    + "java:/jdbc/Tracked,java:/jdbc/Unset,java:/jdbc/Limited,java:/jdbc/Maria,"
                    + "java:/jdbc/My,java:/jdbc/XaPg,java:/jdbc/XaH2,"
                    + "java:/jdbc/Late,java:/jdbc/Missing,java:comp/BeanManager,java:jboss/datasources/ExampleDS")
            .bootstrap(
                """
                require '%s/helpers.php';
                require '%s/src/main/webapp/WEB-INF/php/reviews.php';
                $outer = ['shop' => openDatabase(), 'pdo' => $pdo = db('Many')];
                $pdo->exec("set app.from_boot = 'kept'");
                $outer['series'] = $pdo->prepare('select n from generate_series(?::int, ?::int) n');
                $outer['pair'] = $pdo->prepare("select convert_from(:greeting, 'utf8') || ' ' || :who");
                $outer['pair']->bindValue('greeting', fopen('data:,hello', 'r'), PDO::PARAM_LOB);
                OxPHP\\Jakarta\\Service::expose('script', new class {
                    function run(string $code) { return (string) eval($code); }
                });
                """
                    .formatted(PHP, EXAMPLE));
    for (String file :
        List.of(
            "example/shop/Loyalty.class",
            "example/shop/Reward.class",
            "META-INF/persistence.xml")) {
      made = made.copy("WEB-INF/classes/" + file, EXAMPLE.resolve("target/classes/" + file));
    }
    return made;
  }

  @Override
  public App app() {
    return app;
  }

  @Override
  public void allow(String... texts) {
    allowInLog(texts);
  }

  @ParameterizedTest
  @MethodSource("dev.oxphp.it.harness.Isolation#chosenOrBoth")
  void transactionsWorkUnderEitherIsolation(Isolation isolation) {
    App own =
        deploy(
            Fixture.snippets(Mode.WORKER)
                .under(isolation)
                .set("JAKARTA_DATASOURCES", "java:/jdbc/Pg")
                .bootstrap("require_once '%s/helpers.php'; $outer = notes('Pg');".formatted(PHP)));

    own.run("tx(fn () => note($outer, 'saved'));");
    own.run("tx(function () use ($outer) { note($outer, 'half'); exit; });");

    assertThat(own.run("show(bodies($outer));")).isEqualTo("[\"saved\"]\n");
  }
}
