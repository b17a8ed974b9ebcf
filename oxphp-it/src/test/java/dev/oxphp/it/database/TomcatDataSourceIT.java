package dev.oxphp.it.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Fixture;
import dev.oxphp.it.harness.In;
import dev.oxphp.it.harness.Mode;
import dev.oxphp.it.harness.PhpTest;
import dev.oxphp.it.harness.Workspace;
import org.h2.Driver;
import org.junit.jupiter.api.Test;

/** A pool of one connection in a container with no CDI or JTA, and in traditional mode. */
@In.Tomcat
class TomcatDataSourceIT extends PhpTest {
  private static final String CONTEXT =
      """
      <Context>
        <Resource name='jdbc/shop' type='javax.sql.DataSource' driverClassName='org.h2.Driver'
          url='jdbc:h2:mem:shop;DB_CLOSE_ON_EXIT=FALSE' maxTotal='1' maxWaitMillis='60000'
          defaultAutoCommit='false' closeMethod='close'/>
      </Context>""";
  private static final String PDO =
      "$pdo = new PDO('jakarta:java:comp/env/jdbc/shop', options: [PDO::ATTR_PERSISTENT => true]);";

  TomcatDataSourceIT() {
    super(
        Fixture.snippets(Mode.TRADITIONAL)
            .copy("WEB-INF/lib/h2.jar", Workspace.jarOf(Driver.class))
            .copy(
                "META-INF/context.xml",
                Workspace.write(Workspace.folder("context").resolve("context.xml"), CONTEXT))
            .set("JAKARTA_DATASOURCES", "java:comp/env/jdbc/shop")
            .set("JAKARTA_SPOOL_MIB", "8")
            .bootstrap("require '%s/helpers.php';".formatted(DatabaseTests.PHP)));
  }

  @Test
  void aPersistentPdoLeavesNothingToTheNextRequest() {
    app.run(
        PDO
            + """
            $pdo->exec("create table note (body varchar); set @who = 'anna'");
            note($pdo, 'kept');
            $pdo->beginTransaction();
            note($pdo, 'left open');""");

    assertThat(
            app.run(PDO + "show($pdo->inTransaction(), bodies($pdo), one($pdo, 'select @who'));"))
        .isEqualTo("false [\"kept\"] null\n");
  }

  @Test
  void whatTheSpoolCannotHoldFailsAsAWhole() {
    String code =
        """
        $rows = fn ($count) => $pdo->query("select repeat('x', 1000) from system_range(1, $count)");
        show(thrown(fn () => $rows(3000)), state(fn () => one($pdo, 'select ?', [str_repeat('x', 3 << 20)])));
        for ($i = 0; $i < 8; $i++) { $rows(1500)->fetch(); }
        show(count($rows(1500)->fetchAll()));""";

    assertThat(app.run(PDO + code)).contains("53100", "JAKARTA_SPOOL_MIB 53100").endsWith("1500\n");
  }

  @Test
  void aTransactionNeedsJta() {
    assertThat(app.run("echo thrown(fn () => tx(fn () => print 'ran'));"))
        .startsWith("TransactionException: The transaction can't begin: this server has no JTA");
  }
}
