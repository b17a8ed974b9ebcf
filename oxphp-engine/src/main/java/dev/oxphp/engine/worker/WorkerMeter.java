package dev.oxphp.engine.worker;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.pool.Job;
import dev.oxphp.engine.pool.Worker;
import dev.oxphp.engine.pool.WorkerState;
import dev.oxphp.engine.recycling.RecycleReason;
import dev.oxphp.engine.stats.Cancellation;
import dev.oxphp.engine.stats.Recycles;
import dev.oxphp.engine.stats.WorkCounters;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/** Records what one worker does. Its thread writes; any thread may call the last two methods. */
final class WorkerMeter {
  private final Worker worker;
  private final Calls calls;
  private final WorkCounters counters;
  private final boolean workerMode;
  private final long startedAt = Time.now();
  private final AtomicLong heapBytes = new AtomicLong();
  private final AtomicLong requests = new AtomicLong();

  WorkerMeter(Worker worker, Calls calls, WorkCounters counters, boolean workerMode) {
    this.worker = worker;
    this.calls = calls;
    this.counters = counters;
    this.workerMode = workerMode;
  }

  void booted(long heap) {
    heapBytes.setRelease(heap);
  }

  void started(Job job) {
    requests.setRelease(requests.getPlain() + 1);
    counters.queueWaitMicros.add(NANOSECONDS.toMicros(job.ageNanos()));
  }

  void skippedAbandoned() {
    counters.cancelled.add(Cancellation.CLIENT_ABORT);
  }

  void ended(Call call, long heap) {
    heapBytes.setRelease(heap);
    counters.handled.increment();
    if (workerMode) {
      counters.softResets.increment();
    }
    if (call.cancellation != null) {
      counters.cancelled.add(call.cancellation);
    }
    counters.runMicros.add(NANOSECONDS.toMicros(Time.now() - call.startedAt));
  }

  /** Called before the pool is told. A worker that is booting or leaving can't be recycled. */
  void recycled(RecycleReason reason) {
    if (worker.state() != WorkerState.BOOTING && worker.departure() == null) {
      counters.recycles.add(
          new Recycles.Entry(
              Instant.now(),
              worker.id(),
              reason,
              since(startedAt),
              requests.get(),
              heapBytes.get()));
    }
  }

  void stuck() {
    counters.stuck.incrementAndGet(worker.id());
  }

  WorkerReport report() {
    return new WorkerReport(
        worker.id(),
        worker.state(),
        since(startedAt),
        heapBytes.get(),
        requests.get(),
        calls.all().stream()
            .sorted(Comparator.comparingLong(call -> call.startedAt))
            .map(WorkerMeter::describe)
            .toList());
  }

  private static WorkerReport.Request describe(Call call) {
    PhpRequest request = Objects.requireNonNull(call.job).request();
    return new WorkerReport.Request(
        request.id(), request.method(), request.uri(), since(call.startedAt));
  }

  private static Duration since(long moment) {
    return Duration.ofNanos(Time.now() - moment);
  }
}
