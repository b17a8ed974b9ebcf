package dev.oxphp.servlet.database;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One listed JNDI name, and what the first connection from it showed. */
public final class Source {
  private static final String WILDFLY_CANNOT_ENLIST = "IJ000461";

  /**
   * It is learned outside any transaction, where no bean's {@code SET LOCAL} can pass for the
   * pool's own setting.
   *
   * @param settings what the pool gave the session, and what each one is put back to
   * @param initSql what the pool runs on a new connection
   * @param resettable whether a session that PHP has used can be made like a new one
   */
  record Profile(
      Dialect dialect,
      String product,
      String version,
      String driver,
      boolean autoCommit,
      Map<String, String> settings,
      List<String> initSql,
      boolean resettable) {}

  final String name;

  /** Whether it failed as a transaction began, and no statement has wanted it since. */
  volatile boolean isShunned;

  private final Directory directory;
  private volatile boolean found;
  private volatile @Nullable Profile profile;

  Source(String name, Directory directory) {
    this.name = name;
    this.directory = directory;
  }

  /** Whether a lookup has ever succeeded. Any thread may ask. */
  public boolean wasFound() {
    return found;
  }

  /** The object is not kept, since a container can restart a DataSource. */
  public DataSource lookUp() throws SQLException {
    DataSource dataSource = directory.dataSource(name);
    found = true;
    return dataSource;
  }

  Connection connect(DataSource dataSource) throws SQLException {
    isShunned = false;
    try {
      return directory.connect(dataSource);
    } catch (SQLException e) {
      StringBuilder message = new StringBuilder("\"" + name + "\" gave no connection");
      Throwable cause = e;
      for (int depth = 0; cause != null && depth < 8; depth++, cause = cause.getCause()) {
        if (cause.getMessage() != null && message.indexOf(cause.getMessage()) < 0) {
          message.append(": ").append(cause.getMessage());
        }
      }
      if (message.indexOf(WILDFLY_CANNOT_ENLIST) >= 0) {
        message.insert(0, "Several DataSources in one transaction must be XA ones, and ");
      }
      throw new SQLException(message.toString(), "08001", e.getErrorCode(), e);
    }
  }

  /** Null until {@link #learn} has succeeded. */
  @Nullable Profile profile() {
    return profile;
  }

  /** For a thread that is in a transaction. Only another thread gets a connection outside it. */
  void learnOutsideTransaction(DataSource dataSource) throws SQLException {
    FutureTask<Profile> task =
        new FutureTask<>(
            () -> {
              try (Connection connection = connect(dataSource)) {
                return learn(dataSource, connection);
              }
            });
    Thread thread = new Thread(null, task, "oxphp-first-connection", 0, false);
    thread.setDaemon(true);
    thread.start();
    try {
      task.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SQLException own ? own : new SQLException(e.getCause());
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
      throw new SQLException("The wait for \"" + name + "\" was interrupted", "08001", e);
    }
  }

  /** The first call must be outside any transaction, with a connection fresh from the pool. */
  Profile learn(DataSource dataSource, Connection connection) throws SQLException {
    Profile known = profile;
    if (known == null) {
      boolean autoCommit = connection.getAutoCommit();
      DatabaseMetaData facts = connection.getMetaData();
      Dialect dialect = Dialect.of(connection);
      Optional<List<String>> initSql = Pools.initSql(dataSource, connection);
      known =
          new Profile(
              dialect,
              facts.getDatabaseProductName(),
              facts.getDatabaseProductVersion(),
              facts.getDriverName() + " " + facts.getDriverVersion(),
              autoCommit,
              dialect.settings(connection, Set.of()),
              initSql.orElse(List.of()),
              dialect.canReset(initSql.isPresent()));
      if (!autoCommit) {
        connection.rollback();
      }
      profile = known;
    }
    return known;
  }
}
