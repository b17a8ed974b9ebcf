package dev.oxphp.servlet.database;

import dev.oxphp.servlet.database.SqlScanner.Syntax;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What JDBC leaves to each database. This class is for those that have none of their own. It can't
 * put a session back, so a connection that has run any SQL is not used again.
 */
class Dialect {
  private static final Pattern CHANGES_SESSION = Pattern.compile("(SET|USE|ALTER SESSION)\\b.*");
  private static final Pattern HOLDS =
      Pattern.compile(
          "(PREPARE|LOCK TABLES?|HANDLER|DECLARE GLOBAL)\\b.*"
              + "|CREATE( OR REPLACE| LOCAL| PRIVATE)? (TEMP|TEMPORARY|TABLE #)( .*)?");

  /** All else may commit, in a database whose DDL does. */
  private static final Pattern STAYS_IN_TRANSACTION =
      Pattern.compile(
          "(SELECT|WITH|VALUES|TABLE|INSERT|UPDATE|DELETE|MERGE|REPLACE|CALL|\\{|EXPLAIN|SHOW"
              + "|SAVEPOINT|RELEASE|ROLLBACK|SET (@|SCHEMA|TIME ZONE))( .*)?");

  private static final Pattern INSERTS = Pattern.compile("(INSERT|MERGE|REPLACE)\\b.*");

  final Set<Syntax> syntax;

  private final String product;
  private final boolean definitionsCommit;

  Dialect(DatabaseMetaData facts, Set<Syntax> syntax) throws SQLException {
    this.syntax = syntax;
    product = facts.getDatabaseProductName();
    definitionsCommit = facts.dataDefinitionCausesTransactionCommit();
  }

  static Dialect of(Connection connection) throws SQLException {
    DatabaseMetaData facts = connection.getMetaData();
    return switch (facts.getDatabaseProductName()) {
      case "PostgreSQL" -> new PostgreSql(connection);
      case "H2" -> new H2(facts);
      case "MariaDB" -> MariaDb.orMySql(connection);
      case "MySQL" -> new MySql(facts);
      default -> new Dialect(facts, EnumSet.noneOf(Syntax.class));
    };
  }

  /**
   * Throws for a setting that would be lost, or for what would commit a part of a JTA transaction.
   */
  final void admit(Sql sql, boolean inJta) throws SQLException {
    for (String command : sql.commands()) {
      if (cannotKeep(sql, command)) {
        throw new SQLException(
            "%s is refused: on %s it can't be kept to this PDO; make it a setting of the pool"
                .formatted(verbOf(command), product),
            "0A000");
      }
      if (inJta && definitionsCommit && !STAYS_IN_TRANSACTION.matcher(command).matches()) {
        throw new SQLException(
            "%s is refused inside Transaction::run(): on %s it may commit"
                .formatted(verbOf(command), product),
            "25001");
      }
    }
  }

  private static String verbOf(String command) {
    return command.replaceFirst("^(\\S+( \\S+)?).*", "$1");
  }

  /** Whether it makes a setting that could not follow its PDO to another connection. */
  boolean cannotKeep(Sql sql, String command) {
    return CHANGES_SESSION.matcher(command).matches();
  }

  /** Whether {@link #reset} makes any session like a new one of the pool's. */
  boolean canReset(boolean knowsInitSql) {
    return false;
  }

  /** Whether the text may make something that {@link #isPinned} would not see. */
  boolean pins(Sql sql) {
    return sql.any(HOLDS) || sql.words().contains("GET_LOCK");
  }

  /** The settings that a statement may make and that the database would not list. */
  Set<String> unlistedSettings(String sql, Collection<Argument> arguments) {
    return Set.of();
  }

  /** The session's settings by name, each as the command that makes it. */
  Map<String, String> settings(Connection connection, Set<String> unlisted) throws SQLException {
    return Map.of();
  }

  /** Runs commands that {@link #settings} gave on another connection. */
  void apply(Connection connection, List<String> settings, boolean inJta) throws SQLException {
    execute(connection, settings);
  }

  /** Whether the session has something that can't move to another connection, such as a lock. */
  boolean isPinned(Connection connection) throws SQLException {
    return false;
  }

  /** Drops all that the session has gained, and gives it what the pool gave it. */
  void reset(Connection connection, Source.Profile profile, boolean prepared) throws SQLException {}

  /** Whether the database has undone the whole transaction, and would go on in a new one. */
  boolean hasRolledBack(SQLException failure) {
    return failure.getSQLState() != null && failure.getSQLState().startsWith("40");
  }

  /** Throws if a commit would be taken for a rollback. */
  void checkTransaction(Connection connection) throws SQLException {}

  /** What to send the driver, one after the other, to get the results of all the commands. */
  List<Sql> parts(Sql sql) {
    return List.of(sql);
  }

  /** Whether a text's rows may be fetched a few at a time. */
  boolean mayStream(Sql sql) {
    return true;
  }

  /** Whether the driver would load all of this statement's rows unless a transaction is open. */
  boolean streamsOnlyInTransaction(Sql sql) {
    return false;
  }

  /** Readies a statement, and returns what stops it from another thread. */
  Cancellation.Action prepare(Connection connection, Statement statement) throws SQLException {
    return statement::cancel;
  }

  void bindScalar(PreparedStatement statement, int index, Argument argument) throws SQLException {
    switch (argument.kind()) {
      case NULL -> statement.setNull(index, Types.NULL);
      case BOOLEAN -> statement.setBoolean(index, argument.text().equals("1"));
      case INTEGER -> statement.setLong(index, Long.parseLong(argument.text()));
      default -> statement.setString(index, argument.text());
    }
  }

  boolean asksForKeys(Sql sql) {
    return sql.commands().size() == 1 && sql.all(INSERTS);
  }

  /** Which of the generated keys is the row's id, from 1; 0 if none is. */
  int idColumn(ResultSet keys) throws SQLException {
    return Math.min(1, keys.getMetaData().getColumnCount());
  }

  /** Null where the last generated key is the answer. */
  @Nullable String lastId(Connection connection, @Nullable String sequence) throws SQLException {
    return null;
  }

  String quote(String text) throws SQLException {
    if (text.indexOf('\\') >= 0) {
      throw new SQLException(
          "A backslash can't be quoted safely for " + product + "; use a parameter", "IM001");
    }
    return literal(text);
  }

  String quote(byte[] bytes) {
    return "X'" + HexFormat.of().formatHex(bytes) + "'";
  }

  static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static void execute(Connection connection, List<String> commands) throws SQLException {
    if (!commands.isEmpty()) {
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        statement.execute(String.join(";", commands));
      }
    }
  }

  /** For a driver that takes one command at a time, and for texts that may end in a comment. */
  static void executeEach(Connection connection, List<String> texts) throws SQLException {
    for (String text : texts) {
      execute(connection, List.of(text));
    }
  }

  /** A WAR can't see the container's driver. Pools wrap all its objects but a row's metadata. */
  static ClassLoader driverOf(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("select 1")) {
      return row.getMetaData().getClass().getClassLoader();
    }
  }

  /** The first two columns of a query's rows. */
  static Map<String, String> pairs(Connection connection, String query, String... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      for (int i = 0; i < values.length; i++) {
        statement.setString(i + 1, values[i]);
      }
      Map<String, String> pairs = new LinkedHashMap<>();
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          pairs.put(rows.getString(1), rows.getString(2));
        }
      }
      return pairs;
    }
  }
}
