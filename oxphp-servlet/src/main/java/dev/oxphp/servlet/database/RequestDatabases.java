package dev.oxphp.servlet.database;

import dev.oxphp.engine.log.Log;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One request's connections, results and JTA transaction. Its methods are for the request's thread,
 * but for the three that say that they are the worker's.
 */
public final class RequestDatabases {
  /** Each may hold a file. */
  private static final int MAX_UNREAD_RESULTS = 256;

  /** A JTA transaction keeps a link for each PDO, even one that has been freed. */
  private static final int MAX_LINKS = 10_000;

  /** Unique in the JVM, since PHP may keep an id for longer than this object lasts. */
  private static final AtomicLong RESULT_IDS = new AtomicLong();

  /** As {@code ox_sql_operation} in {@code src-php/sapi/jakarta/pdo.h}, which describes them. */
  public enum Operation {
    EXEC,
    EXECUTE,
    BEGIN,
    COMMIT,
    LAST_ID,
    QUOTE,
    DESCRIBE
  }

  /**
   * A PDO object, as PHP sees it.
   *
   * @param settings the commands that its bootstrap left for each of its connections
   */
  public record Pdo(long id, Source source, boolean inTransaction, List<String> settings) {}

  private final DataSources sources;
  private final Map<Long, Link> links = new LinkedHashMap<>();
  private final Map<Long, Rows> unread = new ConcurrentHashMap<>();
  private final Cancellation cancellation = new Cancellation();
  private @Nullable Jta jta;

  public RequestDatabases(DataSources sources) {
    this.sources = sources;
  }

  /** Returns the value that PHP expects of the operation. */
  public @Nullable Object perform(Operation operation, Pdo pdo, Input input)
      throws SQLException, IOException {
    cancellation.check();
    if (links.size() >= MAX_LINKS && !links.containsKey(pdo.id())) {
      throw new SQLException(MAX_LINKS + " PDO objects are in use; share one", "HY014");
    }
    Link link =
        links.computeIfAbsent(pdo.id(), id -> new Link(pdo.source(), pdo.settings(), jta != null));
    Map<String, Argument> arguments = input.read();
    Argument subject = arguments.remove("");
    if (subject == null) {
      throw Input.malformed();
    }
    if (operation == Operation.QUOTE) {
      Dialect dialect = link.profile().dialect();
      return subject.kind() == Argument.Kind.BINARY
          ? dialect.quote(subject.bytes())
          : dialect.quote(subject.text());
    }
    if (operation == Operation.DESCRIBE) {
      Source.Profile profile = link.profile();
      return List.of(profile.product(), profile.version(), profile.driver());
    }
    if (pdo.inTransaction() && !link.isBegun()) {
      throw new SQLException("The transaction has been rolled back; call rollBack()", "40000");
    }
    if (jta != null) {
      jta.checkActive();
      if (!link.hasConnection() && links.values().stream().anyMatch(link::clashesWith)) {
        throw new SQLException(
            "PDOs with different settings can't share the transaction's connection", "25000");
      }
    }
    switch (operation) {
      case BEGIN -> link.begin();
      case COMMIT -> link.commit();
      case LAST_ID -> {
        return link.lastId(subject.kind() == Argument.Kind.NULL ? null : subject.text());
      }
      default -> {
        Sql sql = SqlScanner.scan(subject.text(), link.profile().dialect().syntax);
        return operation == Operation.EXEC
            ? exec(link, sql.asWritten(subject.text()))
            : execute(link, sql, arguments);
      }
    }
    return null;
  }

  private long exec(Link link, Sql sql) throws SQLException, IOException {
    Execution execution = new Execution(sql, Map.of(), null, cancellation);
    link.run(execution);
    return execution.rowSets.stream().mapToLong(Execution.RowSet::count).sum();
  }

  private List<Object> execute(Link link, Sql sql, Map<String, Argument> arguments)
      throws SQLException, IOException {
    if (unread.size() >= MAX_UNREAD_RESULTS) {
      throw new SQLException(
          MAX_UNREAD_RESULTS + " large results are unread; call closeCursor() on some", "HY014");
    }
    Rows rows = new Rows(sources);
    long id = 0;
    try {
      Execution execution = new Execution(sql, arguments, rows, cancellation);
      link.run(execution);
      List<Object> rowSets = new ArrayList<>();
      for (Execution.RowSet set : execution.rowSets) {
        rowSets.add(List.of(set.count(), set.columns().stream().map(Column::forPhp).toList()));
      }
      byte[] page = rows.nextPage();
      if (rows.hasMorePages()) {
        id = RESULT_IDS.incrementAndGet();
        unread.put(id, rows);
      }
      return List.of(id, page, rowSets);
    } finally {
      if (id == 0) {
        rows.close();
      }
    }
  }

