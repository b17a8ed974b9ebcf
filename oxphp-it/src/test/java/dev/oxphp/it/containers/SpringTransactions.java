package dev.oxphp.it.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.App;
import java.util.List;

/** What must hold under each of Spring's transaction managers. The pool has one connection. */
final class SpringTransactions {
  private static final String PDO =
      """
      use OxPHP\\Jakarta\\{Bean, Transaction};
      $pdo = new PDO('jakarta:dataSource');
      """;
  private static final String BOTH =
      "$pdo->exec(\"insert into line values ('php')\"); Bean::named('ledger')->write('java');";

  private SpringTransactions() {}

  static void bothRowsOrNeither(App app) {
    assertThat(rowsAfter(app, "Transaction::run(function () use ($pdo) { " + BOTH + " });"))
        .isEqualTo("java php");
    for (String ending :
        List.of(
            "throw new Exception();",
            "exit;",
            "try { Bean::named('ledger')->write('bad'); } catch (Exception) {}")) {
      assertThat(
              rowsAfter(
                  app,
                  "try { Transaction::run(function () use ($pdo) { %s %s }); echo 'committed'; } catch (Exception) {}"
                      .formatted(BOTH, ending)))
          .as(ending)
          .isEmpty();
    }
    assertThat(
            rowsAfter(
                app,
                "Bean::named('ledger')->write('own'); try { Bean::named('ledger')->write('bad'); } catch (Exception) {}"))
        .isEqualTo("own");
    assertThat(
            rowsAfter(
                app,
                """
                try { Bean::named('careless')->write('open'); } catch (Exception $e) { echo $e->getMessage(); }
                Bean::named('ledger')->write('!');"""))
        .contains("left a transaction open")
        .endsWith("Transaction::run()!");
  }

  static void theSessionIsResetAfterwards(App app) {
    assertThat(
            app.run(
                PDO
                    + """
        Transaction::run(fn () => $pdo->exec("set @mine = 'private'"));
        echo $pdo->query('select @mine')->fetchColumn();"""))
        .isEqualTo("private");
    assertThat(app.run(PDO + "echo $pdo->query('select @mine')->fetchColumn();")).isEmpty();
  }

  private static String rowsAfter(App app, String code) {
    return app.run(PDO + code)
        + app.run(
            PDO
                + """
        echo implode(' ', $pdo->query('select text from line order by text')->fetchAll(PDO::FETCH_COLUMN));
        $pdo->exec('delete from line');""");
  }
}
