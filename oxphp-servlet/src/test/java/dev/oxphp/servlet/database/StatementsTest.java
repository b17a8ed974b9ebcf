package dev.oxphp.servlet.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.servlet.database.SqlScanner.Syntax;
import dev.oxphp.servlet.tracing.Place.Statement;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementsTest {
  private static final Map<String, Set<Syntax>> SYNTAX =
      Map.of(
          "pg", Set.of(Syntax.E_STRINGS, Syntax.DOLLAR_QUOTES, Syntax.NESTED_COMMENTS),
          "my", Set.of(Syntax.BACKSLASHES, Syntax.BACKTICKS, Syntax.MYSQL_COMMENTS),
          "any", Set.of());

  private static Statement describe(String database, String text) {
    return Statements.describe(text, SYNTAX.get(database), "source", database);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          pg  | select "a" from t1 where b = :b and c = ?::int | SELECT | select "a" from t1 where b = :b and c = ?::int
          pg  | select 'it''s', 12.5e3, 0xAB, E'a', x'ff'      | SELECT | select ?, ?.?, ?, ?, x?
          pg  | select $$a$$, $tag$ $$ a $tag$;                | SELECT | select ?, ?;
          pg  | /* a /* b */ c */ (select 1) -- d              | SELECT | (select ?)
          pg  | update t set a = 'left open                    | UPDATE | update t set a = ?
          pg  | select 'a\\', 'secret'                         | SELECT | select …
          pg  | select 1; set a = secret                       | SELECT | select ?; …
          my  | select `a` from t where b = "secret" # secret  | SELECT | select `a` from t where b = ?
          any | select q'[it's secret]' from dual              | SELECT | select q…
          any | select $$secret words$$                        | SELECT | select …
          any | select 1 /* a /* b */ secret */                | SELECT | select ? …
          any | select [it's], 'secret'                        | SELECT | select …
          any | alter user a identified by secret              | ALTER  |
          pg  | 'secret'                                       | SQL    |
          """)
  void noValueIsShown(String database, String text, String operation, String shown) {
    assertThat(describe(database, text))
        .isEqualTo(new Statement(operation, "source", database, shown));
  }

  @Test
  void aLongTextIsCutEvenInsideALiteral() {
    assertThat(describe("pg", "select '" + "secret".repeat(1000) + "'").text())
        .isEqualTo("select ?…");
  }
}