  /** Whether the PDO has a transaction of its own. */
  public boolean isBegun(long pdo) {
    Link link = links.get(pdo);
    return link != null && link.isBegun();
  }

  /** The settings of the PDO's connection, as {@link Pdo} takes them; null if it can't say now. */
  public @Nullable List<String> settingsOf(long pdo) throws SQLException {
    Link link = links.get(pdo);
    return link == null ? null : link.settings();
  }

  public void rollBack(long pdo) {
    Link link = links.get(pdo);
    if (link != null) {
      link.rollBack();
    }
  }

  /** A connection can't be reset inside a JTA transaction, so there it stays until the end. */
  public void close(long pdo) {
    Link link = links.get(pdo);
    if (link != null && jta != null) {
      link.closed = true;
    } else if (link != null) {
      link.giveBack();
      links.remove(pdo);
    }
  }

  /** For the worker. */
  public byte[] nextPage(long result) throws SQLException, IOException {
    Rows rows = unread.get(result);
    if (rows == null) {
      throw new SQLException("The rest of the result has been dropped", "24000");
    }
    byte[] page = rows.nextPage();
    if (!rows.hasMorePages()) {
      drop(result);
    }
    return page;
  }

  /** For the worker. */
  public void drop(long result) {
    Rows rows = unread.remove(result);
    if (rows != null) {
      rows.close();
    }
  }

  /** For the worker: stops the statement that is running, and all later work but {@link #end}. */
  public void cancel(Executor spareThread) {
    if (cancellation.request()) {
      spareThread.execute(cancellation::insist);
    }
  }

  /** Null outside {@code Transaction::run()}. */
  @Nullable Jta jta() {
    return jta;
  }

  public void beginJta() throws Exception {
    // First: Jta can't be loaded where there is none.
    Object transaction = sources.directory.userTransaction();
    Jta next = new Jta(transaction);
    for (Link link : links.values()) {
      link.prepareForJta();
    }
    for (Source source : sources.all()) {
      learn(source);
    }
    cancellation.check();
    next.begin();
    jta = next;
    links.values().forEach(Link::enterJta);
  }

  /** Only the transactions that need a source should fail for it, or go on waiting for it. */
  private static void learn(Source source) {
    try {
      if (source.profile() == null && !source.isShunned) {
        Lease.take(source, false).giveBack();
      }
    } catch (SQLException e) {
      source.isShunned = true;
      Log.debug("Can't connect before a transaction", "datasource", source.name, "error", e);
    }
  }

  /** Throws unless it has committed. The transaction is over either way. */
  public void commitJta() throws Exception {
    Jta current = jta;
    if (current == null) {
      throw new SQLException("it has been rolled back already", "40000");
    }
    boolean committed = false;
    try {
      current.checkActive();
      for (Link link : links.values()) {
        link.checkBeforeJtaCommit();
      }
      cancellation.check();
      current.commit();
      committed = true;
    } finally {
      leaveJta(committed);
    }
  }

  public void rollBackJta() {
    leaveJta(false);
  }

  private void leaveJta(boolean committed) {
    if (jta == null) {
      return;
    }
    try {
      jta.rollBack();
    } catch (Exception e) {
      Log.error("Can't roll back a transaction", "error", e);
    }
    jta = null;
    // In a transaction, a container gives all who ask one DataSource the same connection.
    Map<Source, Integer> users = new HashMap<>();
    links.values().stream()
        .filter(Link::hasConnection)
        .forEach(link -> users.merge(link.source, 1, Integer::sum));
    for (Link link : links.values()) {
      link.leaveJta(committed, users.getOrDefault(link.source, 0) > 1);
    }
    links.values().forEach(Link::settle);
    links.values().removeIf(link -> link.closed);
  }

  /** Rolls back what is open, and gives everything back. */
  public void end() {
    List.copyOf(unread.keySet()).forEach(this::drop);
    leaveJta(false);
    links.values().forEach(Link::giveBack);
    links.clear();
  }
}
