package dev.oxphp.servlet.database;

import dev.oxphp.engine.log.Log;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What JDBC has no way to ask of a connection pool. A WAR can't see the pools' classes. */
final class Pools {
  /** Tomcat's two pools, and HikariCP. */
  private static final List<String> INIT_SQL_GETTERS =
      List.of("getConnectionInitSqls", "getInitSQL", "getConnectionInitSql");

  private Pools() {}

  /** The texts that the pool runs on each new connection, unless it is a pool that we can't ask. */
  static Optional<List<String>> initSql(DataSource pool, Connection connection)
      throws SQLException {
    String type = connection.getClass().getName();
    try {
      if (isWildFlys(connection)) {
        return texts(call(read(read(connection, "mc"), "mcf"), "getNewConnectionSQL"));
      }
      if (type.startsWith("com.sun.gjc.")) {
        Object sql = call(read(read(connection, "mc"), "mcf"), "getInitSql");
        return texts("null".equals(sql) ? null : sql); // As Payara itself takes it.
      }
      if (type.startsWith("com.ibm.ws.rsadapter.")) {
        Object settings = ((AtomicReference<?>) read(connection, "dsConfig")).get();
        String[] sql =
            (String[]) field(Objects.requireNonNull(settings), "onConnect").get(settings);
        return texts(sql == null ? null : List.of(sql));
      }
      for (String getter : INIT_SQL_GETTERS) {
        if (has(pool, getter)) {
          return texts(call(pool, getter));
        }
      }
      return Optional.empty();
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new SQLException("The pool's SQL for new connections can't be read: " + e, "08001", e);
    }
  }

  private static boolean has(Object owner, String method) {
    return Stream.of(owner.getClass().getMethods()).anyMatch(m -> m.getName().equals(method));
  }

  private static Optional<List<String>> texts(@Nullable Object value) {
    Stream<?> all = value instanceof Collection<?> many ? many.stream() : Stream.ofNullable(value);
    return Optional.of(all.map(String::valueOf).filter(text -> !text.isBlank()).toList());
  }

  /** Ends a healthy session. Two pools would take {@link #destroy} for a failure, and warn. */
  static void retire(DataSource pool, Connection connection)
      throws SQLException, ReflectiveOperationException {
    if (isWildFlys(connection)) {
      Object listener = listenerOf(connection);
      Class<?> states = listener.getClass().getMethod("getState").getReturnType();
      Object destroy = states.getField("DESTROY").get(null);
      listener.getClass().getMethod("setState", states).invoke(listener, destroy);
      connection.close();
    } else if (has(pool, "evictConnection")) {
      pool.getClass().getMethod("evictConnection", Connection.class).invoke(pool, connection);
    } else {
      destroy(connection);
    }
  }

  /** Ends the session, and sees to it that the pool doesn't hand the dead connection out again. */
  static void destroy(Connection connection) throws SQLException, ReflectiveOperationException {
    try (connection) {
      try {
        connection.abort(Runnable::run);
      } finally {
        if (isWildFlys(connection)) {
          call(connection, "invalidate");
        } else {
          connection.createStatement().close(); // Some pools learn of the end only by a failure.
        }
      }
    }
  }

  /**
   * Lets the connection stay open past its JTA transaction, as it must to be reset. WildFly allows
   * that with {@code tracking="false"}, which is the default in standalone.xml but not elsewhere.
   * So it is set for this one connection, unless the DataSource has a value of its own.
   *
   * @return what undoes this, before the connection goes back
   */
  static Runnable keepPastTransaction(Connection connection) {
    try {
      if (isWildFlys(connection)) {
        Object listener = listenerOf(connection);
        Field tracking = field(listener, "tracking");
        if (tracking.get(listener) == null) {
          tracking.set(listener, false);
          return () -> unset(tracking, listener);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      Log.debug("Can't turn a connection's tracking off", "error", e);
    }
    return () -> {};
  }

  private static Object listenerOf(Connection wildFlys) throws ReflectiveOperationException {
    return ((Collection<?>) read(read(wildFlys, "mc"), "cels")).iterator().next();
  }

  private static void unset(Field field, Object owner) {
    try {
      field.set(owner, null);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean isWildFlys(Connection connection) {
    return connection.getClass().getName().startsWith("org.jboss.jca.adapters.jdbc.");
  }

  private static @Nullable Object call(Object target, String method)
      throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static Object read(Object owner, String name) throws ReflectiveOperationException {
    return Objects.requireNonNull(field(owner, name).get(owner), name);
  }

  private static Field field(Object owner, String name) throws NoSuchFieldException {
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    throw new NoSuchFieldException(owner.getClass().getName() + "." + name);
  }
}
