package dev.oxphp.config;

import java.time.Duration;

/**
 * The workers and their queue. The pool is static if its two bounds are equal.
 *
 * @param queueWaitTimeout zero for no deadline
 */
public record Pool(
    int minWorkers,
    int maxWorkers,
    Duration idleTime,
    int queueCapacity,
    Duration queueWaitTimeout,
    Duration stuckTime,
    Duration drainTimeout) {}
