package dev.oxphp.it.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Await;
import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Under;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code Transaction::run()}. */
interface TransactionTests extends DatabaseTests {
  @Test
  default void aDatabaseThatIsDownHoldsUpOnlyTheTransactionsThatUseIt() {
    String code =
        """
        $pdo = db('Pg');
        $use = fn () => tx(fn () => one(db('Late'), 'select 1'));
        show(state($use), tx(fn () => one($pdo, 'select 1')));
        $pdo->exec('create database late');
        show(tx(fn () => one($pdo, "select count(*) from pg_stat_activity where datname = 'late'
            and backend_type = 'client backend'")));
        show(state($use), $use());""";

    assertThat(lines(code)).containsExactly("08001 1", "0", "succeeded 1");
  }

  /** The example's own function, inside a transaction that then ends in each way. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 | 200 | return;",
        "0 | 500 | throw new Exception('intended');",
        "0 | 200 | exit;",
        "0 | 500 | eval('class Intended implements Countable {}');",
        "0 | 500 | ini_set('memory_limit', '16M'); for ($all = [];;) { $all[] = str_repeat('x', 9999); }",
        "0 | 504 | set_time_limit(1); for (;;);",
        "0 | 504 | set_time_limit(1); one($shop, 'select sum(rand()) from system_range(1, 100000000000)');",
        "0 | 500 | thrown(journal()->refuse(...));",
        "0 | 500 | $loyalty->reward(1 << 40, 'other'); $shop->exec('insert into reward (review, points) values (1099511627776, 0)');"
      })
  default void aReviewAndItsRewardAreBothSavedOrNeither(int saved, int status, String ending) {
    saveReviewAndEnd(saved, status, ending);
  }

  @ParameterizedTest
  @Under.Processes
  @ValueSource(ints = {9, 11})
  default void aCrashSavesNeither(int signal) {
    saveReviewAndEnd(0, 502, "posix_kill(getmypid(), %d);".formatted(signal));
  }

  private void saveReviewAndEnd(int saved, int status, String ending) {
    allow("intended", "Intended", "Allowed memory", "Maximum execution time", "process died");
    allow("TransactionException", "Unique index or primary key violation");
    String start =
        "[$shop, $loyalty, $who] = [$outer['shop'], OxPHP\\Jakarta\\Bean::named('loyalty'), '%d'];"
            .formatted(ending.hashCode());
    String count =
        "show(one($shop, 'select count(*) from review where customer = ?', [$who]), $loyalty->points($who) / 10);";
    Latch written = Latch.marker();
    String code =
        """
        tx(function () use ($shop, $loyalty, $who) {
            saveReview($shop, $loyalty, $who, 'text');
            if ($loyalty->points($who) === 10) { %s }
            %s
        });"""
            .formatted(written.php(), ending);

    assertThat(app().hold(written, start + code).join().status()).isEqualTo(status);

    String open =
        "echo one($outer['shop'], 'select count(*) from information_schema.sessions where contains_uncommitted');";
    Await.until("the transaction to end", () -> app().run(open).equals("0"));
    assertThat(lines(start + count)).containsExactly(saved + " " + saved);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exit;", "eval('class Intended implements Countable {}');"})
  default void shutdownFunctionsRunOutsideTheTransaction(String ending) {
    allow("Intended");
    String code =
        """
        $pdo = notes('Pg');
        register_shutdown_function(function () use ($pdo) {
            note($pdo, 'logged');
            tx(fn () => note($pdo, 'anew'));
        });
        tx(fn () => tx(function () use ($pdo) { note($pdo, 'half'); %s }));""";

    app().php(code.formatted(ending)).send();

    assertThat(lines("show(bodies(db('Pg')));")).containsExactly("[\"anew\",\"logged\"]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "H2 | set @who = 7 | @who",
        "Maria | set @who = 3, sql_select_limit = 4 | @who + @@sql_select_limit",
        "Unset | set app.who = 7 | current_setting('app.who')::int",
        "Pg | set app.who = 7 | current_setting('app.who')::int"
      })
  default void anEarlierPdoJoinsWithItsSettings(String source, String set, String get) {
    String code =
        """
        $pdo = notes($source);
        $pdo->exec('%s');
        $who = fn () => one($pdo, "select %s");
        show(thrown(fn () => tx(function () use ($pdo, $source, $who) {
            journal()->run($source, "insert into note (body) values ('java')");
            note($pdo, 'php');
            note(db($source), 'another');
            show($who(), bodies($pdo));
            throw new Exception('undone');
        })));
        show($who(), bodies($pdo));
        thrown(fn () => tx(function () use ($who) { $who(); throw new Exception(); }));
        show($who(), tx(function () use ($pdo) { note($pdo, 'kept'); return 'result'; }));
        show((int) $pdo->lastInsertId() === one($pdo, 'select id from note'));"""
            .formatted(set, get);

    assertThat(on(source, code))
        .containsExactly(
            "7 [\"another\",\"java\",\"php\"]", "Exception: undone", "7 []", "7 result", "true");
  }

  @Test
  default void aSessionsLockAndIsolationHoldInsideATransaction() {
    String code =
        """
        $pdo = db('Many');
        $pdo->exec('set session characteristics as transaction isolation level serializable');
        one($pdo, 'select pg_advisory_lock(9), set_config(?, ?, false)', ['app.tenant', 'blue']);
        tx(fn () => show(one($pdo, "select count(*) from pg_locks where locktype = 'advisory' and objid = 9"),
            one($pdo, 'show transaction_isolation'), one($pdo, 'show app.tenant')));
        show(one($pdo, 'select pg_advisory_unlock(9)'));""";

    assertThat(lines(code)).containsExactly("1 serializable blue", "true");
  }

  @Test
  default void pdosThatShareATransactionsConnectionLoseNothingInSilence() {
    String code =
        """
        [$red, $blue, $plain] = [db('Many'), db('Many'), db('Many')];
        $red->exec('set search_path = red');
        $blue->exec('set search_path = blue');
        tx(function () use ($red, $blue, $plain) {
            show(one($red, 'show search_path'), state(fn () => one($blue, 'select 1')));
            one($plain, 'select pg_advisory_lock(11)');
        });
        show(one($blue, 'show search_path'), state(fn () => one($plain, 'select 1')));""";

    assertThat(lines(code)).containsExactly("red 25000", "blue 08006");
  }

  @Test
  default void aPdoGoesOnIfThePoolEndsItsConnectionWithTheTransaction() {
    allow("Pool Tracked has 1 active handles", "IJ000316", "IJ000317");
    String code =
        """
        $pdo = notes('Tracked');
        $pdo->exec("set app.who = 'anna'");
        tx(fn () => note($pdo, 'saved'));
        show(bodies($pdo), one($pdo, 'show app.who'));
        tx(fn () => $pdo->exec("set app.who = 'ben'"));
        show(state(fn () => bodies($pdo)));""";

    assertThat(lines(code)).containsExactly("[\"saved\"] anna", "08006");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "thrown(fn () => tx(fn () => throw new Exception())); | an inner Transaction::run() has thrown",
        "thrown(journal()->refuse(...)); | marked rollback-only",
        "$pdo->beginTransaction(); $pdo->rollBack(); | a PDO has rolled back its part",
        "$pdo->beginTransaction(); | had no commit()",
        "$pdo->exec('insert into late values (1), (1)'); | late_a_key",
        "$pdo->exec('select 1; commit'); | SQL can't begin or end a transaction",
        "(new Fiber(fn () => tx(fn () => 1)))->start(); | another Fiber has one open",
        "one(db('H2'), 'select 1'); | must be XA ones, and \"java:/jdbc/H2\" gave no connection",
        "one(db('Plain'), 'select 1'); | takes no part in JTA"
      })
  default void whatCannotCommitThrowsAndSaysWhy(String spoiler, String reason) {
    allow("late_a_key");
    String code =
        """
        $pdo = notes('Pg');
        $pdo->exec('create table if not exists late (a int unique deferrable initially deferred)');
        show(thrown(fn () => tx(function () use ($pdo) { note($pdo, 'half'); %s })));
        $pdo->inTransaction() && $pdo->rollBack();
        tx(fn () => note($pdo, 'next'));
        show(bodies($pdo));"""
            .formatted(spoiler);

    assertThat(app().run(code))
        .containsPattern("^(Transaction|PDO)Exception")
        .contains(reason)
        .endsWith("[\"next\"]\n");
  }

  /** The pool has one connection, which an open transaction would keep. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"select 1 | left a transaction open", "select 1 / 0 | division by zero"})
  default void aTransactionThatABeanLeavesOpenIsRolledBack(String last, String reason) {
    String code =
        """
        notes('Pg');
        show(thrown(fn () => journal()->beginAndRun('Pg', ["insert into note (body) values ('half')", '%s'])));
        journal()->run('Pg', "insert into note (body) values ('next')");"""
            .formatted(last);

    assertThat(app().run(code)).startsWith("JavaException").contains(reason);
    assertThat(lines("show(bodies(db('Pg')));")).containsExactly("[\"next\"]");
  }

  @ParameterizedTest
  @CsvSource({"false, []", "true, [\"before\"]"})
  default void nothingRunsOnceABeanHasEndedTheTransaction(boolean commits, String saved) {
    String code =
        """
        $pdo = notes('Many');
        show(thrown(fn () => tx(function () use ($pdo) {
            note($pdo, 'before');
            show(thrown(fn () => journal()->endTransaction(%s)));
            show(thrown(fn () => journal()->run('Many', "insert into note (body) values ('java')")));
            show(thrown(fn () => note($pdo, 'php')));
        })));"""
            .formatted(commits);

    assertThat(lines(code)).hasSize(4).allMatch(line -> line.contains("A bean's UserTransaction"));
    assertThat(lines("show(bodies(db('Many')));")).containsExactly(saved);
  }

  @Test
  default void nothingCommitsAPartOfATransaction() {
    String code =
        """
        $pdo = notes('H2');
        thrown(fn () => tx(function () use ($pdo) {
            tx(fn () => note($pdo, 'inner'));
            $pdo->beginTransaction(); note($pdo, 'own'); $pdo->commit();
            show(state(fn () => $pdo->exec('create table other (a int)')), bodies($pdo));
            throw new Exception();
        }));
        $pdo->beginTransaction();
        show(bodies($pdo), thrown(fn () => tx(fn () => print 'ran')), $pdo->inTransaction());""";

    assertThat(lines(code))
        .containsExactly(
            "25001 [\"inner\",\"own\"]",
            "[] TransactionException: The transaction can't begin: a PDO on \"java:/jdbc/H2\" has a"
                + " transaction open true");
  }

  @Test
  default void nothingRunsOnceTheContainerHasTimedATransactionOut() {
    String code =
        """
        $pdo = notes('Pg');
        journal()->setTimeout(1);
        show(thrown(fn () => tx(function () use ($pdo) {
            for ($n = 0; state(fn () => note($pdo, "half $n")) === 'succeeded'; $n++) { usleep(50_000); }
            state(fn () => note($pdo, 'late'));
        })));
        journal()->setTimeout(0);
        show(bodies($pdo));""";

    assertThat(app().run(code))
        .startsWith("TransactionException: The commit failed")
        .endsWith("[]\n");
  }

  @Test
  default void xaDataSourcesCommitTogetherOrNotAtAll() {
    allow("xa_a_key");
    String code =
        """
        [$pg, $h2] = [notes('XaPg'), notes('XaH2')];
        $pg->exec('create table if not exists xa (a int unique deferrable initially deferred)');
        $both = function (string $body) use ($pg, $h2) { note($h2, $body); note($pg, $body); };
        tx(function () use ($both, $pg) { $both('saved'); $pg->exec("set app.who = 'anna'"); });
        thrown(fn () => tx(function () use ($both) { $both('undone'); throw new Exception(); }));
        show(one($pg, 'show app.who'));
        show(strtok(thrown(fn () => tx(function () use ($both, $pg) {
            $both('refused');
            $pg->exec('insert into xa values (1), (1)');
        })), ':'));
        show(bodies($pg), bodies($h2), one($pg, 'select count(*) from pg_prepared_xacts'));""";

    assertThat(lines(code))
        .containsExactly("anna", "TransactionException", "[\"saved\"] [\"saved\"] 0");
    assertThat(app().run("echo one(db('XaPg'), \"select current_setting('app.who', true)\");"))
        .isEmpty();
  }

  @Test
  default void aCallFromJavaHasTransactionsOfItsOwn() {
    String code =
        """
        notes('Many');
        $call = fn (string $code) => thrown(fn () => journal()->callPhp('$pdo = db("Many");' . $code));
        $call('note($pdo, "plain"); tx(fn () => note($pdo, "whole"));');
        $call('tx(function () use ($pdo) { note($pdo, "thrown"); throw new Exception(); });');
        $call('tx(function () use ($pdo) { note($pdo, "exited"); exit; });');
        $call('$pdo->beginTransaction(); note($pdo, "left open"); $GLOBALS["open"] = $pdo;');
        show(bodies(db('Many')));""";

    assertThat(lines(code)).containsExactly("[\"plain\",\"whole\"]");
    awaitInPostgres("select count(*) from pg_stat_activity where state = 'idle in transaction'", 0);
  }

  @Test
  default void aCallFromAJavaTransactionCommitsNothingBesideIt() {
    String code =
        """
        notes('Many');
        $write = 'return thrown(fn () => note(db("Many"), "half"));';
        show(journal()->callPhpInTransaction($write));
        show(journal()->callPhpInTransaction('return thrown(fn () => tx(fn () => 1));'));
        show(tx(fn () => journal()->callPhp($write)));
        show(journal()->callPhpInTransaction('return "no database";'), bodies(db('Many')));
        show(tx(fn () => journal()->callPhpOutsideTransaction($write)), bodies(db('Many')));""";

    assertThat(lines(code))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("PDOException").contains("PHP can't join"),
            line -> assertThat(line).startsWith("TransactionException").contains("PHP can't join"),
            line -> assertThat(line).startsWith("PDOException").contains("PHP can't join"),
            line -> assertThat(line).isEqualTo("no database []"),
            line -> assertThat(line).isEqualTo("succeeded [\"half\"]"));
  }

  @Test
  default void aCallFromAJavaTransactionReachesNoBeanThatWouldCommitBesideIt() {
    String code =
        """
        notes('Many');
        $write = 'return thrown(fn () => journal()->run("Many", "insert into note (body) values (1)"));';
        show(journal()->callPhpInTransaction($write));
        show(tx(fn () => journal()->callPhp($write)));
        show(bodies(db('Many')));
        show(tx(fn () => journal()->callPhpOutsideTransaction($write)), bodies(db('Many')));""";

    assertThat(lines(code))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("RuntimeException").contains("PHP can't join"),
            line -> assertThat(line).startsWith("RuntimeException").contains("PHP can't join"),
            line -> assertThat(line).isEqualTo("[]"),
            line -> assertThat(line).isEqualTo("succeeded [\"1\"]"));
  }
}
