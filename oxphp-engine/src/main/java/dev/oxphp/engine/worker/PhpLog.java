package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.runtime.OutputLines;
import java.nio.ByteBuffer;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;

/** Logs one worker's PHP errors, and what its bootstrap and teardown print. */
final class PhpLog {
  private static final int SYSLOG_ERROR = 3;
  private static final int SYSLOG_NOTICE = 5;

  private final int worker;
  private final Clock clock;
  private final OutputLines lines;

  PhpLog(int worker, Clock clock) {
    this.worker = worker;
    this.clock = clock;
    lines = new OutputLines(line -> Log.info(line, "worker", worker, "source", "output"));
  }

  /**
   * Notices and {@code error_log()} are warnings, so that they show by default; deprecations not.
   */
  void message(int syslogLevel, String text, @Nullable Call from) {
    Level level =
        syslogLevel <= SYSLOG_ERROR
            ? Level.SEVERE
            : syslogLevel <= SYSLOG_NOTICE ? Level.WARNING : Level.INFO;
    if (from == null || allowanceOf(from).admits(syslogLevel <= SYSLOG_ERROR, text)) {
      Log.log(level, text, "worker", worker, "request_id", from == null ? "" : from.origin());
    }
  }

  private LogAllowance allowanceOf(Call call) {
    if (call.logAllowance == null) {
      call.logAllowance = new LogAllowance(worker, call.origin(), clock);
    }
    return call.logAllowance;
  }

  void output(ByteBuffer bytes) {
    lines.add(bytes);
  }

  void flush() {
    lines.flush();
  }
}
