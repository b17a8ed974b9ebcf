package dev.oxphp.config;

import java.util.List;

/**
 * All that the engine and the servlet need to know, already validated.
 *
 * @param warnings about the settings themselves, for whoever read them to log
 */
public record Settings(
    Application application,
    Pool pool,
    Recycling recycling,
    Overlap overlap,
    AsyncPool async,
    long maxRequestBodyBytes,
    List<String> warnings) {}
