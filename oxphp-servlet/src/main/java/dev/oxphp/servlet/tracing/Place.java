package dev.oxphp.servlet.tracing;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import java.lang.reflect.InvocationTargetException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where in its trace PHP was when it asked for some work, which another thread then does. */
@SuppressWarnings("try") // A Current is only there to be closed.
public final class Place {
  /**
   * What a span may say of a statement.
   *
   * @param operation such as {@code SELECT}
   * @param system such as {@code postgresql}; null if it could not be reached
   * @param text without its literals; null if none of it is safe to show
   */
  public record Statement(
      String operation, String dataSource, @Nullable String system, @Nullable String text) {}

  private final Telemetry telemetry;
  private final Context context;

  Place(Telemetry telemetry, Context context) {
    this.telemetry = telemetry;
    this.context = context;
  }

  /** Does the work in a span of this name. */
  public <T> T call(String name, Callable<T> work) throws Exception {
    return within(telemetry.span(name, SpanKind.INTERNAL, context).startSpan(), work, span -> {});
  }

  /** The same for a statement, which is known only once it has been read and its database found. */
  public <T extends @Nullable Object> T query(Callable<T> work, Supplier<Statement> statement)
      throws Exception {
    return within(
        telemetry.span("sql", SpanKind.CLIENT, context).startSpan(),
        work,
        span -> describe(span, statement.get()));
  }

  private <T extends @Nullable Object> T within(
      Span span, Callable<T> work, Consumer<Span> describer) throws Exception {
    try (Current current = new Current(context.with(span))) {
      return work.call();
    } catch (Exception | Error e) {
      Telemetry.fail(span, typeOf(e));
      throw e;
    } finally {
      if (span.isRecording()) {
        describer.accept(span);
      }
      span.end();
    }
  }

  /** Never the message, which may quote an argument or a row. */
  private static String typeOf(Throwable failure) {
    if (failure instanceof InvocationTargetException && failure.getCause() != null) {
      return failure.getCause().getClass().getName();
    }
    return failure instanceof SQLException error && error.getSQLState() != null
        ? error.getSQLState()
        : failure.getClass().getName();
  }

  private static void describe(Span span, Statement statement) {
    span.updateName(statement.operation)
        .setAttribute("db.operation.name", statement.operation)
        .setAttribute("oxphp.datasource", statement.dataSource);
    if (statement.system != null) {
      span.setAttribute("db.system.name", statement.system);
    }
    if (statement.text != null) {
      span.setAttribute("db.query.text", statement.text);
    }
  }
}
