package dev.oxphp.it.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.MariaDb;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Postgres;
import dev.oxphp.it.harness.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What the next user of a pool's one connection finds. {@code DataSourceIT} has WildFly's pool. */
class PoolsIT extends PhpTest {
  private static final Path POSTGRES = Workspace.jarOf(org.postgresql.Driver.class);
  private static final Path MARIADB = Workspace.jarOf(org.mariadb.jdbc.Driver.class);
  private static final String INIT_SQL = "set app.region = 'north'";
  private static final String REGION = "select current_setting('app.region') || pg_backend_pid()";

  private static Fixture using(String name) {
    return Fixture.snippets(Mode.WORKER)
        .set("JAKARTA_DATASOURCES", name)
        .bootstrap(
            "$outer = fn ($sql) => (new PDO('jakarta:%s'))->query($sql)->fetchColumn();"
                .formatted(name));
  }

  private static String query(App app, String sql) {
    return app.run("echo $outer(\"%s\");".formatted(sql));
  }

  private static Fixture defining(
      Path driver, String type, String url, String user, String initSql) {
    return using("java:app/shop")
        .copy("WEB-INF/lib/driver.jar", driver)
        .webXml(
            """
            <data-source>
              <name>java:app/shop</name><class-name>%s</class-name><url>%s</url>
              <user>%s</user><password>test</password>
              <property><name>fish.payara.init-sql</name><value>%s</value></property>
              <property><name>onConnect</name><value>%4$s</value></property>
              <max-pool-size>1</max-pool-size><min-pool-size>1</min-pool-size>
            </data-source>"""
                .formatted(type, url, user, initSql));
  }

  private static Fixture inTomcat(Path driver, String attributes) {
    return using("java:comp/env/shop")
        .copy("WEB-INF/lib/driver.jar", driver)
        .webFile(
            "META-INF/context.xml",
            "<Context><Resource name='shop' %s/></Context>".formatted(attributes));
  }

  private static String urlOf(Postgres database) {
    return "jdbc:postgresql://127.0.0.1:%s/postgres"
        .formatted(database.connectionString().replaceAll(".*port=", ""));
  }

  /** The driver takes it for MySQL, whose sessions it can't reset. */
  private static String urlOf(MariaDb database) {
    return "jdbc:mariadb://127.0.0.1:%d/test?useMysqlMetadata=true".formatted(database.port());
  }

  private void assertThatEachRequestHasANewSession(Fixture fixture) {
    App app = deploy(fixture);
    query(app, "create table note (body text)");
    query(app, "create trigger who before insert on note for each row set @who = new.body");
    for (int i = 0; i < 3; i++) {
      query(app, "insert into note values ('anna')");
      assertThat(query(app, "select concat(count(*), ifnull(@who, '')) from note"))
          .isEqualTo("" + (i + 1));
    }
    assertThat(app.log().lines("marked as broken")).isEmpty();
    undeploy(app);
  }

  @Test
  @In.Payara
  @In.Liberty
  void whatThePoolsOwnSqlSetOutlastsTheReset() {
    try (Postgres database = Postgres.start()) {
      App app =
          deploy(
              defining(
                  POSTGRES,
                  "org.postgresql.ds.PGSimpleDataSource",
                  urlOf(database),
                  "postgres",
                  INIT_SQL));
      String first = query(app, REGION);

      query(app, "set app.region = 'west'");

      assertThat(query(app, REGION)).startsWith("north").isEqualTo(first);
      undeploy(app);
    }
  }

  @Test
  @In.Payara
  @In.Liberty
  void aContainersPoolReplacesASessionThatCannotBeReset() {
    try (MariaDb database = MariaDb.start()) {
      assertThatEachRequestHasANewSession(
          defining(MARIADB, "org.mariadb.jdbc.MariaDbDataSource", urlOf(database), "test", "do 1"));
    }
  }

  @Test
  @In.Tomcat11
  void tomcatsPoolReplacesASessionThatCannotBeReset() {
    try (MariaDb database = MariaDb.start()) {
      assertThatEachRequestHasANewSession(
          inTomcat(
              MARIADB,
              """
              type='javax.sql.DataSource' driverClassName='org.mariadb.jdbc.Driver' url='%s'
              username='test' password='test' maxTotal='1' closeMethod='close'"""
                  .formatted(urlOf(database))));
    }
  }

  @Test
  @In.Spring
  void hikariReplacesASessionThatCannotBeReset() {
    try (MariaDb database = MariaDb.start()) {
      assertThatEachRequestHasANewSession(
          using("dataSource")
              .copy("BOOT-INF/lib/driver.jar", MARIADB)
              .spring(
                  "jdbc unpacked",
                  """
                  spring.datasource:
                    url: %s
                    username: test
                    password: test
                    hikari.maximum-pool-size: 1"""
                      .formatted(urlOf(database))));
    }
  }
}
