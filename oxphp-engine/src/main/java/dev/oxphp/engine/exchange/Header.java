package dev.oxphp.engine.exchange;

/** One header line. Each character of the value is one byte on the wire. */
public record Header(String name, String value) {}
