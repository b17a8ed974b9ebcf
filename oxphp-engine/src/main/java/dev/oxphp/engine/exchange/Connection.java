package dev.oxphp.engine.exchange;

/** Both ends of the connection, as the container reports them after its proxy handling. */
public record Connection(
    String protocol,
    boolean secure,
    String serverName,
    String serverAddress,
    int serverPort,
    String clientAddress,
    int clientPort) {}
