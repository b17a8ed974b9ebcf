package dev.oxphp.engine.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.config.Pool;
import dev.oxphp.engine.exchange.Connection;
import dev.oxphp.engine.exchange.Invocation;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.Responder;
import dev.oxphp.engine.exchange.ResponseBuffer;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.engine.exchange.Spool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A pool whose workers and clock the test moves, one step at a time, as their threads would. */
final class Simulation {
  /** What has happened to one request. */
  static final class Fate {
    final List<Integer> statuses = new ArrayList<>();
    int runs;
  }

  /** A worker's thread. It looks at the pool again only after it was woken. */
  final class Runner {
    final Worker worker;
    final ArrayDeque<Job> carried = new ArrayDeque<>();
    boolean awake = true;

    Runner(Worker worker) {
      this.worker = worker;
    }

    /** Does the next thing that a healthy worker does. */
    void advance() {
      if (worker.state() == WorkerState.BOOTING) {
        pool.ready(worker);
      } else if (!carried.isEmpty()) {
        complete();
      } else if (worker.departure() != null) {
        end(null);
      } else {
        lookForWork();
      }
    }

    void lookForWork() {
      if (awake && worker.state() != WorkerState.BOOTING) {
        awake = take(pool.poll(worker, !carried.isEmpty()));
      }
    }

    void recycle(boolean lingers) {
      if (worker.state() != WorkerState.BOOTING) {
        withdraw();
        pool.leave(worker, Departure.RECYCLED, lingers);
      }
    }

    void die() {
      carried.forEach(job -> job.refuse(ErrorResponse.FAILED));
      end(worker.state() == WorkerState.BOOTING ? "no database" : null);
    }

    private void complete() {
      withdraw();
      carried.remove().answer(new PhpResponse(200, List.of(), ResponseBuffer.of(new Spool())));
    }

    private void withdraw() {
      take(pool.withdraw(worker));
      awake = true;
    }

    private boolean take(Job job) {
      if (job != null) {
        fates.get(job).runs++;
        carried.add(job);
      }
      return job != null;
    }

    private void end(String bootFailure) {
      runners.remove(this);
      pool.ended(worker, bootFailure);
    }
  }

  final Pool settings;
  final WorkerPool pool;
  final List<Runner> runners = new ArrayList<>();
  final Map<Job, Fate> fates = new IdentityHashMap<>();
  private long nanos;

  Simulation(Pool settings) {
    this.settings = settings;
    pool = new WorkerPool(settings, new PoolCounters(), () -> nanos, this::launch);
    pool.start();
    List.copyOf(runners).forEach(Runner::advance);
  }

  private Runnable launch(Worker worker, WorkerPool same) {
    Runner runner = new Runner(worker);
    runners.add(runner);
    return () -> runner.awake = true;
  }

  Fate submit() {
    Fate fate = new Fate();
    return submit(fate, response -> fate.statuses.add(response.status()));
  }

  /** Submits a call from Java. */
  Fate invoke(boolean nested) {
    Fate fate = new Fate();
    return submit(
        fate,
        new Invocation() {
          @Override
          public boolean isNested() {
            return nested;
          }

          @Override
          public void faulted(String text) {}

          @Override
          public void respond(PhpResponse response) {
            fate.statuses.add(response.status());
          }
        });
  }

  /** Lets time pass in the supervisor's ticks, while PHP waits for Java since the start. */
  void passWaitingForJava(Duration time) {
    for (long end = nanos + time.toNanos(); nanos < end; ) {
      pass(Duration.ofMillis(50));
      pool.breakStandstill(0);
    }
  }

  private Fate submit(Fate fate, Responder responder) {
    PhpRequest request =
        new PhpRequest(
            "id",
            "GET",
            "/",
            "",
            new Script(Path.of("index.php"), "/index.php", ""),
            new Connection("HTTP/1.1", false, "localhost", "127.0.0.1", 80, "127.0.0.1", 1),
            null,
            List.of(),
            new Spool(),
            null);
    Job job = new Job(request, responder);
    fates.put(job, fate);
    pool.submit(job);
    return fate;
  }

  void pass(Duration time) {
    nanos += time.toNanos();
    pool.tick();
  }

  /** Lets every worker behave, for longer than any back-off or idle time. */
  void settle() {
    for (int round = 0; round < 40; round++) {
      for (int step = 0; step < 20; step++) {
        List.copyOf(runners).forEach(Runner::advance);
      }
      pass(Duration.ofSeconds(1));
    }
  }

  void checkBounds() {
    List<Integer> slots =
        runners.stream()
            .map(runner -> runner.worker)
            .filter(worker -> worker.departure() == null)
            .map(Worker::id)
            .toList();
    assertThat(slots).doesNotHaveDuplicates().allMatch(id -> id < settings.maxWorkers());
    assertThat(runners).hasSizeLessThanOrEqualTo(2 * settings.maxWorkers());
    // Each worker may have one in its mailbox, which goes back to the queue if it dies.
    assertThat(fates.values().stream().filter(fate -> fate.runs == 0 && fate.statuses.isEmpty()))
        .hasSizeLessThanOrEqualTo(settings.queueCapacity() + settings.maxWorkers());
  }
}
