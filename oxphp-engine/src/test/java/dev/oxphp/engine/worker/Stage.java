package dev.oxphp.engine.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.oxphp.config.Application;
import dev.oxphp.config.AsyncPool;
import dev.oxphp.config.EarlyHints;
import dev.oxphp.config.Isolation;
import dev.oxphp.config.Mode;
import dev.oxphp.config.Overlap;
import dev.oxphp.config.Pool;
import dev.oxphp.config.Recycling;
import dev.oxphp.config.Settings;
import dev.oxphp.engine.StartupException;
import dev.oxphp.engine.exchange.Connection;
import dev.oxphp.engine.exchange.PhpRequest;
import dev.oxphp.engine.exchange.PhpResponse;
import dev.oxphp.engine.exchange.Script;
import dev.oxphp.engine.exchange.Spool;
import dev.oxphp.engine.pool.Job;
import dev.oxphp.engine.pool.PoolCounters;
import dev.oxphp.engine.pool.WorkerPool;
import dev.oxphp.engine.protocol.Command;
import dev.oxphp.engine.runtime.Php;
import dev.oxphp.engine.runtime.PhpBuild;
import dev.oxphp.engine.runtime.PhpRuntime;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A real pool and real workers' threads, with the test as PHP, the supervisor and the clock. */
final class Stage implements PhpRuntime {
  private static final Path ROOT = Path.of("/srv/public");
  static final Application APPLICATION =
      new Application(
          Mode.WORKER, ROOT, ROOT, ROOT.resolve("worker.php"), null, null, null, null, null);
  static final Duration DRAIN = Duration.ofSeconds(10);
  static final Duration STUCK = Duration.ofSeconds(60);
  static final Duration SLOW = Duration.ofSeconds(5);
  static final int SPOOL_BYTES = 8 << 20;

  private static final Duration TICK = Duration.ofMillis(50);

  /** Only ever reached by a test that is about to fail. */
  private static final long PATIENCE_SECONDS = 30;

  final ManualClock clock = new ManualClock();
  final WorkerThreads threads;
  final WorkerPool pool;
  final CompletableFuture<Optional<String>> started;
  volatile boolean refusesWorkers;

  private final BlockingQueue<ScriptedPhp> unmet = new LinkedBlockingQueue<>();
  private final List<ScriptedPhp> all = new CopyOnWriteArrayList<>();
  private int requests;

  Stage(int workers, int asyncWorkers) {
    Settings settings =
        new Settings(
            APPLICATION,
            null,
            Isolation.PROCESS,
            new Pool(workers, workers, false, STUCK, 8, Duration.ZERO, STUCK, DRAIN),
            SLOW,
            new Recycling(0, 0),
            new Overlap(4, Duration.ZERO, Set.of()),
            new AsyncPool(asyncWorkers, 8, 4, null),
            List.of(),
            1 << 20,
            SPOOL_BYTES,
            EarlyHints.DIRECT,
            List.of(),
            null,
            null,
            List.of());
    threads =
        new WorkerThreads(
            settings, this, new DeploymentState(settings, (client, trace) -> null, clock));
    pool = new WorkerPool(settings.pool(), new PoolCounters(), clock::now, threads::launch);
    started = pool.start();
  }

  static <T> T take(BlockingQueue<T> queue) {
    try {
      T next = queue.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
      assertThat(next).as("what the worker's thread should have done by now").isNotNull();
      return next;
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static void until(BooleanSupplier condition) {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (!condition.getAsBoolean()) {
      assertThat(System.nanoTime() - end).as("the wait for a worker's thread").isNegative();
      LockSupport.parkNanos(100_000);
    }
  }

  /** The next PHP that a thread starts. */
  ScriptedPhp nextPhp() {
    return take(unmet);
  }

  /** The same for one that comes only as time passes. */
  ScriptedPhp nextPhpInTime() {
    until(
        () -> {
          pass(TICK);
          return !unmet.isEmpty();
        });
    return nextPhp();
  }

  CompletableFuture<PhpResponse> submit(String body) {
    CompletableFuture<PhpResponse> response = new CompletableFuture<>();
    PhpRequest request =
        new PhpRequest(
            "id-" + ++requests,
            "POST",
            "/page?secret=1",
            "secret=1",
            new Script(Path.of("/srv/public/worker.php"), "/worker.php", ""),
            new Connection("HTTP/1.1", false, "localhost", "127.0.0.1", 80, "127.0.0.1", 1),
            null,
            List.of(),
            Spool.of(body.getBytes(UTF_8)),
            null);
    pool.submit(new Job(request, response::complete));
    return response.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS);
  }

  /** Submits a request, and returns once this PHP runs it. */
  CompletableFuture<PhpResponse> startOn(ScriptedPhp php) {
    CompletableFuture<PhpResponse> response = submit("");
    php.take(Command.Start.class);
    return response;
  }

  /** Lets time pass under the supervisor's eyes, once the workers' threads have caught up. */
  void pass(Duration time) {
    until(() -> all.stream().allMatch(ScriptedPhp::isHeard));
    for (long left = time.toNanos(); left > 0; left -= TICK.toNanos()) {
      clock.advance(Duration.ofNanos(Math.min(left, TICK.toNanos())));
      threads.supervise();
      pool.tick();
    }
  }

  void drain() {
    threads.drain(DRAIN);
    pool.drain();
  }

  @Override
  public Php startWorker(Runnable onDeath) throws StartupException {
    if (refusesWorkers) {
      throw new StartupException("The machine refused a process");
    }
    ScriptedPhp php = new ScriptedPhp(onDeath);
    all.add(php);
    unmet.add(php);
    return php;
  }

  @Override
  public PhpBuild build() {
    return new PhpBuild("8.4", true, true);
  }

  @Override
  public long restarts() {
    return 0;
  }

  /** Every PHP that was started must be closed in the end. */
  @Override
  public void close() {
    refusesWorkers = true;
    drain();
    pool.refuseQueued();
    until(
        () -> {
          all.stream().filter(php -> !php.closed).forEach(php -> php.die("the test is over"));
          return all.stream().allMatch(php -> php.closed);
        });
  }
}
