package dev.oxphp.config;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run async tasks.
 *
 * @param workers zero if the pool is off
 * @param maxFibers the tasks that one thread may carry
 */
public record AsyncPool(int workers, int queueCapacity, int maxFibers, @Nullable Path bootstrap) {}
