package dev.oxphp.it.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a connection's next user finds on it. */
interface SessionTests extends DatabaseTests {
  @Test
  default void aPostgresSessionGoesBackAsThePoolMadeIt() {
    String look =
        """
        $pdo = db('Pg');
        show($pdo->query("select pg_backend_pid(), current_user, current_setting('lock_timeout'),
            current_setting('app.region'), current_setting('search_path'), coalesce(current_setting('app.who', true), ''),
            (select count(*) from pg_locks where locktype = 'advisory'), to_regclass('mine'),
            (select count(*) from pg_listening_channels()), (select count(*) from pg_cursors where is_holdable),
            (select count(*) from pg_prepared_statements where from_sql)")->fetch(PDO::FETCH_NUM));
        show(state($pdo->lastInsertId(...)));""";
    String dirty =
        """
        note($pdo = notes('Pg'), 'a');
        $pdo->exec("set lock_timeout = 1; set search_path = other; set app.region = 'west'; set app.who = 'anna';
            select pg_advisory_lock(1); create temp table mine (a int); listen news; prepare p as select 1;
            declare c cursor with hold for select 1; set role pg_monitor");""";
    List<String> before = lines(look);

    app().run(dirty);
    assertThat(lines(look)).isEqualTo(before);
    app().run("tx(function () { %s });".formatted(dirty));
    assertThat(lines(look)).isEqualTo(before);
    assertThat(before.get(0)).contains("77s", "north");
  }

  @Test
  default void anH2SessionGoesBackAsThePoolMadeIt() {
    String look =
        """
        show(db('H2')->query('select session_id(), * from information_schema.session_state
            order by state_key')->fetchAll(PDO::FETCH_NUM));""";
    String before = app().run(look);

    String refused =
        app()
            .run(
                """
            $pdo = db('H2');
            $pdo->exec("set @pool = 1; set @who = 'anna'; create local temporary table mine (a int);
                set time zone '+03:17'; set schema information_schema");
            echo state(fn () => $pdo->exec('set lock_timeout 1'));""");

    assertThat(refused).isEqualTo("0A000");
    assertThat(app().run(look)).isEqualTo(before).contains("'own'");
  }

  @Test
  default void whatThePoolsOwnSqlMadeOutlastsTheReset() {
    String look =
        """
        show(one(db('Limited'), "select concat_ws(' ', session_user, current_user,
            current_setting('app.tenant'), to_regclass('scratch'), pg_backend_pid())"));""";
    String before = app().run(look);

    app().run("db('Limited')->exec(\"set app.tenant = 'red'; reset session authorization\");");

    assertThat(app().run(look))
        .isEqualTo(before)
        .startsWith("pg_monitor pg_read_all_stats blue scratch ");
  }

  @Test
  default void aMariaDbSessionGoesBackAsThePoolMadeIt() {
    String look =
        """
        show(journal()->read('Maria', "select json_array(connection_id(), database(), @pool, @who, @seen,
            @@sql_mode, @@time_zone, @@collation_connection, @@lock_wait_timeout, @@session_track_system_variables,
            is_used_lock('mine'), last_insert_id(), @@warning_count)"));
        show(state(fn () => db('Maria')->query('select * from mine')), state(fn () => db('Maria')->exec('execute p')));""";
    String dirty =
        """
        $pdo->exec("set @pool = 1, @who = 'anna', sql_mode = '', time_zone = '+03:17', lock_wait_timeout = 1");
        $pdo->exec('set names utf8mb4 collate utf8mb4_bin');
        $pdo->exec("prepare p from 'select 1'");
        $pdo->exec('create temporary table mine (a int)');
        one($pdo, "select get_lock('mine', 0)");
        note($pdo, 'a');
        $pdo->exec('use information_schema');""";
    List<String> before = lines(look);
    app()
        .run(
            "notes('Maria')->exec('create trigger seen before insert on note for each row set @seen = new.body');");

    app().run("$pdo = db('Maria');" + dirty);
    assertThat(lines(look)).isEqualTo(before);
    app().run("tx(fn () => note(db('Maria'), 'b'));");
    assertThat(lines(look)).isEqualTo(before);
    assertThat(before.get(0)).contains("\"own\"", "77");
    assertThat(lines("show(state(fn () => db('Maria')->exec('set @a = 1, @@autocommit = 0')));"))
        .containsExactly("0A000");
    assertThat(lines("show(state(fn () => db('Maria')->exec('set transaction read only')));"))
        .containsExactly("0A000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$pdo->query(\"select @who := 'anna'\");",
        "$pdo->query(\"select get_lock('mine', 0)\");",
        "$pdo->query('select * from remembering');",
        "notes('Maria')->exec('create trigger who before insert on note for each row set @who = new.body'); note($pdo, 'anna');",
        "$pdo->exec('create temporary table mine (a int)');",
        "$pdo->exec(\"execute immediate 'set @who = 1'\");",
        "tx(fn () => [one(db('My'), 'select 1'), one($pdo, 'select @who := 1'), one(db('My'), 'select 1')]);"
      })
  default void aSessionThatCannotBeResetIsReplaced(String dirty) {
    app()
        .run(
            "db('Maria')->exec('create function if not exists remember() returns int return @who := 1; create or replace view remembering as select remember()');");
    String session = "echo journal()->read('My', 'select connection_id()');";
    String before = app().run(session);

    app().run("$pdo = db('My');" + dirty);

    assertThat(app().run(session)).isNotEqualTo(before);
    assertThat(lines("show(journal()->read('My', 'select json_array(@pool, @who)'));"))
        .containsExactly("[\"own\", null]");
    assertThat(app().log().lines("IJ000305")).isEmpty();
  }
}
