package dev.oxphp.servlet.database;

import dev.oxphp.servlet.database.SqlScanner.Syntax;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL through pgjdbc, as near to pdo_pgsql as can be. */
final class PostgreSql extends Dialect {
  /** The user and the role come last, since they may lack the right to make the others. */
  private static final String SETTINGS =
      """
      select name, setting, 1 from pg_settings
      where source = 'session' and name not like 'transaction%'
      union all
      select name, current_setting(name, true), 2 from unnest(string_to_array(?, ',')) name
      where current_setting(name, true) <> ''
      union all
      select 'session_authorization', session_user::text, 3
      from pg_stat_get_activity(pg_backend_pid()) where pg_get_userbyid(usesysid) <> session_user
      union all
      select 'role', current_setting('role'), 4 where current_setting('role') <> 'none'
      order by 3""";

  private static final Set<String> IDENTITY = Set.of("session_authorization", "role");
  private static final Pattern PREPARES = Pattern.compile("(?i)\\bprepare\\b");

  private static final String PINS =
      """
      select 'lock', '' from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()
      union all select 'table', '' from pg_class where relnamespace = pg_my_temp_schema()
      union all select 'cursor', '' from pg_cursors where is_holdable
      union all select 'statement', '' from pg_prepared_statements where from_sql""";

  /** DISCARD ALL, but for the driver's prepared statements, which beans go on using. */
  private static final List<String> DISCARD =
      List.of(
          "reset all",
          "set session authorization default",
          "reset role",
          "close all",
          "unlisten *",
          "select pg_advisory_unlock_all()",
          "discard temp",
          "discard sequences");

  private static final Pattern SETS_CUSTOM =
      Pattern.compile(
          "(?i)\\bset(?:_config\\s*\\(\\s*(?:'|(?=[?:]))|\\s+(?:session\\s+)?\"?)(\\w+\\.[\\w.]+)?");
  private static final Pattern CUSTOM_NAME = Pattern.compile("[A-Za-z_]\\w{0,62}\\.[\\w.]{1,200}");
  private static final Pattern TRANSACTION_DEFAULT =
      Pattern.compile("select set_config\\('default_(transaction_\\w+)', ('[^']*'), false\\)");

  private static final Pattern READS =
      Pattern.compile("(SELECT|WITH|VALUES|TABLE|FETCH|EXECUTE)\\b.*");
  private static final Pattern GIVES_ROWS = Pattern.compile(READS + "|(EXPLAIN|SHOW)\\b.*");
  private static final Pattern READS_OR_WRITES =
      Pattern.compile(READS + "|(INSERT|UPDATE|DELETE|MERGE|SET)\\b.*");

  private final Method setPrepareThreshold;
  private final Method cancelQuery;

  PostgreSql(Connection connection) throws SQLException {
    super(
        connection.getMetaData(),
        EnumSet.of(Syntax.E_STRINGS, Syntax.DOLLAR_QUOTES, Syntax.NESTED_COMMENTS));
    ClassLoader driver = driverOf(connection);
    try {
      setPrepareThreshold =
          Class.forName("org.postgresql.PGStatement", false, driver)
              .getMethod("setPrepareThreshold", int.class);
      cancelQuery =
          Class.forName("org.postgresql.PGConnection", false, driver).getMethod("cancelQuery");
    } catch (ReflectiveOperationException e) {
      throw new SQLException("PostgreSQL needs the driver org.postgresql: " + e, "IM003", e);
    }
  }

  @Override
  boolean cannotKeep(Sql sql, String command) {
    return false;
  }

  @Override
  boolean canReset(boolean knowsInitSql) {
    return knowsInitSql;
  }

  @Override
  boolean pins(Sql sql) {
    return false;
  }

  /** An application's own settings, such as {@code app.tenant}, are not in pg_settings. */
  @Override
  Set<String> unlistedSettings(String sql, Collection<Argument> arguments) {
    Set<String> names = new HashSet<>();
    boolean nameIsBound = false;
    for (Matcher set = SETS_CUSTOM.matcher(sql); set.find(); ) {
      if (set.group(1) != null) {
        names.add(set.group(1));
      } else {
        nameIsBound |= set.group().stripTrailing().endsWith("(");
      }
    }
    if (nameIsBound) {
      arguments.stream()
          .map(Argument::text)
          .filter(CUSTOM_NAME.asMatchPredicate())
          .forEach(names::add);
    }
    return names;
  }

  @Override
  Map<String, String> settings(Connection connection, Set<String> unlisted) throws SQLException {
    Map<String, String> settings = pairs(connection, SETTINGS, String.join(",", unlisted));
    settings.replaceAll(
        (name, value) -> "select set_config(%s, %s, false)".formatted(escape(name), escape(value)));
    return settings;
  }

