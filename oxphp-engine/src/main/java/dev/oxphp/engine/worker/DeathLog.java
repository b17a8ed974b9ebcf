package dev.oxphp.engine.worker;

import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.stats.WorkCounters;
import java.util.List;
import java.util.stream.Collectors;

/** Counts and logs the crashes and kills of one pool's workers, async ones included. */
record DeathLog(WorkCounters counters) {
  /**
   * Writes one line for a death.
   *
   * @param script the worker's own, for when it ran no request
   * @param carried all its calls
   */
  void report(int worker, long pid, String script, Death death, List<? extends Call> carried) {
    boolean killed = death.kind() == Death.Kind.KILLED;
    (killed ? counters.kills : counters.crashes).increment();
    Call running = death.running();
    PhpRequest request = running instanceof RequestCall call ? call.job.request() : null;
    Log.error(
        killed ? "A worker's process was killed" : "A worker's process died",
        "worker",
        worker,
        "pid",
        pid,
        "cause",
        death.cause(),
        "script",
        request == null ? script : request.script().file(),
        "request_id",
        running == null ? "" : running.origin(),
        "request",
        running instanceof RequestCall call ? call.methodAndPath() : "",
        "suspended_request_ids",
        carried.stream()
            .filter(call -> !call.equals(running) && !call.equals(death.untaken()))
            .map(call -> call.origin().id())
            .collect(Collectors.joining(" ")));
  }
}
