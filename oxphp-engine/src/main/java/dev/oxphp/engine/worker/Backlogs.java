package dev.oxphp.engine.worker;

import dev.oxphp.engine.background.Clock;
import dev.oxphp.engine.exchange.DiskBudget;
import dev.oxphp.engine.exchange.ResponseBuffer;
import dev.oxphp.engine.log.Log;
import dev.oxphp.engine.pool.Job;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The responses whose clients are behind, whether or not their requests still run. Workers add
 * them, and the supervisor drops those that have stalled, which gives their disk back.
 */
final class Backlogs {
  final DiskBudget disk;
  private final Clock clock;
  private final Map<ResponseBuffer, Backlog> watched = new ConcurrentHashMap<>();

  Backlogs(DiskBudget disk, Clock clock) {
    this.disk = disk;
    this.clock = clock;
  }

  /** Drops the client of a large backlog once it has read nothing for so long. Zero is never. */
  void watch(Job job, ResponseBuffer body, long timeoutSeconds) {
    if (body.unsentBytes() > ResponseBuffer.STREAM_LIMIT_BYTES) {
      watched.computeIfAbsent(body, first -> new Backlog(job, first)).timeoutSeconds =
          timeoutSeconds;
    }
  }

  /** While releases overlap, each has a supervisor that calls this. */
  synchronized void dropStalled() {
    watched.keySet().removeIf(ResponseBuffer::isClosed);
    watched.values().forEach(Backlog::dropIfStalled);
  }

  private final class Backlog {
    private final Job job;
    private final ResponseBuffer body;
    private volatile long timeoutSeconds;
    private long sentBytes;
    private long movedAt = clock.now();

    Backlog(Job job, ResponseBuffer body) {
      this.job = job;
      this.body = body;
    }

    void dropIfStalled() {
      long sentNow = body.sentBytes();
      long limit = timeoutSeconds;
      if (sentNow > sentBytes || body.unsentBytes() == 0) {
        sentBytes = sentNow;
        movedAt = clock.now();
      } else if (limit > 0 && clock.since(movedAt).toSeconds() >= limit) {
        Log.info("Dropped a client that stopped reading", "request_id", job.request());
        job.abort();
        body.close();
      }
    }
  }
}
