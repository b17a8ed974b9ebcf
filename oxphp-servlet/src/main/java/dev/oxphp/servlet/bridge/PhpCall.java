package dev.oxphp.servlet.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.oxphp.engine.exchange.Bridge;
import dev.oxphp.engine.exchange.Invocation;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.ResponseBody;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.servlet.PhpCallException;
import dev.oxphp.servlet.PhpCallException.Reason;
import dev.oxphp.servlet.PhpException;
import dev.oxphp.servlet.tracing.RequestTrace;
import dev.oxphp.servlet.values.Answer;
import dev.oxphp.servlet.values.BridgeException;
import dev.oxphp.servlet.values.Question;
import dev.oxphp.servlet.values.Wire.Status;
import dev.oxphp.servlet.values.Wire.Topic;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call from Java to PHP; {@code jakarta/services.c} is the other half. The worker's thread only
 * notes what PHP says, and the caller's makes a value or an exception of it.
 */
final class PhpCall implements Invocation {
  /** What they did would stay committed if the caller then rolled back. */
  private static final Set<Topic> MAY_COMMIT = Set.of(Topic.SQL, Topic.BEGIN, Topic.CALL_BEAN);

  /** Completed on a thread of the engine's, once the request has been reset. */
  final CompletableFuture<PhpCall> ended = new CompletableFuture<>();

  final @Nullable RequestTrace trace;

  private final String label;
  private final Spool question;
  private final boolean nested;
  private final boolean callerHasTransaction;
  private volatile boolean taken;
  private volatile @Nullable Question outcome;
  private volatile @Nullable String fault;
  private volatile int status;

  PhpCall(
      String label,
      Spool question,
      boolean nested,
      boolean callerHasTransaction,
      @Nullable RequestTrace trace) {
    this.label = label;
    this.question = question;
    this.nested = nested;
    this.callerHasTransaction = callerHasTransaction;
    this.trace = trace;
  }

  @Override
  public boolean isNested() {
    return nested;
  }

  @Override
  public void faulted(String text) {
    if (fault == null) {
      fault = text;
    }
  }

  @Override
  public void respond(PhpResponse response) {
    status = response.status();
    try (ResponseBody body = response.body()) {
      byte[] text = response.isOwn() ? body.poll() : null;
      if (text != null) {
        faulted(new String(text, UTF_8).strip());
      }
    } catch (IOException e) {
      faulted(e.toString());
    }
    if (trace != null) {
      endSpan(trace);
    }
    ended.complete(this);
  }

  private void endSpan(RequestTrace traced) {
    Question said = outcome;
    if (said == null || said.topic == Topic.THROW) {
      traced.fail((said == null ? PhpCallException.class : PhpException.class).getName());
    }
    traced.leave();
  }

  /** Answers the questions about this call, and leaves the others to {@code rest}. */
  Bridge bridge(Bridge rest) {
    return new Bridge() {
      @Override
      public CompletableFuture<byte[]> ask(byte[] bytes) {
        try {
          Question asked = new Question(bytes);
          if (asked.topic == Topic.TAKE_CALL) {
            return completedFuture(take());
          } else if (asked.topic == Topic.RETURN || asked.topic == Topic.THROW) {
            outcome = asked;
            return completedFuture(Answer.of(null));
          } else if (callerHasTransaction && MAY_COMMIT.contains(asked.topic)) {
            throw new BridgeException(
                Status.UNAVAILABLE,
                "The Java caller of %s() has a transaction, which PHP can't join; call it outside"
                        .formatted(label)
                    + " one, as with @Transactional(NOT_SUPPORTED)");
          }
        } catch (IOException | RuntimeException e) {
          return completedFuture(Answer.ofFailure(e));
        }
        return rest.ask(bytes);
      }

      @Override
      public void release() {
        rest.release();
      }
    };
  }

  private byte[] take() throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate((int) question.length());
    question.read(0, bytes.capacity(), bytes);
    taken = true;
    return bytes.array();
  }

  /** Once it has ended, and only once. Throws {@link BridgeException} for what can't be read. */
  @Nullable Object result() {
    Question said = outcome;
    if (said == null) {
      Reason reason = !taken ? Reason.NOT_RUN : status == 504 ? Reason.TIMED_OUT : Reason.FAILED;
      String why =
          status == 503 ? "Its worker had to stop." : "PHP ended, by exit(), without a result.";
      throw new PhpCallException(reason, label + "(): " + Objects.requireNonNullElse(fault, why));
    }
    if (said.topic == Topic.THROW) {
      throw exception(said);
    }
    List<@Nullable Object> values = said.values();
    return values.isEmpty() ? null : values.get(0);
  }

  /** They come from the innermost. */
  private static PhpException exception(Question said) {
    PhpException outermost = null;
    do {
      String type = said.text();
      outermost = new PhpException(type, said.text(), outermost);
      StackTraceElement place =
          new StackTraceElement(type, "<init>", said.text(), line(said.text()));
      outermost.setStackTrace(
          Stream.concat(Stream.of(place), Stream.of(outermost.getStackTrace()))
              .toArray(StackTraceElement[]::new));
    } while (said.hasMore());
    return outermost;
  }

  private static int line(String text) {
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
  }
}
