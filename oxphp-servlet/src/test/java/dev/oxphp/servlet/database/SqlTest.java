package dev.oxphp.servlet.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.oxphp.servlet.database.SqlScanner.Syntax;
import java.lang.reflect.Proxy;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest {
  private static final Set<Syntax> POSTGRES =
      EnumSet.of(Syntax.E_STRINGS, Syntax.DOLLAR_QUOTES, Syntax.NESTED_COMMENTS);
  private static final Set<Syntax> MYSQL =
      EnumSet.of(Syntax.BACKSLASHES, Syntax.BACKTICKS, Syntax.MYSQL_COMMENTS);

  private static Dialect otherDatabase() throws SQLException {
    Object facts =
        Proxy.newProxyInstance(
            SqlTest.class.getClassLoader(),
            new Class<?>[] {DatabaseMetaData.class},
            (proxy, method, arguments) ->
                method.getReturnType() == String.class ? "Other" : Boolean.TRUE);
    return new Dialect((DatabaseMetaData) facts, MYSQL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "':x?''' \":x?\"",
        "'\\' ",
        "E'\\':x?' ",
        "$$ :x? $$ $a$ $$ ? $a$",
        "/* /* ? */ :x */",
        "-- ? :x\r",
        "a::int, b[1:2], c ?? d, e$f$ ",
        "Ї😀 "
      })
  void onlyPlaceholdersAreRewritten(String before) {
    Sql sql = SqlScanner.scan(before + ":a,:b_1 = :a", POSTGRES);

    assertThat(sql.text()).isEqualTo(before + "?,? = ?");
    assertThat(sql.placeholders()).containsExactly(":a", ":b_1", ":a");
  }

  @Test
  void aTextSplitsOnlyBetweenItsCommands() {
    assertThat(SqlScanner.split("; a ';' /* ; */; /* ; */ ;\n$$;$$ -- ;\n;(b); -- c", POSTGRES))
        .containsExactly("a ';' /* ; */", "$$;$$ -- ;\n", "(b)");
  }

  @Test
  void eachDatabaseHasItsOwnQuotes() {
    assertThat(SqlScanner.scan("'\\'?' `?` # ?\n ?, ?", MYSQL).placeholders())
        .containsExactly("0", "1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "/* a */ BeGiN ; | true | false",
        "start  transaction isolation level serializable | true | false",
        "begin; insert into t values (';'); end | true | true",
        "commit; begin read only | true | false",
        "commit and chain | true | false",
        "rollback and no chain | true | true",
        "abort | true | true",
        "prepare transaction 'a' | true | true",
        "rollback work to savepoint a | false | false",
        "select 'commit', case when a then b end | false | false",
        "do $$ begin commit; end $$ | false | false",
        "create function f() returns int begin atomic select case when a then 1 end; end | false | false",
        "create table t (begin date); commit | true | true"
      })
  void transactionControlIsFoundWhereverItStands(String text, boolean controls, boolean ends) {
    Sql sql = SqlScanner.scan(text, POSTGRES);

    assertThat(sql.controlsTransaction()).isEqualTo(controls);
    assertThat(sql.endsTransaction()).isEqualTo(ends);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET @a = 1",
        "select 1; use other",
        "# first\n/*!40101 set names utf8 */",
        "alter session set a = 1"
      })
  void anotherDatabaseRefusesWhatChangesItsSession(String text) {
    assertThatThrownBy(() -> otherDatabase().admit(SqlScanner.scan(text, MYSQL), false))
        .hasMessageContaining("on Other it can't be kept");
  }

  @Test
  void whatMayCommitIsRefusedOnlyInsideJta() {
    Sql sql = SqlScanner.scan("update t set a = 1; truncate table t", MYSQL);

    assertThatCode(() -> otherDatabase().admit(sql, false)).doesNotThrowAnyException();
    assertThatThrownBy(() -> otherDatabase().admit(sql, true))
        .hasMessageStartingWith("TRUNCATE TABLE is refused inside Transaction::run()");
  }

  @Test
  void whatIsLeftOpenEndsWithTheText() {
    Random random = new Random(1);
    String alphabet = "'\"`$\\/*-#?:;eE a\n";
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(8, 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));

      Sql sql = SqlScanner.scan(text.toString(), round % 2 == 0 ? POSTGRES : MYSQL);

      assertThat(sql.text().chars().filter(each -> each == '?').count())
          .isGreaterThanOrEqualTo(sql.placeholders().size());
    }
  }
}
