package dev.oxphp.servlet.bridge;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.oxphp.engine.exchange.Bridge;
import dev.oxphp.servlet.database.RequestDatabases;
import dev.oxphp.servlet.tracing.PhpSpans;
import dev.oxphp.servlet.tracing.Place;
import dev.oxphp.servlet.transfer.RequestHandle;
import dev.oxphp.servlet.values.Answer;
import dev.oxphp.servlet.values.BridgeException;
import dev.oxphp.servlet.values.Question;
import dev.oxphp.servlet.values.Wire.Status;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Answers one request's questions, or those of code that has no client and so no handle. */
final class RequestBridge implements Bridge {
  private final Bridges application;
  private final @Nullable RequestHandle handle;
  private final @Nullable PhpSpans spans;
  private @Nullable ServletSession session;
  private @Nullable BeanCallQueue calls;
  private @Nullable DatabaseQuestions databases;

  RequestBridge(Bridges application, @Nullable RequestHandle handle, @Nullable PhpSpans spans) {
    this.application = application;
    this.handle = handle;
    this.spans = spans;
  }

  @Override
  public CompletableFuture<byte[]> ask(byte[] question) {
    try {
      return answer(new Question(question)).exceptionally(Answer::ofFailure);
    } catch (RuntimeException | Error e) {
      return completedFuture(Answer.ofFailure(e));
    }
  }

  private CompletableFuture<byte[]> answer(Question question) {
    return switch (question.topic) {
      case USER -> now(handle == null ? null : handle.user());
      case IN_ROLE -> isUserInRole(question.text()).thenApply(Answer::of);
      case ATTRIBUTE -> attribute(question.text());
      case CONTEXT_PATH -> now(application.contextPath);
      case CONFIG -> now(application.properties.apply(question.text()));
      case FIND_BEAN -> done(() -> application.beans().named(question.text()));
      case CALL_BEAN -> call(question);
      case OPEN_SESSION -> session().open(question.text()).thenApply(Answer::of);
      case READ_SESSION -> now(session().read());
      case WRITE_SESSION -> done(() -> session().write(question.bytes()));
      case DESTROY_SESSION -> done(() -> session().destroy());
      case RENEW_SESSION -> session().renew().thenApply(Answer::of);
      case TAKE_CALL, RETURN, THROW ->
          throw new BridgeException(Status.UNAVAILABLE, "This is no call from Java");
      case FIND_DATA_SOURCE, SQL_PIECE, SQL, NEXT_PAGE, DROP_RESULT, ROLL_BACK_PDO, CLOSE_PDO ->
          databases().aboutPdo(question, placeOf(question));
      case BEGIN -> databases().begin();
      case COMMIT -> databases().commit(placeOf(question));
      case ROLL_BACK -> done(databases()::rollBack);
      case IN_FIBER ->
          throw new BridgeException(Status.INVALID_ARGUMENT, "The Fiber is named twice");
      case START_SPAN, SET_SPAN, FAIL_SPAN, END_SPAN, TRACEPARENT, TRACE_HEADERS ->
          now(spans == null ? null : SpanQuestions.answer(question, spans));
    };
  }

  /** Null without tracing. */
  private @Nullable Place placeOf(Question question) {
    return spans == null ? null : spans.place(question.fiber);
  }

  private static CompletableFuture<byte[]> now(@Nullable Object value) {
    return completedFuture(Answer.of(value));
  }

  private static CompletableFuture<byte[]> done(Runnable action) {
    action.run();
    return now(null);
  }

  private CompletableFuture<Boolean> isUserInRole(String role) {
    return handle == null
        ? completedFuture(false)
        : handle.read(request -> request.isUserInRole(role));
  }

  private CompletableFuture<byte[]> attribute(String name) {
    return handle == null
        ? now(null)
        : handle.read(request -> Answer.ofAttribute(request.getAttribute(name)));
  }

  private CompletableFuture<byte[]> call(Question question) {
    NamedBean bean = application.beans().named(question.text());
    String method = question.text();
    List<@Nullable Object> values = question.values();
    NamedBean.Operation operation = bean.operation(method, values.size());
    if (databases != null) {
      databases.checkTransaction();
    }
    RequestDatabases inUse = databases == null ? null : databases.inUse();
    Callable<byte[]> invocation =
        () -> PhpCalls.forPhp(() -> operation.call(values, role -> isUserInRole(role).join()));
    Callable<byte[]> work =
        () -> application.beanTransactions().call(operation.label, inUse, invocation);
    Place place = placeOf(question);
    CompletableFuture<byte[]> answer =
        submit(place == null ? work : () -> place.call(operation.label, work));
    if (handle == null && databases == null) {
      releaseThread();
    }
    return answer;
  }

  /** Beans and statements share a thread, since that is what a JTA transaction is tied to. */
  private CompletableFuture<byte[]> submit(Callable<byte[]> work) {
    if (calls == null || calls.hasFailed()) {
      calls = application.newCallQueue(handle);
    }
    return calls.submit(work);
  }

  private DatabaseQuestions databases() {
    if (databases == null) {
      databases =
          new DatabaseQuestions(application.dataSources, this::submit, application::runAside);
    }
    return databases;
  }

  private ServletSession session() {
    if (handle == null) {
      throw new BridgeException(
          Status.UNAVAILABLE, "Only a client's request has a container session");
    }
    if (session == null) {
      session = new ServletSession(handle);
    }
    return session;
  }

  @Override
  public void release() {
    if (spans != null) {
      spans.endAll();
    }
    releaseThread();
  }

  private void releaseThread() {
    if (databases != null) {
      databases.release();
    }
    if (calls != null) {
      calls.close();
      calls = null;
    }
  }
}
