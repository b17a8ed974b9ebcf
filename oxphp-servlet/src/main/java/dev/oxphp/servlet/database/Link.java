package dev.oxphp.servlet.database;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One PDO object in one request.
 *
 * <p>It takes a connection at its first statement. A container need enlist a connection only as it
 * hands it out, so a JTA transaction gets a new one, to which the session's settings are carried.
 * The old one goes back first, or requests that each wanted two would empty the pool and wait for
 * each other. Only one that holds a lock or the like stays: it is set aside, unless the container
 * enlists it after all.
 */
final class Link {
  private static final int MAX_UNLISTED_SETTINGS = 1000;
  private static final Pattern ONLY_BEGINS =
      Pattern.compile("BEGIN( WORK| TRANSACTION)?|START TRANSACTION");
  private static final Pattern ENDS_WITH_TRANSACTION =
      Pattern.compile(
          "(SELECT|WITH|VALUES|TABLE|INSERT|UPDATE|DELETE|MERGE|SAVEPOINT|RELEASE|ROLLBACK|LOCK"
              + "|SET (LOCAL|TRANSACTION|CONSTRAINTS))( .*)?");
  private static final Pattern SESSION_FUNCTION = Pattern.compile("(?i)set_config|advisory_lock");

  final Source source;

  /** Whether its object is gone, and it only waits for the end of a JTA transaction. */
  boolean closed;

  private final Set<String> unlistedSettings = new HashSet<>();
  private List<String> carried;
  private @Nullable Lease lease;
  private @Nullable Lease aside;
  private String lastId = "0";
  private boolean inJta;

  /** Whether PHP has begun a transaction on it. Inside JTA that is only a part of the whole. */
  private boolean begun;

  private boolean hasFailed;

  /** Why the transaction can only be rolled back, if so. */
  private @Nullable String doom;

  /** Why its connection is gone, if so. */
  private @Nullable Exception loss;

  /** Between the two steps out of JTA: whether it leaves the transaction's connection. */
  private boolean moves;

  /** Whether its JTA connection may have something that {@link #carried} would not restore. */
  private boolean irreplaceable;

  Link(Source source, List<String> settings, boolean inJta) {
    this.source = source;
    this.inJta = inJta;
    carried = settings;
  }

  boolean isBegun() {
    return begun;
  }

  boolean hasConnection() {
    return lease != null;
  }

  /** Whether its first statement in JTA would overwrite the settings of the other's session. */
  boolean clashesWith(Link other) {
    return other.source.equals(source)
        && other.hasConnection()
        && !carried.isEmpty()
        && !other.carried.isEmpty()
        && !Set.copyOf(carried).equals(Set.copyOf(other.carried));
  }

  Source.Profile profile() throws SQLException {
    Source.Profile known = source.profile();
    return known == null ? lease().profile : known;
  }

  private Lease lease() throws SQLException {
    if (loss != null) {
      throw new SQLException("The connection has been lost: " + loss.getMessage(), "08006", loss);
    }
    if (doom != null) {
      throw new SQLException("The transaction can only be rolled back: " + doom, "40000");
    }
    if (lease == null) {
      lease = Lease.take(source, inJta);
      try {
        applyCarried(lease);
      } catch (SQLException | RuntimeException e) {
        if (inJta) {
          doom = "the session's settings could not be carried into it";
        } else {
          giveBack();
        }
        throw e;
      }
    }
    return lease;
  }

  private void applyCarried(Lease target) throws SQLException {
    for (String setting : carried) {
      noteSettingsOf(setting, List.of());
    }
    target.profile.dialect().apply(target.connection, carried, inJta);
  }

  private void noteSettingsOf(String sql, Collection<Argument> arguments) throws SQLException {
    Set<String> names = profile().dialect().unlistedSettings(sql, arguments);
    names.forEach(unlistedSettings::remove);
    if (unlistedSettings.size() + names.size() > MAX_UNLISTED_SETTINGS) {
      throw new SQLException(
          "A connection may have " + MAX_UNLISTED_SETTINGS + " custom settings", "54000");
    }
    unlistedSettings.addAll(names);
  }

  /** What a fresh connection would need to be like this one; null inside a transaction. */
  @Nullable List<String> settings() throws SQLException {
    return begun || inJta || lease == null ? null : lease.changedSettings(unlistedSettings);
  }

  void run(Execution execution) throws SQLException, IOException {
    Sql sql = execution.sql;
    Dialect dialect = profile().dialect();
    if (inJta && sql.controlsTransaction()) {
      throw new SQLException(
          "SQL can't begin or end a transaction inside Transaction::run()", "2D000");
    }
    dialect.admit(sql, inJta);
    noteSettingsOf(sql.text(), execution.arguments.values());
    if (begun && doom != null && sql.endsTransaction() && sql.commands().size() == 1) {
      endAs(sql);
      return;
    }
    if (begun && sql.startsWithCommit()) {
      checkOrRollBack();
    } else if (!begun && sql.beginsTransaction()) {
      begin();
      if (sql.all(ONLY_BEGINS) && sql.commands().size() == 1) {
        return;
      }
    }
    Lease current = lease();
    current.note(sql);
    irreplaceable |=
        inJta && (!sql.all(ENDS_WITH_TRANSACTION) || SESSION_FUNCTION.matcher(sql.text()).find());
    if (!begun && !inJta && dialect.streamsOnlyInTransaction(sql)) {
      runInOwnTransaction(execution, current.connection, dialect);
    } else {
      attempt(() -> execution.run(current.connection, dialect));
    }
    if (begun && sql.endsTransaction()) {
      commit();
    }
    lastId = Objects.requireNonNullElse(execution.generatedId, lastId);
  }