  /** A JTA transaction has begun by now, so the defaults for new ones would miss it. */
  @Override
  void apply(Connection connection, List<String> settings, boolean inJta) throws SQLException {
    List<String> commands = new ArrayList<>(settings);
    for (String setting : settings) {
      Matcher fallback = TRANSACTION_DEFAULT.matcher(setting);
      if (inJta && fallback.matches()) {
        commands.add(0, "set " + fallback.group(1) + " to " + fallback.group(2));
      }
    }
    execute(connection, commands);
  }

  @Override
  boolean isPinned(Connection connection) throws SQLException {
    return !pairs(connection, PINS).isEmpty();
  }

  /**
   * Nothing lists a custom setting such as {@code app.tenant}, so only the pool's own SQL can bring
   * one back. That runs with the rights that it had on a new connection.
   */
  @Override
  void reset(Connection connection, Source.Profile profile, boolean prepared) throws SQLException {
    List<String> commands = new ArrayList<>(DISCARD);
    if (prepared || profile.initSql().stream().anyMatch(PREPARES.asPredicate())) {
      commands.add("deallocate all");
    }
    List<String> identity = new ArrayList<>();
    profile
        .settings()
        .forEach((name, setting) -> (IDENTITY.contains(name) ? identity : commands).add(setting));
    execute(connection, commands);
    executeEach(connection, profile.initSql());
    execute(connection, identity);
  }

  /** It refuses all that follows a failure instead, until a rollback or one to a savepoint. */
  @Override
  boolean hasRolledBack(SQLException failure) {
    return false;
  }

  @Override
  void checkTransaction(Connection connection) throws SQLException {
    execute(connection, List.of("select 1"));
  }

  /** The driver would run the next command, even a COMMIT, with a query done only in part. */
  @Override
  boolean mayStream(Sql sql) {
    List<String> beforeLast = sql.commands().subList(0, Math.max(0, sql.commands().size() - 1));
    return beforeLast.isEmpty()
        || !(sql.returning() || beforeLast.stream().anyMatch(GIVES_ROWS.asMatchPredicate()));
  }

  /** Not for every command, since some can't run in a transaction. */
  @Override
  boolean streamsOnlyInTransaction(Sql sql) {
    return sql.all(READS_OR_WRITES) && (sql.returning() || sql.any(READS));
  }

  /**
   * From its fifth run a statement would get binary rows, whose text is the driver's own. And
   * {@link Statement#cancel} does nothing while later rows are being fetched.
   */
  @Override
  Cancellation.Action prepare(Connection connection, Statement statement) throws SQLException {
    call(setPrepareThreshold, statement.unwrap(setPrepareThreshold.getDeclaringClass()), 0);
    Object physical = connection.unwrap(cancelQuery.getDeclaringClass());
    return () -> call(cancelQuery, physical);
  }

  private static void call(Method method, Object target, Object... arguments) throws SQLException {
    try {
      method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw new SQLException("The driver's " + method.getName() + "() failed: " + e.getCause(), e);
    }
  }

  /** With no type, so that the server reads PHP's {@code '1'} as whatever it needs there. */
  @Override
  void bindScalar(PreparedStatement statement, int index, Argument argument) throws SQLException {
    switch (argument.kind()) {
      case NULL -> statement.setNull(index, Types.OTHER);
      case BOOLEAN ->
          statement.setObject(index, argument.text().equals("1") ? "t" : "f", Types.OTHER);
      default -> statement.setObject(index, argument.text(), Types.OTHER);
    }
  }

  /** The driver would add RETURNING, which needs more rights than INSERT. */
  @Override
  boolean asksForKeys(Sql sql) {
    return false;
  }

  @Override
  @Nullable String lastId(Connection connection, @Nullable String sequence) throws SQLException {
    return (sequence == null
            ? pairs(connection, "select 'id', lastval()")
            : pairs(connection, "select 'id', currval(?::regclass)", sequence))
        .get("id");
  }

  @Override
  String quote(String text) throws SQLException {
    if (text.indexOf(0) >= 0) {
      throw new SQLException("PostgreSQL's text can't hold a zero byte", "22021");
    }
    return escape(text);
  }

  @Override
  String quote(byte[] bytes) {
    return escape("\\x" + HexFormat.of().formatHex(bytes));
  }

  /** As PQescapeLiteral(), which is right whatever standard_conforming_strings says. */
  private static String escape(String text) {
    return text.indexOf('\\') < 0 ? literal(text) : " E" + literal(text.replace("\\", "\\\\"));
  }
}
