package dev.oxphp.engine.worker;

import dev.oxphp.engine.pool.WorkerState;
import java.time.Duration;
import java.util.List;

/**
 * A worker at one moment. While one is being replaced, two have the same id.
 *
 * @param heapBytes {@code memory_get_usage()} after the bootstrap or the last request
 * @param requests how many it has begun
 * @param inFlight the oldest first
 */
public record WorkerReport(
    int id,
    WorkerState state,
    Duration age,
    long heapBytes,
    long requests,
    List<Request> inFlight) {
  /**
   * A request that runs or is suspended.
   *
   * @param uri as the client sent it, one character for each byte
   */
  public record Request(String id, String method, String uri, Duration age) {}
}
