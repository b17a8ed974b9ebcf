package dev.oxphp.config;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.logging.Level;

/**
 * The settings of the standalone server.
 *
 * @param listenAddress port 0 asks for any free port
 * @param effective every setting with the value that applies
 */
public record StandaloneSettings(
    Settings settings,
    InetSocketAddress listenAddress,
    Level logLevel,
    List<EffectiveValue> effective) {}
