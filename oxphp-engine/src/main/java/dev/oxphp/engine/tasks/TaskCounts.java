package dev.oxphp.engine.tasks;

/**
 * The async pool's totals at one moment. A dispatched task is in flight until its code has ended,
 * and then counts as completed, failed or cancelled. A rejected one was never dispatched.
 */
public record TaskCounts(
    long dispatched, long completed, long failed, long cancelled, long rejected, int inFlight) {}
