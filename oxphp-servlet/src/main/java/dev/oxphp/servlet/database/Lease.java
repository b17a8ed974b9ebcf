package dev.oxphp.servlet.database;

import dev.oxphp.engine.log.Log;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/** A connection, from when it leaves the pool until it is back there as it was. */
final class Lease {
  private static final Pattern PREPARES = Pattern.compile("(PREPARE|DO)\\b.*");

  final Connection connection;
  final Source.Profile profile;

  private final Source source;
  private final DataSource pool;
  private final Runnable restoreTracking;

  /** Whether PHP has run SQL's own PREPARE. */
  private boolean prepared;

  /** Whether PHP has run any SQL, which through a trigger or a view may leave anything. */
  private boolean used;

  private boolean pinned;

  private Lease(
      Source source,
      DataSource pool,
      Connection connection,
      Source.Profile profile,
      boolean inJta) {
    this.source = source;
    this.pool = pool;
    this.connection = connection;
    this.profile = profile;
    restoreTracking = inJta ? Pools.keepPastTransaction(connection) : () -> {};
  }

  /** Outside JTA it has auto-commit on. */
  static Lease take(Source source, boolean inJta) throws SQLException {
    DataSource pool = source.lookUp();
    if (inJta && source.profile() == null) {
      source.learnOutsideTransaction(pool);
    }
    Connection connection = source.connect(pool);
    try {
      Source.Profile profile = source.learn(pool, connection);
      // Joining the transaction is what turns auto-commit off, and the only sign that it has.
      if (inJta && (connection.getAutoCommit() || !profile.autoCommit())) {
        throw new SQLException(
            "\"" + source.name + "\" takes no part in JTA, so Transaction::run() can't use it",
            "25000");
      }
      if (!inJta) {
        connection.setAutoCommit(true);
      }
      return new Lease(source, pool, connection, profile, inJta);
    } catch (SQLException | RuntimeException | Error e) {
      try (connection) {
        throw e;
      }
    }
  }

  /** Call this before the text runs, since one that fails may have had effects too. */
  void note(Sql sql) {
    prepared |= sql.any(PREPARES);
    used = true;
    pinned |= profile.dialect().pins(sql);
  }

  /** Whether the session has something that can't move to another connection, such as a lock. */
  boolean isPinned() throws SQLException {
    return pinned || profile.dialect().isPinned(connection);
  }

  /** Whether a JTA transaction that began after it was taken has included it. */
  boolean isEnlisted() {
    try {
      return !connection.getAutoCommit();
    } catch (SQLException broken) {
      return false;
    }
  }

  /** The commands that would give a fresh connection this one's settings. */
  List<String> changedSettings(Set<String> unlisted) throws SQLException {
    return profile.dialect().settings(connection, unlisted).values().stream()
        .filter(setting -> !profile.settings().containsValue(setting))
        .toList();
  }

  /** Turning auto-commit on would commit, so that comes only after a rollback that succeeded. */
  void rollBack() throws SQLException {
    connection.setAutoCommit(false);
    connection.rollback();
    resumeAutoCommit();
  }

  void commit() throws SQLException {
    connection.commit();
    resumeAutoCommit();
  }

  /**
   * WildFly's pool tells the driver only at the next statement, and only if it sees a change. It
   * would miss that H2 turns auto-commit on by itself after a transaction that SQL began.
   */
  private void resumeAutoCommit() throws SQLException {
    connection.setAutoCommit(true);
    connection.createStatement().close();
  }

  /** Call this outside JTA. A connection that can't be put back as it was is ended. */
  void giveBack() {
    try {
      rollBack();
      if (used && !profile.resettable()) {
        Pools.retire(pool, connection);
        return;
      }
      if (profile.resettable()) {
        profile.dialect().reset(connection, profile, prepared);
      }
      connection.setAutoCommit(profile.autoCommit());
      restoreTracking.run();
      connection.close();
    } catch (SQLException | ReflectiveOperationException | RuntimeException e) {
      Log.warn("Ending a connection that can't be reset", "datasource", source.name, "error", e);
      discard();
    }
  }

  /** Ends the session, unless the pool has done that. */
  void discard() {
    try {
      Pools.destroy(connection);
    } catch (SQLException | ReflectiveOperationException | RuntimeException e) {
      Log.debug("A connection has failed at its end", "datasource", source.name, "error", e);
    }
  }
}
