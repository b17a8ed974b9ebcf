package dev.oxphp.servlet.database;

import dev.oxphp.servlet.database.SqlScanner.Syntax;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** H2 2. It lists a session's variables, schema, time zone and temporary tables, and no more. */
final class H2 extends Dialect {
  private static final String TABLE = "TABLE ";

  /** The last setting is one of the whole database. */
  private static final Pattern UNLISTED =
      Pattern.compile("(PREPARE|SET(?! (@|SCHEMA |TIME ZONE|REFERENTIAL_INTEGRITY)))\\b.*");

  private static final Pattern QUALIFIED_NAME =
      Pattern.compile("(?s)[^\"]*((?:\"[^\"]*\")+\\.(?:\"[^\"]*\")+).*");

  H2(DatabaseMetaData facts) throws SQLException {
    super(
        facts,
        EnumSet.of(
            Syntax.DOLLAR_QUOTES, Syntax.BACKTICKS, Syntax.NESTED_COMMENTS, Syntax.SLASH_COMMENTS));
  }

  @Override
  boolean cannotKeep(Sql sql, String command) {
    return UNLISTED.matcher(command).matches();
  }

  @Override
  boolean canReset(boolean knowsInitSql) {
    return true;
  }

  @Override
  boolean pins(Sql sql) {
    return false;
  }

  private static Map<String, String> state(Connection connection) throws SQLException {
    return pairs(
        connection, "select state_key, state_command from information_schema.session_state");
  }

  @Override
  Map<String, String> settings(Connection connection, Set<String> unlisted) throws SQLException {
    Map<String, String> state = state(connection);
    state.keySet().removeIf(key -> key.startsWith(TABLE));
    return state;
  }

  @Override
  boolean isPinned(Connection connection) throws SQLException {
    return state(connection).keySet().stream().anyMatch(key -> key.startsWith(TABLE));
  }

  @Override
  void reset(Connection connection, Source.Profile profile, boolean prepared) throws SQLException {
    Map<String, String> settings = profile.settings();
    Map<String, String> state = state(connection);
    List<String> commands = new ArrayList<>();
    state.forEach(
        (key, command) -> {
          if (key.startsWith(TABLE)) {
            // Without its schema, the name could be that of a lasting table.
            commands.add(
                QUALIFIED_NAME.matcher(command).replaceFirst("drop table if exists $1 cascade"));
          } else if (key.startsWith("@") && !settings.containsKey(key)) {
            commands.add("set @\"" + key.substring(1).replace("\"", "\"\"") + "\" = null");
          } else if (key.equals("TIME ZONE") && !settings.containsKey(key)) {
            commands.add("set time zone local");
          }
        });
    settings.values().stream().filter(own -> !state.containsValue(own)).forEach(commands::add);
    execute(connection, commands);
  }

  /** It would run all the commands of a text, and give only the first one's result. */
  @Override
  List<Sql> parts(Sql sql) {
    if (sql.commands().isEmpty() || sql.text().indexOf(';') < 0) {
      return List.of(sql);
    }
    return SqlScanner.split(sql.text(), syntax).stream()
        .map(text -> SqlScanner.scan(text, syntax).withText(text))
        .toList();
  }

  /** H2 also counts the primary key as generated, and each column that has a default. */
  @Override
  int idColumn(ResultSet keys) throws SQLException {
    ResultSetMetaData columns = keys.getMetaData();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      if (columns.isAutoIncrement(column)) {
        return column;
      }
    }
    return 0;
  }

  @Override
  @Nullable String lastId(Connection connection, @Nullable String sequence) throws SQLException {
    return sequence == null
        ? null
        : pairs(connection, "select 'id', currval(?)", sequence).get("id");
  }

  @Override
  String quote(String text) {
    return literal(text);
  }
}
