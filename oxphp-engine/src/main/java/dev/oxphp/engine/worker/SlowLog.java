package dev.oxphp.engine.worker;

import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.runtime.Php;
import java.time.Duration;
import java.util.List;

/** Logs each request that grows older than {@code WORKER_SLOW_SECONDS} once, with its PHP stack. */
final class SlowLog {
  private SlowLog() {}

  /** Waits for the worker's PHP, so the supervisor's thread must not call it. */
  static void check(RequestThread worker, Duration slowTime) {
    for (RequestCall call : worker.calls.all()) {
      Duration age = worker.clock.since(call.startedAt);
      if (!call.reportedSlow && age.compareTo(slowTime) >= 0) {
        call.reportedSlow = true;
        Log.warn(
            "Request is slow",
            "worker",
            worker.id,
            "request_id",
            call.origin(),
            "request",
            call.methodAndPath(),
            "age_seconds",
            age.toSeconds(),
            "stack",
            stackOf(call, worker));
      }
    }
  }

  /** A call that has ended meanwhile may have left its slot to another. */
  private static List<String> stackOf(RequestCall call, RequestThread worker) {
    Php php = worker.php;
    List<String> stack = php == null ? List.of() : php.readStack(call.slot);
    return worker.calls.all().contains(call) ? stack : List.of();
  }
}
