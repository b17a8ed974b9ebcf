package dev.oxphp.it.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.it.harness.Latch;
import dev.oxphp.it.harness.Response;
import dev.oxphp.it.harness.Under;
import dev.oxphp.it.harness.Workspace;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements, values and results of the {@code jakarta:} PDO driver. */
interface DriverTests extends DatabaseTests {
  @ParameterizedTest
  @ValueSource(strings = {"H2", "Pg"})
  default void statementsTakeNamedAndPositionalParameters(String source) {
    String code =
        """
        $pdo = notes($source);
        $insert = $pdo->prepare('insert into note (body) values (:body)');
        $insert->bindParam('body', $body);
        foreach (["it's", 'Ї😀 \\\\ ? :a'] as $body) {
            show($insert->execute(), $insert->rowCount(), $pdo->lastInsertId());
        }
        show(bodies($pdo) === ["it's", $body], one($pdo, 'select id from note where body = ' . $pdo->quote($body)));
        show(one($pdo, "select /* ? */ ':a?' || body from note where id between :id and :id -- :b", ['id' => 1]));
        $all = $pdo->prepare('select id from note where id >= ? order by id limit ?');
        $all->execute([1, 5]);
        show($all->rowCount(), $all->columnCount(), $all->getColumnMeta(0)['name'], $all->fetchAll(PDO::FETCH_OBJ));
        show($pdo->exec("update note set body = body || '!'"), $pdo->getAttribute(PDO::ATTR_DRIVER_NAME));
        show(state(fn () => $all->execute([1])), state(fn () => $all->execute([1, 2, 3])),
            state(fn () => one($pdo, 'select ?, :a', [1, 'a' => 2])), state(fn () => note($pdo, "\\xff")));""";

    assertThat(on(source, code))
        .containsExactly(
            "true 1 1",
            "true 1 2",
            "true 2",
            ":a?it's",
            "2 1 id [{\"id\":1},{\"id\":2}]",
            "2 jakarta",
            "HY093 HY093 HY093 22021");
  }

  @ParameterizedTest
  @ValueSource(strings = {"H2", "Pg"})
  default void valuesComeBackTheSameAtEveryExecution(String source) {
    String code =
        """
        $read = db($source)->prepare("select cast(? as bigint), cast(? as boolean), cast(? as int),
            cast(1.1 as real), cast(? as double precision), cast(0.0000001 as numeric(9, 8)), '',
            timestamp '2024-02-29 01:02:03', cast('0f8fad5b-d9cb-469f-a165-70867728950e' as uuid)");
        $read->bindValue(1, PHP_INT_MIN, PDO::PARAM_INT);
        $read->bindValue(2, false, PDO::PARAM_BOOL);
        $read->bindValue(3, null);
        $read->bindValue(4, '1e300');
        for ($i = 0; $i < 8; $i++) { $read->execute(); show($read->fetch(PDO::FETCH_NUM)); }""";

    assertThat(on(source, code))
        .hasSize(8)
        .containsOnly(
            "[-9223372036854775808,false,null,1.1,1.0e+300,\"0.00000010\",\"\","
                + "\"2024-02-29 01:02:03\",\"0f8fad5b-d9cb-469f-a165-70867728950e\"]");
  }

