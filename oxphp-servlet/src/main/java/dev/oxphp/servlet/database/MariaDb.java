package dev.oxphp.servlet.database;

import dev.oxphp.engine.log.Log;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** MariaDB through its own Connector/J 3, whose protocol has a command that resets a session. */
final class MariaDb extends MySql {
  private static final String DATABASE = "database";

  /** Those that can be set. By name, a character set comes before its collation, as it must. */
  private static final String VARIABLES =
      """
      select variable_name, case
        when session_value is null then 'null'
        when variable_type regexp '^(BIG)?INT|^DOUBLE' then session_value
        else concat('_utf8mb3 x''', hex(session_value), '''') end
      from information_schema.system_variables
      where variable_scope = 'SESSION' and read_only = 'NO'
        and variable_name not in ('AUTOCOMMIT', 'CHARACTER_SET_DATABASE', 'COLLATION_DATABASE',
          'MAX_ALLOWED_PACKET', 'MAX_USER_CONNECTIONS', 'NET_BUFFER_LENGTH')
        and (%s) order by 1""";

  /** What a reset may take away, since it goes back to the server's values. */
  private static final String NOT_THE_SERVERS =
      """
      not binary session_value <=> binary global_value
      or variable_name regexp '^(CHARACTER_SET_(CLIENT|CONNECTION|RESULTS)|COLLATION_CONNECTION)$'""";

  private final Method getClient;
  private final Method send;
  private final Method forgetStatements;
  private final Object resetPacket;

  /** What makes a session that has been reset like a new one of the pool's. */
  private final List<String> afterReset = new ArrayList<>();

  private MariaDb(Connection connection) throws SQLException, ReflectiveOperationException {
    super(connection.getMetaData());
    // Connection.reset() sends the packet only if the URL says so.
    ClassLoader driver = driverOf(connection);
    getClient = Class.forName("org.mariadb.jdbc.Connection", false, driver).getMethod("getClient");
    Class<?> message = Class.forName("org.mariadb.jdbc.message.ClientMessage", false, driver);
    send = getClient.getReturnType().getMethod("execute", message, boolean.class);
    forgetStatements = getClient.getReturnType().getMethod("reset");
    resetPacket =
        Class.forName("org.mariadb.jdbc.message.client.ResetPacket", true, driver)
            .getField("INSTANCE")
            .get(null);
    List<String> assignments = new ArrayList<>(List.of("autocommit = 1"));
    assignments.addAll(assignments(connection, NOT_THE_SERVERS).values());
    afterReset.add("set " + String.join(", ", assignments));
    afterReset.addAll(roleAndDatabase(connection).values());
  }

  static Dialect orMySql(Connection connection) throws SQLException {
    try {
      return new MariaDb(connection);
    } catch (ReflectiveOperationException e) {
      Log.debug("This driver can't reset a MariaDB session", "error", e);
      return new MySql(connection.getMetaData());
    }
  }

  /**
   * The pool must know whether statements commit. And no variable shows what {@code SET
   * TRANSACTION} has asked of the next transaction, which may be on another connection.
   */
  @Override
  boolean cannotKeep(Sql sql, String command) {
    return command.startsWith("SET TRANSACTION")
        || (command.startsWith("SET ") && sql.words().contains("AUTOCOMMIT"));
  }

  @Override
  boolean canReset(boolean knowsInitSql) {
    return knowsInitSql;
  }

  @Override
  Map<String, String> settings(Connection connection, Set<String> unlisted) throws SQLException {
    Map<String, String> settings = roleAndDatabase(connection);
    assignments(connection, "true").forEach((name, value) -> settings.put(name, "set " + value));
    return settings;
  }

  private static Map<String, String> roleAndDatabase(Connection connection) throws SQLException {
    Map<String, String> names =
        all(connection, "select 'role', current_role() union all select 'database', database()");
    Map<String, String> commands = new LinkedHashMap<>();
    String role = names.get("role");
    commands.put("role", "set role " + (role == null ? "none" : identifier(role)));
    String database = names.get(DATABASE);
    if (database != null) {
      commands.put(DATABASE, "use " + identifier(database));
    }
    return commands;
  }

  /** Of the system variables that meet the condition, and of all user variables. */
  private static Map<String, String> assignments(Connection connection, String condition)
      throws SQLException {
    Map<String, String> assignments = all(connection, VARIABLES.formatted(condition));
    assignments.replaceAll((name, value) -> "@@session." + name + " = " + value);
    String own = "select variable_name, variable_type from information_schema.user_variables";
    for (Map.Entry<String, String> variable : all(connection, own).entrySet()) {
      String name = "@" + identifier(variable.getKey());
      // The table cuts long values short.
      String literal =
          variable.getValue().equals("VARCHAR")
              ? "concat('_', charset($), ' x''', hex($), ''' collate `', collation($), '`')"
              : "concat($)";
      String query = "select 'value', ifnull(%s, 'null')".formatted(literal.replace("$", name));
      assignments.put(name, name + " = " + all(connection, query).get("value"));
    }
    return assignments;
  }

  /** A query with no limit of its own would get the session's {@code sql_select_limit}. */
  private static Map<String, String> all(Connection connection, String query) throws SQLException {
    return pairs(connection, query + " limit " + Long.MAX_VALUE);
  }

  private static String identifier(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  @Override
  void apply(Connection connection, List<String> settings, boolean inJta) throws SQLException {
    executeEach(connection, settings);
  }

  /** The server's reset keeps the database and the role, and drops the driver's own settings. */
  @Override
  void reset(Connection connection, Source.Profile profile, boolean prepared) throws SQLException {
    try {
      Object client = getClient.invoke(connection.unwrap(getClient.getDeclaringClass()));
      send.invoke(client, resetPacket, true);
      forgetStatements.invoke(client);
    } catch (ReflectiveOperationException e) {
      throw new SQLException("The driver's reset failed: " + e.getCause(), e);
    }
    executeEach(connection, afterReset);
    if (!profile.settings().containsKey(DATABASE)
        && roleAndDatabase(connection).containsKey(DATABASE)) {
      throw new SQLException("USE can't be undone where the URL names no database");
    }
    executeEach(connection, profile.initSql());
  }
}
