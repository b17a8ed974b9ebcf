package dev.oxphp.config;

/** When a healthy worker is replaced. Zero turns a limit off. */
public record Recycling(long maxMemoryBytes, long maxRequests) {}
