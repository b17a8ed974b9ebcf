package dev.oxphp.servlet.bridge;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.oxphp.servlet.database.DataSources;
import dev.oxphp.servlet.database.Input;
import dev.oxphp.servlet.database.RequestDatabases;
import dev.oxphp.servlet.database.RequestDatabases.Operation;
import dev.oxphp.servlet.database.RequestDatabases.Pdo;
import dev.oxphp.servlet.database.Source;
import dev.oxphp.servlet.database.Statements;
import dev.oxphp.servlet.tracing.Place;
import dev.oxphp.servlet.values.Answer;
import dev.oxphp.servlet.values.BridgeException;
import dev.oxphp.servlet.values.Question;
import dev.oxphp.servlet.values.Wire.Status;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers one request's {@code jakarta:} PDO objects and its {@code Transaction::run()}, in the
 * form that {@code src-php/sapi/jakarta/pdo.h} gives. Only the worker calls this.
 */
final class DatabaseQuestions {
  private static final String SUCCESS = "00000";
  private static final int MAX_MESSAGE_CHARS = 8192;

  /** Where PHP stands. It is {@code LOST} from a release inside the transaction until its end. */
  private enum Transaction {
    NONE,
    OPEN,
    LOST
  }

  private final DataSources sources;
  private final Function<Callable<byte[]>, CompletableFuture<byte[]>> requestThread;
  private final Executor spareThread;
  private Transaction transaction = Transaction.NONE;

  /** Null until something has run on the request's thread, and again after a release. */
  private @Nullable RequestDatabases databases;

  private @Nullable Input input;

  DatabaseQuestions(
      DataSources sources,
      Function<Callable<byte[]>, CompletableFuture<byte[]>> requestThread,
      Executor spareThread) {
    this.sources = sources;
    this.requestThread = requestThread;
    this.spareThread = spareThread;
  }

  CompletableFuture<byte[]> aboutPdo(Question question, @Nullable Place place) {
    try {
      return switch (question.topic) {
        case FIND_DATA_SOURCE -> find(sources.named(question.text()));
        case SQL -> perform(question, place);
        default -> completedFuture(success(atOnce(question), null, null));
      };
    } catch (SQLException | IOException e) {
      return completedFuture(failure(e, null));
    }
  }

  private @Nullable Object atOnce(Question question) throws SQLException, IOException {
    long subject = question.integer();
    switch (question.topic) {
      case SQL_PIECE -> append(subject, question.bytes());
      case ROLL_BACK_PDO -> tell(open -> open.rollBack(subject));
      case CLOSE_PDO -> tell(open -> open.close(subject));
      case DROP_RESULT -> current().drop(subject);
      default -> {
        return current().nextPage(subject);
      }
    }
    return null;
  }

  private RequestDatabases current() {
    return Objects.requireNonNullElseGet(databases, () -> new RequestDatabases(sources));
  }

  private CompletableFuture<byte[]> find(Source source) {
    if (source.wasFound()) {
      return completedFuture(success(null, null, null));
    }
    return submit(
        open -> {
          try {
            source.lookUp();
            return success(null, null, null);
          } catch (SQLException e) {
            return failure(e, null);
          }
        });
  }

  /** The offset 0 starts afresh, since the time limit may have dropped the last operation. */
  private Input append(long offset, byte[] piece) throws SQLException {
    if (offset == 0 || input == null) {
      dropInput();
      input = new Input(sources);
    }
    if (offset != input.length()) {
      throw new BridgeException(Status.INVALID_ARGUMENT, "A piece of the statement is missing");
    }
    try {
      input.append(piece);
      return input;
    } catch (SQLException e) {
      dropInput();
      throw e;
    }
  }

  private void dropInput() {
    if (input != null) {
      input.close();
      input = null;
    }
  }

