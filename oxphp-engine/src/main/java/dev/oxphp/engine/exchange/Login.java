package dev.oxphp.engine.exchange;

/** Whom the container authenticated, and how: {@code REMOTE_USER} and {@code AUTH_TYPE}. */
public record Login(String user, String authType) {}
