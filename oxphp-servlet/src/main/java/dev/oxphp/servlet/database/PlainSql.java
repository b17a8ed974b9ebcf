package dev.oxphp.servlet.database;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The allow-list of what leaves nothing in a session: queries and changes of rows that name no
 * variable and call only built-in functions.
 */
final class PlainSql {
  private static final Pattern COMMANDS =
      Pattern.compile(
          "(SELECT|WITH|VALUES|TABLE|INSERT|UPDATE|DELETE|MERGE|REPLACE|SHOW|DESCRIBE"
              + "|SAVEPOINT|RELEASE|ROLLBACK|COMMIT|START TRANSACTION)( .*)?"
              + "|BEGIN( WORK| TRAN| TRANSACTION)?");

  /** They count anywhere, since SQL Server needs no semicolon between commands. */
  private static final List<String> STATEFUL_WORDS =
      List.of("@", "#", "TEMP", "TEMPORARY", "CREATE", "DECLARE", "EXEC", "EXECUTE");

  private static final List<String> WORDS_WITH_SET = List.of("UPDATE", "INSERT", "REPLACE");

  private static final String KEYWORDS =
      """
      AGAINST ALL AND ANY AS BETWEEN BY CASE DISTINCT ELSE EXCEPT EXISTS FILTER FROM GROUP HAVING
      IN INDEX INSERT INTERSECT INTERVAL JOIN KEY LATERAL LIKE MATCH NOT ON OR OVER ROW SELECT SET
      SOME THEN TOP UNION USING VALUE VALUES WHEN WHERE WITH
      BINARY CHAR DATETIME DECIMAL NUMERIC NVARCHAR VARCHAR""";

  /** Besides those for numbers, strings and times that the driver lists. */
  private static final String FUNCTIONS =
      """
      AVG COUNT GROUP_CONCAT LISTAGG MAX MIN STRING_AGG SUM
      DENSE_RANK FIRST_VALUE LAG LAST_VALUE LEAD NTILE RANK ROW_NUMBER
      CAST COALESCE CONVERT DECODE EXTRACT GREATEST IF IFNULL IIF ISNULL LEAST NULLIF NVL
      CONCAT LENGTH LOWER REPLACE SUBSTRING TRIM UPPER MD5 SHA1 SHA2 UUID
      CURRENT_TIMESTAMP GETDATE NOW TO_CHAR TO_DATE TO_TIMESTAMP
      JSON_ARRAY JSON_ARRAYAGG JSON_CONTAINS JSON_EXTRACT JSON_LENGTH JSON_OBJECT JSON_QUERY
      JSON_REMOVE JSON_SET JSON_UNQUOTE JSON_VALUE
      CONNECTION_ID DATABASE FOUND_ROWS LAST_INSERT_ID ROW_COUNT VERSION""";

  private final Set<String> calls = new HashSet<>();

  PlainSql(DatabaseMetaData facts) throws SQLException {
    String listed =
        String.join(
            ",",
            facts.getNumericFunctions(),
            facts.getStringFunctions(),
            facts.getTimeDateFunctions());
    Stream.of(KEYWORDS, FUNCTIONS, listed)
        .flatMap(Pattern.compile("[\\s,]+")::splitAsStream)
        .forEach(name -> calls.add(name.toUpperCase(Locale.ROOT) + "("));
  }

  boolean includes(Sql sql) {
    Set<String> words = sql.words();
    return sql.all(COMMANDS)
        && Collections.disjoint(words, STATEFUL_WORDS)
        && !(words.contains("SET") && Collections.disjoint(words, WORDS_WITH_SET))
        && words.stream().allMatch(word -> !word.endsWith("(") || calls.contains(word));
  }
}