  @ParameterizedTest
  @CsvSource({"H2, blob, clob", "Pg, bytea, text"})
  default void binaryAndLargeValuesCrossWhole(String source, String bytes, String text) {
    String code =
        """
        $pdo = db($source);
        $pdo->exec('create local temporary table big (id int, bytes %s, words %s)');
        $values = [[random_bytes(5_000_000), str_repeat('Ї😀', 800_000)], ["\\0\\xff", 'a'], ['', ''], [null, null]];
        $insert = $pdo->prepare('insert into big values (?, ?, ?)');
        foreach ($values as $id => [$bytes, $words]) {
            $insert->bindValue(1, $id, PDO::PARAM_INT);
            $insert->bindValue(2, $id === 1 ? fopen('data:;base64,AP8=', 'r') : $bytes, PDO::PARAM_LOB);
            $insert->bindValue(3, $words);
            $insert->execute();
            $id === 1 && $insert->execute();
        }
        array_splice($values, 1, 0, [$values[1]]);
        show($pdo->query('select bytes, words from big order by id')->fetchAll(PDO::FETCH_NUM) === $values);
        show(bin2hex(one($pdo, 'select cast(' . $pdo->quote("\\0'\\\\", PDO::PARAM_LOB) . ' as %1$s)')));"""
            .formatted(bytes, text);

    assertThat(on(source, code)).containsExactly("true", "00275c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"H2", "Pg"})
  default void failuresHaveTheDatabasesSqlstate(String source) {
    String code =
        """
        $pdo = notes($source);
        note($pdo, 'a');
        show(state(fn () => note($pdo, 'a')), state(fn () => $pdo->query('select 1 / 0')));
        $pdo->setAttribute(PDO::ATTR_ERRMODE, PDO::ERRMODE_SILENT);
        show($pdo->exec('selec'), substr($pdo->errorCode(), 0, 2), str_contains($pdo->errorInfo()[2], 'selec'));
        show(bodies($pdo), $pdo->errorInfo());""";

    assertThat(on(source, code))
        .containsExactly("23505 22012", "false 42 true", "[\"a\"] [\"00000\",null,null]");
  }

  @Test
  default void aWrongNameSaysWhatIsWrong() {
    String code =
        """
        foreach (['java:comp/DefaultDataSource', 'java:/jdbc/Missing', 'java:comp/BeanManager'] as $name) {
            show(thrown(fn () => new PDO("jakarta:$name")));
        }
        show(thrown(fn () => new PDO('jakarta:java:/jdbc/H2', 'sa', 'secret')));""";

    assertThat(lines(code))
        .satisfiesExactly(
            line -> assertThat(line).contains("DefaultDataSource\" is not listed in JAKARTA_DATAS"),
            line -> assertThat(line).contains("JNDI has no DataSource \"java:/jdbc/Missing\""),
            line -> assertThat(line).contains("\"java:comp/BeanManager\" is not a DataSource"),
            line -> assertThat(line).contains("28000", "give none").doesNotContain("secret"))
        .allMatch(line -> line.startsWith("PDOException"));
  }

  @Test
  default void anExhaustedPoolFailsTheStatementAndNoLaterOne() {
    String code =
        """
        [$first, $second] = [db('Scarce'), db('Scarce')];
        one($first, 'select 1');
        show(thrown(fn () => one($second, 'select 2')));
        $first = null;
        show(one($second, 'select 2'));""";

    assertThat(lines(code))
        .satisfiesExactly(
            line -> assertThat(line).contains("08001", "Scarce\" gave no connection", "timeout"),
            line -> assertThat(line).isEqualTo("2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"H2", "Pg", "Maria"})
  default void aPdosOwnTransactionCommitsOnlyWhenToldTo(String source) {
    String code =
        """
        $outer['kept'] = $pdo = notes($source);
        $pdo->beginTransaction(); $pdo->commit();
        $pdo->beginTransaction(); note($pdo, 'committed'); $pdo->commit();
        $pdo->beginTransaction(); note($pdo, 'rolled back'); $pdo->rollBack();
        $pdo->exec("begin; insert into note (body) values ('in SQL'); commit");
        show($pdo->inTransaction());
        $pdo->exec('begin'); note($pdo, 'undone in SQL'); bodies($pdo); $pdo->exec('rollback');
        $pdo->exec('begin'); note($pdo, 'left open'); bodies($pdo);
        show($pdo->inTransaction());""";

    assertThat(on(source, code)).containsExactly("false", "true");
    assertThat(lines("show($outer['kept']->inTransaction(), bodies($outer['kept']));"))
        .containsExactly("false [\"committed\",\"in SQL\"]");
  }

  @Test
  default void aCommitThatPostgresWouldTakeForARollbackThrows() {
    String code =
        """
        $pdo = notes('Pg');
        $spoil = function () use ($pdo) { note($pdo, 'a'); state(fn () => note($pdo, 'a')); };
        $pdo->beginTransaction();
        $spoil();
        show(state($pdo->commit(...)), $pdo->inTransaction());
        show(strtok(thrown(fn () => tx($spoil)), "\\n"));
        tx(function () use ($pdo, $spoil) {
            note($pdo, 'saved');
            $pdo->exec('savepoint s'); $spoil(); $pdo->exec('rollback to savepoint s');
        });
        show(bodies($pdo));""";

    assertThat(lines(code))
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("25P02 false"),
            line -> assertThat(line).contains("TransactionException", "transaction is aborted"),
            line -> assertThat(line).isEqualTo("[\"saved\"]"));
  }

  @Test
  default void overlappingRequestsShareTheBootstrapsObjectsAndNothingBehindThem() {
    app().run("notes('Pg');");
    List<Latch> latches = List.of(new Latch(), new Latch(), new Latch());
    String code =
        """
        ['pdo' => $pdo, 'series' => $series] = $outer;
        $n = %d;
        $pdo->exec("set app.who = '$n'");
        thrown(fn () => tx(function () use ($pdo, $series, $n) {
            note($pdo, "php $n");
            journal()->run('Many', "insert into note (body) values ('java $n')");
            $series->execute([10 * $n, 10 * $n + 1]);
            $first = $series->fetchColumn();
            %s
            show($first, $series->fetchColumn(), $series->closeCursor(),
                one($pdo, "select current_setting('app.who') || current_setting('app.from_boot')"),
                one($pdo, "select count(*) from note where body like '%% $n'"));
            $n === 1 && throw new Exception();
        }));""";
    List<CompletableFuture<Response>> held =
        IntStream.range(0, 3)
            .mapToObj(
                n -> app().hold(latches.get(n), code.formatted(n, latches.get(n).suspending())))
            .toList();
    assertThat(lines("show(bodies($outer['pdo']), state($outer['series']->fetch(...)));"))
        .containsExactly("[] 24000");

    for (int n = 0; n < 3; n++) {
      latches.get(n).open();
      assertThat(held.get(n).join().ok())
          .isEqualTo("%d %d true %dkept 2\n".formatted(10 * n, 10 * n + 1, n));
    }
    assertThat(lines("show(bodies($outer['pdo']));"))
        .containsExactly("[\"java 0\",\"java 2\",\"php 0\",\"php 2\"]");
  }

  @Test
  default void aStatementThatWaitsSuspendsOnlyItsRequest() {
    Latch latch = new Latch();
    String lock = "$outer['pdo']->query('select pg_advisory_lock(7)');";
    CompletableFuture<Response> holder = app().hold(latch, lock + latch.suspending());
    CompletableFuture<Response> waiter = app().php(lock + "echo 'got it';").sendAsync();

    awaitInPostgres("select count(*) from pg_locks where not granted", 1);
    latch.open();

    holder.join().ok();
    assertThat(waiter.join().ok()).isEqualTo("got it");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Pg | select pg_sleep(case when n > 100 then 600 else 0 end) from generate_series(1, 200) n",
        "H2 | select sum(rand()) from system_range(1, 100000000000)"
      })
  default void theTimeLimitCancelsAStatementAndRollsBack(String source, String endless) {
    allow("Maximum execution time");
    String code =
        """
        $pdo = notes('%s');
        register_shutdown_function(function () use ($pdo) {
            set_time_limit(0);
            show(state(fn () => note($pdo, 'second half')), $pdo->rollBack());
            note($pdo, 'afterwards');
        });
        $pdo->beginTransaction();
        note($pdo, 'first half');
        set_time_limit(1);
        $pdo->query('%s');"""
            .formatted(source, endless);

    Response response = app().php(code).send();

    assertThat(response.status()).isEqualTo(504);
    assertThat(response.text()).isEqualTo("40000 true\n");
    assertThat(on(source, "show(bodies(db($source)));")).containsExactly("[\"afterwards\"]");
  }

  @Test
  default void aResultNeedsNoRoomInEitherHeap() {
    int rows = 256 * Integer.getInteger("it.resultMib", 24);
    String code =
        """
        set_time_limit(0);
        $pdo = notes('Pg');
        memory_reset_peak_usage();
        [$before, $count] = [memory_get_usage(), 0];
        $result = $pdo->query("select n, repeat('x', 4096), (select count(*) from pg_cursors where name <> '')
            from generate_series(1, %d) n", PDO::FETCH_NUM);
        foreach ($result as [$n, $text, $cursors]) {
            $count += $n === $count + 1 && strlen($text) === 4096 && $cursors === 1;
            $n === 2 && tx(fn () => note($pdo, 'meanwhile'));
        }
        show($count, $result->rowCount(), memory_get_peak_usage() - $before < 2 << 20, bodies($pdo));"""
            .formatted(rows);

    assertThat(lines(code)).containsExactly("%d %1$d true [\"meanwhile\"]".formatted(rows));
  }

  @Test
  default void eachCommandOfATextHasItsRowSet() {
    String code =
        """
        $result = notes('Pg')->query("select 1 a, 2 b union select 3, 4 order by 1;
            insert into note (body) values ('x'); select body, '{\\"k\\":1}'::jsonb ?? 'k' has from note");
        do { show($result->rowCount(), $result->fetch(PDO::FETCH_ASSOC)); } while ($result->nextRowset());""";

    assertThat(lines(code))
        .containsExactly("2 {\"a\":1,\"b\":2}", "1 false", "1 {\"body\":\"x\",\"has\":true}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"H2", "Pg"})
  default void theCommandsOfATextShareItsParameters(String source) {
    String code =
        """
        $pdo = notes($source);
        $result = $pdo->prepare("insert into note (body) values (:a), (';'); /* ; */
            select body from note where body <> :a; update note set body = :b where body = :a;
            select body from note order by id;");
        $result->execute(['a' => 'x', 'b' => 'y']);
        do { show($result->rowCount(), $result->fetchAll(PDO::FETCH_COLUMN)); } while ($result->nextRowset());
        show($pdo->exec("insert into note (body) values ('z'); update note set body = body"), $pdo->lastInsertId());
        show(state(fn () => $pdo->query('select 1; select 1 / 0')));""";

    assertThat(on(source, code))
        .containsExactly("2 []", "1 [\";\"]", "1 []", "2 [\"y\",\";\"]", "3 3", "22012");
  }

  @Test
  default void aQueryRunsToItsEndBeforeTheNextCommandOfItsText() {
    String code =
        """
        $pdo = db('Pg');
        $pdo->exec('create temp sequence counter');
        $count = "select nextval('counter') from generate_series(1, 100)";
        $pdo->exec("begin; $count; commit");
        $result = $pdo->query("$count; select currval('counter')");
        show($result->rowCount(), $result->nextRowset(), $result->fetchColumn());""";

    assertThat(lines(code)).containsExactly("100 true 200");
  }

  @Test
  @Under.Processes
  default void aKilledWorkersStatementIsCancelledAndItsConnectionGoesBack() {
    allow("process died");
    String code =
        """
        $pdo = notes('Pg');
        $pdo->beginTransaction();
        note($pdo, 'half');
        $pdo->query('select pg_sleep(600)');""";
    CompletableFuture<Response> killed = app().php(code).sendAsync();
    awaitInPostgres("select count(*) from pg_stat_activity where wait_event = 'PgSleep'", 1);

    app().php("posix_kill(getmypid(), 9);").send();

    assertThat(killed.join().status()).isEqualTo(502);
    assertThat(lines("show(bodies(db('Pg')));")).containsExactly("[]");
  }

  @ParameterizedTest
  @CsvSource({"H2, H2Driver", "Pg, PostgreSQLDriver"})
  default void doctrineCreatesASchemaWritesAndReads(String source, String driver) {
    String libraries =
        Workspace.output(
            Workspace.script("libexec/fetch-php-libraries"), "php-doctrine-orm", "php-monolog");
    String code =
        """
        require_once '%s/php/Doctrine/DBAL/autoload.php';
        foreach (['Connector', 'H2Platform', 'H2Driver', 'PostgreSQLDriver'] as $class) {
            require_once "%s/src-php/runtime/src/Doctrine/$class.php";
        }
        require_once '%s/dbal.php';
        useDbal('OxPHP\\Runtime\\Doctrine\\%s', $source);"""
            .formatted(libraries, Workspace.CHECKOUT, PHP, driver);

    assertThat(on(source, code))
        .containsExactly("id 1", "authors [\"first\"]", "changed []", "named true");
  }

  @Test
  default void aSharedStatementForgetsWhatARequestHasBound() {
    String first =
        """
        $outer['pair']->bindValue('who', 'anna');
        $outer['pair']->bindColumn(1, $outer['column']);
        $outer['pair']->execute();
        show($outer['pair']->fetchColumn(), $outer['column']);
        $outer['series']->execute([1, 2]);""";
    String second =
        """
        ['pair' => $pair, 'series' => $series] = $outer;
        show($series->rowCount(), state($series->execute(...)), state($pair->execute(...)));
        ob_start();
        $series->debugDumpParams();
        show(str_contains(ob_get_clean(), 'Params:  0'));
        $pair->bindValue('who', 'ben');
        $pair->execute();
        show($pair->fetchColumn(), $outer['column']);""";

    assertThat(lines(first)).containsExactly("hello anna hello anna");
    assertThat(lines(second)).containsExactly("0 HY093 HY093", "true", "hello ben hello anna");
  }

  private static String boundObject(String name) {
    return """
        $object = new class (oxphp_request_id()) {
            public $self;
            function __construct(private string $id) {}
            function __destruct() { echo '%s ', $this->id === oxphp_request_id() ? 'ends here' : 'ends late'; }
        };"""
        .formatted(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$outer['pair']->bindValue('who', $object, PDO::PARAM_LOB);",
        "$object->self = $object; $outer['pair']->bindValue('who', $object, PDO::PARAM_LOB);",
        "$outer['pair']->bindColumn(1, $object, PDO::PARAM_LOB);",
        "($outer['cached'] = $outer['pdo']->prepare('select ?'))->bindParam(1, $object, PDO::PARAM_LOB);"
      })
  default void aBoundObjectEndsWithItsRequest(String binding) {
    assertThat(app().run(boundObject("anna") + binding)).isEqualTo("anna ends here");
  }

  @Test
  default void aBoundObjectEndsWithItsRequestWhileANeighbourHasTheStatement() {
    List<Latch> latches = List.of(new Latch(), new Latch());
    String bind = "$outer['pair']->bindValue('who', $object, PDO::PARAM_LOB); unset($object);";
    List<CompletableFuture<Response>> held =
        IntStream.range(0, 2)
            .mapToObj(
                n ->
                    app()
                        .hold(
                            latches.get(n),
                            boundObject("" + n) + bind + latches.get(n).suspending()))
            .toList();

    for (int n = 0; n < 2; n++) {
      latches.get(n).open();
      assertThat(held.get(n).join().ok()).isEqualTo(n + " ends here");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          $pdo->exec('select 1 / 0')                     | 22012 true 00000 false
          $pdo->query('select 1 / 0')                    | 22012 true 00000 false
          $pdo->getAttribute(PDO::ATTR_TIMEOUT)          | IM001 false 00000 false
          $series->execute(['anna', 1])                  | 00000 false 22P02 true
          """)
  default void onlyItsOwnRequestSeesAFailure(String failure, String seen) {
    String look =
        """
        ['pdo' => $pdo, 'series' => $series] = $outer;
        show($pdo->errorCode(), isset($pdo->errorInfo()[2]), $series->errorCode(), isset($series->errorInfo()[2]));""";
    String fail =
        "['pdo' => $pdo, 'series' => $series] = $outer; state(fn () => %s);".formatted(failure);
    String succeed = "$series->execute([1, 2]); $series->fetchAll(); $pdo->exec('select 1');";
    String none = "00000 false 00000 false";
    Latch latch = new Latch();
    CompletableFuture<Response> failed = app().hold(latch, fail + latch.suspending() + look);

    assertThat(lines(look + succeed)).containsExactly(none);
    latch.open();

    assertThat(failed.join().ok()).isEqualTo(seen + "\n");
    assertThat(lines(look)).containsExactly(none);
  }

  @Test
  default void overlappingRequestsBindTheirOwnValues() {
    List<Latch> latches = List.of(new Latch(), new Latch());
    String code =
        """
        $who = 'client %d';
        $outer['pair']->bindParam('who', $who);
        $outer['pair']->bindColumn(1, $text);
        %s
        $outer['pair']->execute();
        foreach ($outer['pair'] as $row) { echo $text; }""";
    List<CompletableFuture<Response>> held =
        IntStream.range(0, 2)
            .mapToObj(
                n -> app().hold(latches.get(n), code.formatted(n, latches.get(n).suspending())))
            .toList();

    for (int n = 0; n < 2; n++) {
      latches.get(n).open();
      assertThat(held.get(n).join().ok()).isEqualTo("hello client " + n);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Maria", "My"})
  default void mariaDbTakesAndGivesValues(String source) {
    String code =
        """
        $pdo = notes($source);
        note($pdo, "Ї😀 \\\\ ' ?");
        show($pdo->lastInsertId(), bodies($pdo) === ["Ї😀 \\\\ ' ?"], state(fn () => note($pdo, bodies($pdo)[0])));
        show($pdo->query("select id, 1.5e0, 0.10, null, timestamp '2024-02-29 01:02:03' from note")->fetch(PDO::FETCH_NUM));""";

    assertThat(on(source, code))
        .containsExactly("1 true 23000", "[1,1.5,\"0.10\",null,\"2024-02-29 01:02:03\"]");
  }
}
