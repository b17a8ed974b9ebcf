package dev.oxphp.engine.worker;

import dev.oxphp.engine.exchange.Header;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.ResponseBuffer;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.pool.ErrorResponse;
import dev.oxphp.engine.pool.Job;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Collects what PHP writes for one client, and hands it over whole or as a stream. A failure shows
 * in the status while that is still to be sent, and from then on as a stream that is broken off.
 */
final class ResponseBuilder {
  private final Job job;
  private final Backlogs backlogs;
  private final Runnable wake;
  private @Nullable Head head;
  private @Nullable Hints hints;
  private Call.@Nullable Failure failure;
  private Spool unsent;
  private long writtenBytes;
  private long writeTimeoutSeconds;
  private boolean brokenOff;
  private boolean namesFile;
  private boolean reachedEnd = true;
  private boolean beganBeforeFailure;
  private volatile @Nullable ResponseBuffer stream;
  private volatile boolean eventStream;
  private volatile boolean finished;

  ResponseBuilder(Job job, Backlogs backlogs, Runnable wake) {
    this.job = job;
    this.backlogs = backlogs;
    this.wake = wake;
    unsent = new Spool(backlogs.disk);
  }

  void hint(List<String> lines) {
    hints = Objects.requireNonNullElseGet(hints, Hints::new);
    List<Header> headers = hints.next(lines);
    if (!headers.isEmpty()) {
      job.hint(headers);
    }
  }

  void head(Head head) {
    this.head = head;
    namesFile = head.namesFile();
  }

  /** The first failure decides the status, unless the client has one already. */
  void fail(Call.Failure cause) {
    if (failure == null) {
      failure = cause;
    }
    if (cause != Call.Failure.DRAINED || !eventStream) {
      unfinished();
    }
  }

  /** The script didn't reach its end. An error page that begins after this may still be whole. */
  void unfinished() {
    brokenOff |= stream != null;
    reachedEnd = false;
    beganBeforeFailure |= head != null;
  }

  void append(ByteBuffer bytes) {
    try {
      if (!finished && !namesFile) {
        writtenBytes += bytes.remaining();
        unsent.append(bytes);
      }
    } catch (IOException e) {
      Log.error("Can't buffer a response", "request_id", job.request(), "error", e);
      giveUp(ErrorResponse.FAILED);
    }
  }

  /** Sends what there is, if the script asks for that or the response is a stream already. */
  @Nullable ResponseBuffer push(boolean flush, long timeoutSeconds) {
    writeTimeoutSeconds = timeoutSeconds;
    if (flush && namesFile) {
      finish();
    }
    ResponseBuffer body = stream;
    if (finished || (body == null && !flush && mayBufferMore())) {
      return body;
    }
    Spool content = unsent;
    unsent = new Spool(backlogs.disk);
    if (body != null) {
      body.add(content);
    } else {
      body = ResponseBuffer.stream(backlogs.disk, wake);
      body.add(content);
      eventStream = head != null && head.isEventStream();
      stream = body;
      job.answer(response(body));
    }
    backlogs.watch(job, body, writeTimeoutSeconds);
    return body;
  }

  /** Otherwise the response becomes a stream, so that PHP can't fill the disk. */
  private boolean mayBufferMore() {
    return unsent.length() <= Spool.MEMORY_LIMIT_BYTES
        || backlogs.disk.hasRoomBeyond(unsent.length());
  }

  /** Whether an event stream has begun and not ended. Any thread may ask. */
  boolean isOpenEventStream() {
    return eventStream && !finished;
  }

  void finish() {
    if (finished) {
      return;
    }
    if (stream == null && fallsShort()) {
      push(true, writeTimeoutSeconds);
    }
    finished = true;
    ResponseBuffer body = stream;
    if (body == null) {
      body = ResponseBuffer.of(unsent);
      job.answer(response(body));
    } else {
      reportSurplus();
      body.add(unsent);
      if (brokenOff) {
        body.breakOff();
      } else {
        body.complete();
      }
    }
    backlogs.watch(job, body, writeTimeoutSeconds);
  }

  private void reportSurplus() {
    long declared = head == null ? 0 : head.declaredLength();
    if (declared > 0 && writtenBytes > declared) {
      Log.warn(
          "A stream went on beyond its Content-Length",
          "request_id",
          job.request(),
          "dropped_bytes",
          writtenBytes - declared);
    }
  }

  /** A download whose source ended early. As a stream it keeps its length, and so is cut. */
  private boolean fallsShort() {
    return head != null
        && failure == null
        && !namesFile
        && !beganBeforeFailure
        && (head.status() == 200 || head.status() == 206)
        && !job.request().method().equals("HEAD")
        && head.declaredLength() > unsent.length();
  }

  /** Ends the response without what PHP has written. */
  void giveUp(ErrorResponse error) {
    if (!finished) {
      cutOff(error);
      finished = true;
      unsent.close();
    }
  }

  /** The part of giving up that any thread may do. A stream must not look complete. */
  void cutOff(ErrorResponse error) {
    ResponseBuffer body = stream;
    if (body == null) {
      job.answer(error.response());
    } else if (!finished) {
      job.abort();
      body.close();
    }
  }

  private PhpResponse response(ResponseBuffer body) {
    int status = head == null ? Call.Failure.ERROR.status : head.status();
    List<Header> headers = head == null ? List.of() : head.headers();
    // After an error, the application's own page may choose another 5xx.
    if (failure != null && (failure != Call.Failure.ERROR || status < 500)) {
      status = failure.status;
    } else if ((beganBeforeFailure || (namesFile && !reachedEnd)) && status < 400) {
      // An exception handler took over, when PHP would no longer let it set a status, or from a
      // script that had named a file and may have been checking the right to it.
      status = Call.Failure.ERROR.status;
    }
    if (failure == Call.Failure.RECYCLED || failure == Call.Failure.DRAINED) {
      headers = new ArrayList<>(headers);
      headers.removeIf(header -> header.name().equalsIgnoreCase(ErrorResponse.RETRY_AFTER.name()));
      headers.add(ErrorResponse.RETRY_AFTER);
    }
    return new PhpResponse(status, headers, body);
  }
}