  private CompletableFuture<byte[]> perform(Question question, @Nullable Place place)
      throws SQLException {
    checkTransaction();
    Input fields = append(question.integer(), question.bytes());
    Operation operation = Operation.values()[Math.toIntExact(question.integer())];
    Pdo pdo =
        new Pdo(
            question.integer(),
            sources.named(question.text()),
            question.integer() != 0,
            Arrays.stream(question.text().split("\0", -1)).filter(one -> !one.isEmpty()).toList());
    boolean wantsSettings = question.integer() != 0;
    CompletableFuture<byte[]> answer =
        submit(open -> perform(open, operation, pdo, fields, wantsSettings, place));
    input = null;
    return answer.whenComplete((bytes, failure) -> fields.close());
  }

  private static byte[] perform(
      RequestDatabases open,
      Operation operation,
      Pdo pdo,
      Input fields,
      boolean wantsSettings,
      @Nullable Place place) {
    // If only PHP believes in a transaction, it must go on doing so until it has rolled back.
    boolean lost = pdo.inTransaction() && !open.isBegun(pdo.id());
    try {
      Object value =
          place == null || !Statements.isTraced(operation)
              ? open.perform(operation, pdo, fields)
              : place.query(
                  () -> open.perform(operation, pdo, fields),
                  () -> Statements.describe(operation, pdo.source(), fields));
      List<String> settings = wantsSettings ? open.settingsOf(pdo.id()) : null;
      return success(
          value,
          lost || open.isBegun(pdo.id()),
          settings == null ? null : String.join("\0", settings));
    } catch (Exception | OutOfMemoryError e) {
      return failure(e, lost || open.isBegun(pdo.id()));
    }
  }

  private static byte[] success(
      @Nullable Object value, @Nullable Boolean inTransaction, @Nullable String settings) {
    return Answer.of(Arrays.asList(SUCCESS, inTransaction, value, settings));
  }

  private static byte[] failure(Throwable failure, @Nullable Boolean inTransaction) {
    SQLException error =
        failure instanceof SQLException own
            ? own
            : failure.getCause() instanceof SQLException cause
                ? cause
                : new SQLException(failure.toString());
    String state = String.valueOf(error.getSQLState());
    String message = String.valueOf(error.getMessage());
    return Answer.of(
        Arrays.asList(
            state.matches("[0-9A-Z]{5}") && !state.equals(SUCCESS) ? state : "HY000",
            inTransaction,
            message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS)),
            error.getErrorCode()));
  }

  CompletableFuture<byte[]> begin() {
    transaction = Transaction.OPEN;
    return submit(
        open -> {
          open.beginJta();
          return Answer.of(null);
        });
  }

  CompletableFuture<byte[]> commit(@Nullable Place place) {
    checkTransaction();
    transaction = Transaction.NONE;
    Work commit =
        open -> {
          open.commitJta();
          return Answer.of(null);
        };
    return submit(place == null ? commit : open -> place.call("COMMIT", () -> commit.on(open)));
  }

  void rollBack() {
    transaction = Transaction.NONE;
    tell(RequestDatabases::rollBackJta);
  }

  /** Throws if what PHP does next would run outside the transaction that it is in. */
  void checkTransaction() {
    if (transaction == Transaction.LOST) {
      throw new BridgeException(Status.UNAVAILABLE, "The transaction has been rolled back");
    }
  }

  /** Null if nothing has run on the request's thread, which alone may use the result. */
  @Nullable RequestDatabases inUse() {
    return databases;
  }

  private interface Work {
    byte[] on(RequestDatabases databases) throws Exception;
  }

  private CompletableFuture<byte[]> submit(Work work) {
    RequestDatabases open = current();
    CompletableFuture<byte[]> answer = requestThread.apply(() -> work.on(open));
    databases = open;
    return answer;
  }

  private void tell(Consumer<RequestDatabases> work) {
    if (databases != null) {
      var unused =
          submit(
              open -> {
                work.accept(open);
                return new byte[0];
              });
    }
  }

  void release() {
    dropInput();
    if (databases != null) {
      databases.cancel(spareThread);
      tell(RequestDatabases::end);
      databases = null;
    }
    if (transaction == Transaction.OPEN) {
      transaction = Transaction.LOST;
    }
  }
}
