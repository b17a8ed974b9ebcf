package dev.oxphp.engine.exchange;

import java.nio.file.Path;

/**
 * Where routing sent a request.
 *
 * @param file the PHP file; in worker mode, the bootstrap
 * @param name {@code SCRIPT_NAME}: decoded, with the context path and the servlet's prefix
 * @param pathInfo {@code PATH_INFO}: decoded, or empty if there is none
 */
public record Script(Path file, String name, String pathInfo) {}
