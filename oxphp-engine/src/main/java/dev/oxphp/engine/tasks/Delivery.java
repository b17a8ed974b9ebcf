package dev.oxphp.engine.tasks;

/** A promise that an await has used up. One that was unsettled has been cancelled. */
public record Delivery(long promise, Settlement settlement) {}
