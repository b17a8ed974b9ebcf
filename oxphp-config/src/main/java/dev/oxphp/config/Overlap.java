package dev.oxphp.config;

import java.time.Duration;
import java.util.Set;

/**
 * How requests share a worker.
 *
 * @param recycleGrace how long suspended requests may go on once their worker is recycled
 */
public record Overlap(int maxFibers, Duration recycleGrace, Set<RuntimeHook> hooks) {}