  private void endAs(Sql sql) throws SQLException {
    if (sql.startsWithCommit()) {
      commit();
    } else {
      rollBack();
    }
  }

  private void runInOwnTransaction(Execution execution, Connection connection, Dialect dialect)
      throws SQLException, IOException {
    begin();
    try {
      execution.run(connection, dialect);
      commit();
    } finally {
      rollBack();
    }
  }

  private interface Work {
    void run() throws SQLException, IOException;
  }

  private void attempt(Work work) throws SQLException, IOException {
    boolean succeeded = false;
    try {
      work.run();
      succeeded = true;
    } catch (SQLException e) {
      if ((begun || inJta) && profile().dialect().hasRolledBack(e)) {
        doom = "the database has undone it after SQLSTATE " + e.getSQLState();
      }
      throw e;
    } finally {
      hasFailed |= !succeeded;
    }
  }

  String lastId(@Nullable String sequence) throws SQLException, IOException {
    Lease current = lease();
    String[] id = {lastId};
    attempt(
        () ->
            id[0] =
                Objects.requireNonNullElse(
                    current.profile.dialect().lastId(current.connection, sequence), lastId));
    return id[0];
  }

  void begin() throws SQLException {
    Lease current = lease();
    if (!inJta) {
      current.connection.setAutoCommit(false);
    }
    begun = true;
    hasFailed = false;
  }

  /** After a failure, too, the transaction is over. */
  void commit() throws SQLException {
    checkOrRollBack();
    try {
      if (!inJta) {
        lease().commit();
      }
      begun = false;
    } finally {
      rollBack();
    }
  }

  private void checkOrRollBack() throws SQLException {
    try {
      Lease current = lease();
      if (hasFailed) {
        current.profile.dialect().checkTransaction(current.connection);
      }
    } catch (SQLException e) {
      rollBack();
      throw e;
    }
  }

  /** Does nothing unless PHP has begun a transaction. */
  void rollBack() {
    if (!begun) {
      return;
    }
    begun = false;
    if (inJta) {
      doom = Objects.requireNonNullElse(doom, "a PDO has rolled back its part");
      return;
    }
    doom = null;
    try {
      Objects.requireNonNull(lease).rollBack();
    } catch (SQLException | RuntimeException e) {
      lose(e);
    }
  }

  /** The first step into JTA. If the transaction then can't begin, nothing needs undoing. */
  void prepareForJta() throws SQLException {
    if (begun) {
      throw new SQLException("a PDO on \"" + source.name + "\" has a transaction open", "25001");
    }
    if (lease != null) {
      carried = lease.changedSettings(unlistedSettings);
      if (!lease.isPinned()) {
        giveBack();
      }
    }
  }

  void enterJta() {
    irreplaceable = lease != null && lease.isEnlisted();
    if (!irreplaceable) {
      aside = lease;
      lease = null;
    }
    inJta = true;
  }

  /** A bean may have hidden a failure on the connection that they share, so this always asks. */
  void checkBeforeJtaCommit() throws SQLException {
    if (begun) {
      throw new SQLException("PDO::beginTransaction() inside it had no commit()", "25001");
    }
    if (lease != null || doom != null) {
      Lease current = lease();
      current.profile.dialect().checkTransaction(current.connection);
    }
  }

  /**
   * The first step out of JTA, once its transaction is over. Links may have {@code shared} a
   * connection, so all take this step before any takes {@link #settle}.
   */
  void leaveJta(boolean committed, boolean shared) {
    inJta = begun = false;
    doom = null;
    moves = shared || aside != null;
    try {
      if (lease != null) {
        if (committed) {
          lease.connection.setAutoCommit(true);
        } else {
          lease.rollBack(); // It throws if a failed XA prepare has left the driver unusable.
          applyCarried(lease); // They were rolled back with the rest.
        }
        if (moves) {
          carried = lease.changedSettings(unlistedSettings);
        }
        if (moves && lease.isPinned()) {
          loss = new SQLException("its locks and temporary tables ended with the transaction");
        }
      }
    } catch (SQLException | RuntimeException e) {
      // A pool may end a connection whose commit failed, or that is still open at the end.
      Objects.requireNonNull(lease).discard();
      lease = null;
      if (irreplaceable) {
        loss = e;
      }
    }
  }

  /** It keeps the transaction's connection if it can, for {@code lastInsertId()} and the like. */
  void settle() {
    if (moves) {
      giveBack();
      lease = aside;
      aside = null;
      try {
        if (lease != null) {
          applyCarried(lease);
        }
      } catch (SQLException | RuntimeException e) {
        lose(e);
      }
    }
    if (closed) {
      giveBack();
    }
  }

  /** Another connection would lack the session's settings and locks, and PHP would not know. */
  private void lose(Exception cause) {
    loss = cause;
    giveBack();
  }

  void giveBack() {
    Lease last = lease;
    lease = null;
    if (last != null) {
      last.giveBack();
    }
  }
}
