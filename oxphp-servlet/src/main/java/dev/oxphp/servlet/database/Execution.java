package dev.oxphp.servlet.database;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of a statement, up to its last row. */
final class Execution {
  /** Rows of unknown width come a few at first, and then as many as fit {@link #BATCH_BYTES}. */
  private static final int FIRST_BATCH_ROWS = 16;

  private static final int MAX_BATCH_ROWS = 1024;
  private static final int BATCH_BYTES = 2 << 20;
  private static final int STREAMED_FROM_BYTES = 4 << 10;

  /** What one command gave: its rows, or how many it changed if it has no columns. */
  record RowSet(long count, List<Column> columns) {}

  final Sql sql;
  final Map<String, Argument> arguments;
  final List<RowSet> rowSets = new ArrayList<>();

  /** Null unless it made one, and the dialect asked for it. */
  @Nullable String generatedId;

  private final @Nullable Rows rows;
  private final Cancellation cancellation;

  /** Without {@code rows} it is {@code PDO::exec()}, which has no placeholders and drops rows. */
  Execution(
      Sql sql, Map<String, Argument> arguments, @Nullable Rows rows, Cancellation cancellation)
      throws SQLException {
    this.sql = sql;
    this.arguments = arguments;
    this.rows = rows;
    this.cancellation = cancellation;
    if (rows != null) {
      matchArguments();
    }
  }

  private void matchArguments() throws SQLException {
    Set<String> placeholders = new HashSet<>(sql.placeholders());
    if (placeholders.stream().map(name -> name.startsWith(":")).distinct().count() > 1) {
      throw new SQLException("mixed named and positional parameters", "HY093");
    }
    for (String name : sql.placeholders()) {
      argumentFor(name);
    }
    for (String name : arguments.keySet()) {
      if (!placeholders.contains(name)) {
        throw new SQLException("the statement has no parameter " + Input.label(name), "HY093");
      }
    }
  }

  private Argument argumentFor(String placeholder) throws SQLException {
    Argument argument = arguments.get(placeholder);
    if (argument == null) {
      throw new SQLException("no value for the parameter " + Input.label(placeholder), "HY093");
    }
    return argument;
  }

  void run(Connection connection, Dialect dialect) throws SQLException, IOException {
    Iterator<String> placeholders = sql.placeholders().iterator();
    for (Sql part : dialect.parts(sql)) {
      run(connection, dialect, part, placeholders);
    }
    if (rows != null) {
      rows.flush();
    }
  }

  /** The part takes as many of the whole text's placeholders as it has. */
  private void run(Connection connection, Dialect dialect, Sql part, Iterator<String> placeholders)
      throws SQLException, IOException {
    boolean keys = dialect.asksForKeys(part);
    int flag = keys ? Statement.RETURN_GENERATED_KEYS : Statement.NO_GENERATED_KEYS;
    try (Statement statement =
        rows == null
            ? connection.createStatement()
            : connection.prepareStatement(part.text(), flag)) {
      statement.setFetchSize(dialect.mayStream(part) ? FIRST_BATCH_ROWS : 0);
      try {
        cancellation.starting(dialect.prepare(connection, statement));
        boolean hasRows;
        if (rows == null) {
          statement.setEscapeProcessing(false);
          hasRows = statement.execute(part.text(), flag);
        } else {
          PreparedStatement prepared = (PreparedStatement) statement;
          for (int i = 1; i <= part.placeholders().size(); i++) {
            bind(prepared, i, argumentFor(placeholders.next()), dialect);
          }
          hasRows = prepared.execute();
        }
        if (keys && !hasRows) {
          readId(statement, dialect);
        }
        readAll(statement, hasRows);
      } finally {
        cancellation.finished();
      }
    }
    cancellation.check();
  }

  private static void bind(
      PreparedStatement statement, int index, Argument argument, Dialect dialect)
      throws SQLException, IOException {
    if (argument.kind() != Argument.Kind.BINARY) {
      dialect.bindScalar(statement, index, argument);
    } else if (argument.length() < STREAMED_FROM_BYTES) {
      statement.setBytes(index, argument.bytes());
    } else {
      statement.setBinaryStream(index, argument.stream(), argument.length());
    }
  }

  private void readId(Statement statement, Dialect dialect) throws SQLException {
    try (ResultSet keys = statement.getGeneratedKeys()) {
      int column = dialect.idColumn(keys);
      while (column > 0 && keys.next()) {
        generatedId = keys.getString(column);
      }
    }
  }

  private void readAll(Statement statement, boolean firstHasRows) throws SQLException, IOException {
    for (boolean hasRows = firstHasRows; ; hasRows = statement.getMoreResults()) {
      int changed = hasRows ? 0 : statement.getUpdateCount();
      if (changed < 0) {
        break;
      }
      if (rows == null) {
        rowSets.clear();
      }
      rowSets.add(hasRows ? read(statement) : new RowSet(changed, List.of()));
    }
  }

  private RowSet read(Statement statement) throws SQLException, IOException {
    try (ResultSet result = statement.getResultSet()) {
      if (rows == null) {
        // A command has its effects only as far as it is read.
        while (result.next()) {
          cancellation.check();
        }
        return new RowSet(0, List.of());
      }
      ResultSetMetaData described = result.getMetaData();
      List<Column> columns = new ArrayList<>();
      for (int i = 1; i <= described.getColumnCount(); i++) {
        columns.add(Column.of(described, i));
      }
      long count = 0;
      long widest = 1;
      for (long batchEnd = FIRST_BATCH_ROWS; result.next(); ) {
        cancellation.check();
        long before = rows.length();
        rows.add(result, columns);
        widest = Math.max(widest, rows.length() - before);
        if (++count == batchEnd) {
          long fitting = Math.min(BATCH_BYTES / widest, Math.min(8 * count, MAX_BATCH_ROWS));
          int next = (int) Math.max(1, fitting);
          result.setFetchSize(next);
          batchEnd += next;
          widest = 1;
        }
      }
      return new RowSet(count, columns);
    }
  }
}
